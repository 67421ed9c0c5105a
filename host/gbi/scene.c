#include "host/gbi/scene.h"

#include <rcpsim/file.h>
#include <rcpsim/texture.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum {
    IMAGE_ALIGNMENT = 64,
    PALETTE_BYTES = 512,
    DATA_END = RCPSIM_SCENE_START + RCPSIM_SCENE_DATA_SIZE,
    TASK_COPIES = DATA_END, /* two, used in turn */
    LOG = TASK_COPIES + 2 * RCPSIM_SCENE_TASK_SIZE,
    FIFO = LOG + RCPSIM_SCENE_LOG_SIZE,
    YIELD_BUFFER = FIFO + RCPSIM_SCENE_LARGEST_FIFO,
};
_Static_assert(YIELD_BUFFER + RCPSIM_YIELD_BUFFER_SIZE <= RCPSIM_SCENE_END, "the layout fits");

static rcpsim_result_t out_of_memory(rcpsim_error_t *error)
{
    return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory for a scene");
}

rcpsim_result_t rcpsim_scene_open(rcpsim_console_t *console, rcpsim_scene_t **scene,
                                  rcpsim_error_t *error)
{
    *scene = calloc(1, sizeof **scene);
    if (!*scene) {
        return out_of_memory(error);
    }
    (*scene)->console = console;
    (*scene)->rdram = rcpsim_console_rdram(console);
    (*scene)->free_data = RCPSIM_SCENE_START;
    (*scene)->fifo_size = RCPSIM_SCENE_DEFAULT_FIFO;
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_scene_open2(rcpsim_console_t *console, rcpsim_scene_t **scene,
                                   rcpsim_error_t *error)
{
    rcpsim_result_t result = rcpsim_scene_open(console, scene, error);
    if (*scene) {
        (*scene)->second_generation = true;
    }
    return result;
}

static void close_ucode(rcpsim_scene_t *scene)
{
    rcpsim_symbols_close(scene->symbols);
    rcpsim_ucode_close(scene->ucode);
    rcpsim_ucode_close(scene->boot);
}

void rcpsim_scene_close(rcpsim_scene_t *scene)
{
    if (!scene) {
        return;
    }
    for (size_t i = 0; i < scene->array_count; i++) {
        free(scene->arrays[i].uploaded);
    }
    free(scene->arrays);
    close_ucode(scene);
    free(scene);
}

/* Where to record a failure: nowhere, after the first. */
static rcpsim_error_t *first_failure(rcpsim_scene_t *scene)
{
    return scene->failure.code == RCPSIM_OK ? &scene->failure : NULL;
}

static void use_data_up_to(rcpsim_scene_t *scene, uint32_t end)
{
    scene->free_data = (end + IMAGE_ALIGNMENT - 1) & -IMAGE_ALIGNMENT;
}

uint32_t rcpsim_scene_alloc(rcpsim_scene_t *scene, size_t size)
{
    uint32_t address = scene->free_data;
    if (size > DATA_END - address) {
        rcpsim_fail(first_failure(scene), RCPSIM_ERROR_LIMIT,
                    "no room in the scene for %zu bytes: %u of its %u are free", size,
                    DATA_END - address, RCPSIM_SCENE_DATA_SIZE);
        return 0;
    }
    memset(scene->rdram + address, 0, size);
    use_data_up_to(scene, address + (uint32_t)size);
    return address;
}

/* Between the host's byte order and the console's, in either direction. */
static void copy_reordered(uint8_t *to, const uint8_t *from, const scene_array_t *array)
{
    size_t flip = BYTE_ORDER == LITTLE_ENDIAN ? array->element_size - 1 : 0;
    for (size_t i = 0; i < array->size; i++) {
        to[i] = from[i ^ flip];
    }
}

static void upload(rcpsim_scene_t *scene, scene_array_t *array)
{
    memcpy(array->uploaded, array->host, array->size);
    copy_reordered(scene->rdram + array->address, array->host, array);
}

/* The newest mapping wins, since the memory of an older one may have been freed and used again. */
static scene_array_t *array_holding(const rcpsim_scene_t *scene, const void *pointer)
{
    for (size_t i = scene->array_count; i-- > 0;) {
        if ((uintptr_t)pointer - (uintptr_t)scene->arrays[i].host < scene->arrays[i].size) {
            return &scene->arrays[i];
        }
    }
    return NULL;
}

uint32_t rcpsim_scene_map(rcpsim_scene_t *scene, const void *array, size_t size,
                          size_t element_size)
{
    if (!array || size == 0 || element_size > 8 || __builtin_popcountl(element_size) != 1 ||
        size % element_size != 0) {
        rcpsim_fail(first_failure(scene), RCPSIM_ERROR_ARGUMENT,
                    "cannot map %zu bytes at %p in elements of %zu: an array is a whole number of "
                    "elements of 1, 2, 4 or 8 bytes",
                    size, array, element_size);
        return 0;
    }
    scene_array_t *known = array_holding(scene, array);
    if (known && known->host == array && known->size == size &&
        known->element_size == element_size) {
        upload(scene, known);
        return known->address;
    }
    uint32_t address = rcpsim_scene_alloc(scene, size);
    if (!address) {
        return 0;
    }
    bool has_room = array_grow(&scene->arrays, scene->array_count, sizeof *scene->arrays);
    uint8_t *uploaded = has_room ? malloc(size) : NULL;
    if (!uploaded) {
        out_of_memory(first_failure(scene));
        return 0;
    }
    scene->arrays[scene->array_count] =
        (scene_array_t){array, uploaded, size, element_size, address, 0};
    upload(scene, &scene->arrays[scene->array_count++]);
    return address;
}

uint32_t rcpsim_scene_map_texture(rcpsim_scene_t *scene, const rcpsim_texture_t *texture)
{
    if (texture->palette) {
        rcpsim_scene_map(scene, texture->palette, PALETTE_BYTES, 1);
    }
    return rcpsim_scene_map(scene, texture->texels, texture->bytes, 1);
}

uint32_t scene_find_data(rcpsim_scene_t *scene, const void *pointer)
{
    scene_array_t *array = array_holding(scene, pointer);
    if (!array) {
        return 0;
    }
    if (array->checked != scene->links && memcmp(array->host, array->uploaded, array->size) != 0) {
        upload(scene, array);
    }
    array->checked = scene->links;
    return array->address + (uint32_t)((const uint8_t *)pointer - array->host);
}

static rcpsim_result_t not_mapped(rcpsim_error_t *error, const void *pointer)
{
    return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "%p is in no array that the scene has mapped",
                       pointer);
}

uint32_t rcpsim_scene_address(rcpsim_scene_t *scene, const void *pointer)
{
    scene->links++;
    uint32_t address = scene_find_data(scene, pointer);
    if (!address) {
        not_mapped(first_failure(scene), pointer);
    }
    return address;
}

rcpsim_result_t rcpsim_scene_read_back(rcpsim_scene_t *scene, void *array, rcpsim_error_t *error)
{
    scene_array_t *known = array_holding(scene, array);
    if (!known || known->host != array) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "%p is not the start of a mapped array",
                           array);
    }
    copy_reordered(array, scene->rdram + known->address, known);
    memcpy(known->uploaded, array, known->size);
    return RCPSIM_OK;
}

uint32_t rcpsim_scene_keep(rcpsim_scene_t *scene, const Gfx *list)
{
    uint32_t address = scene->free_data;
    scene_linked_t linked;
    if (scene_link(scene, list, address, DATA_END, &linked, first_failure(scene)) != RCPSIM_OK) {
        return 0;
    }
    use_data_up_to(scene, linked.end);
    return address;
}

/* Fills in the microcode members of `scene`, which start empty. */
static rcpsim_result_t open_ucode(rcpsim_scene_t *scene, const char *name, rcpsim_error_t *error)
{
    rcpsim_task_t *fields = &scene->ucode_fields;
    rcpsim_result_t result = rcpsim_ucode_open(name, &scene->ucode, error);
    result = result ? result : rcpsim_ucode_open("boot", &scene->boot, error);
    result = result ? result : rcpsim_symbols_open(&scene->symbols, error);
    result = result ? result
                    : rcpsim_ucode_install(scene->ucode, scene->boot, scene->console,
                                           RCPSIM_UCODE_BASE, fields, NULL, error);
    result = result ? result
                    : rcpsim_symbols_add(scene->symbols, scene->boot, fields->ucode_boot, error);
    return result ? result : rcpsim_symbols_add(scene->symbols, scene->ucode, fields->ucode, error);
}

static const char *in_generation(const rcpsim_scene_t *scene, const char *name)
{
    if (scene->second_generation && strcmp(name, "s2dex") == 0) {
        return "s2dex2";
    }
    return scene->second_generation && strcmp(name, "s2dex-debug") == 0 ? "s2dex2-debug" : name;
}

rcpsim_result_t rcpsim_scene_set_ucode(rcpsim_scene_t *scene, const char *name_or_path,
                                       rcpsim_error_t *error)
{
    rcpsim_scene_t opened = {.console = scene->console};
    rcpsim_result_t result =
        name_or_path ? open_ucode(&opened, in_generation(scene, name_or_path), error) : RCPSIM_OK;
    if (result != RCPSIM_OK) {
        close_ucode(&opened);
        return result;
    }
    close_ucode(scene);
    scene->ucode_chosen = true;
    scene->ucode = opened.ucode;
    scene->boot = opened.boot;
    scene->symbols = opened.symbols;
    scene->ucode_fields = opened.ucode_fields;
    return RCPSIM_OK;
}

const rcpsim_symbols_t *rcpsim_scene_symbols(const rcpsim_scene_t *scene)
{
    return scene->symbols;
}

rcpsim_result_t rcpsim_scene_set_fifo(rcpsim_scene_t *scene, uint32_t size, rcpsim_error_t *error)
{
    if (size == 0 || size % 16 != 0 || size > RCPSIM_SCENE_LARGEST_FIFO) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "a FIFO of 0x%X bytes: a scene's is a multiple of 16, up to 0x%X", size,
                           RCPSIM_SCENE_LARGEST_FIFO);
    }
    scene->fifo_size = size;
    return RCPSIM_OK;
}

static rcpsim_result_t check_ready(rcpsim_scene_t *scene, rcpsim_error_t *error)
{
    if (scene->failure.code != RCPSIM_OK) {
        return rcpsim_fail(error, scene->failure.code, "%s", scene->failure.message);
    }
    rcpsim_result_t result =
        scene->ucode_chosen ? RCPSIM_OK : rcpsim_scene_set_ucode(scene, "s2dex", error);
    uint32_t least = scene->ucode ? rcpsim_ucode_info(scene->ucode)->least_fifo : 0;
    if (scene->fifo_size < least) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "a FIFO of 0x%X bytes is too small: %s needs at least 0x%X",
                           scene->fifo_size, rcpsim_ucode_name(scene->ucode), least);
    }
    return result;
}

static rcpsim_result_t check_generation(const rcpsim_scene_t *scene, bool second,
                                        rcpsim_error_t *error)
{
    rcpsim_family_t other = second ? RCPSIM_FAMILY_S2DEX : RCPSIM_FAMILY_S2DEX2;
    if (scene->ucode && rcpsim_ucode_info(scene->ucode)->family == other) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "the list was compiled %s F3DEX_GBI_2, but %s takes the other numbering",
                           second ? "with" : "without", rcpsim_ucode_name(scene->ucode));
    }
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_scene_task(rcpsim_scene_t *scene, const Gfx *list, rcpsim_task_t *task,
                                  rcpsim_error_t *error)
{
    uint32_t start = TASK_COPIES + (scene->tasks % 2) * RCPSIM_SCENE_TASK_SIZE;
    scene_linked_t linked;
    TRY(check_ready(scene, error));
    TRY(scene_link(scene, list, start, start + RCPSIM_SCENE_TASK_SIZE, &linked, error));
    TRY(check_generation(scene, linked.second_generation, error));
    scene->tasks++;
    *task = scene->ucode_fields;
    task->type = RCPSIM_TASK_GRAPHICS;
    task->flags = RCPSIM_TASK_LOADABLE;
    task->dram_stack = task->data_size = LOG;
    task->dram_stack_size = RCPSIM_SCENE_LOG_SIZE;
    task->output_buff = FIFO;
    task->output_buff_size = FIFO + scene->fifo_size;
    task->data_ptr = start;
    task->yield_data_ptr = YIELD_BUFFER;
    task->yield_data_size = RCPSIM_YIELD_BUFFER_SIZE;
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_scene_run(rcpsim_scene_t *scene, const Gfx *list, rcpsim_report_t *report,
                                 rcpsim_error_t *error)
{
    rcpsim_task_t task;
    rcpsim_result_t result = rcpsim_scene_task(scene, list, &task, error);
    if (result == RCPSIM_OK) {
        rcpsim_console_reset_report(scene->console);
        result = rcpsim_task_start(scene->console, &task, error);
    }
    if (result == RCPSIM_OK) {
        rcpsim_console_run(scene->console, RCPSIM_DEFAULT_CYCLE_LIMIT);
    }
    if (result == RCPSIM_OK && report) {
        rcpsim_console_report(scene->console, report);
    }
    return result;
}

rcpsim_result_t rcpsim_scene_save_png(const rcpsim_scene_t *scene, const char *path,
                                      rcpsim_error_t *error)
{
    rcpsim_image_t image;
    if (!rcpsim_console_color_image(scene->console, &image)) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "%s: nothing has been drawn", path);
    }
    uint8_t *rgba = calloc((size_t)image.width * image.height, 4);
    if (!rgba) {
        return out_of_memory(error);
    }
    rcpsim_console_read_image(scene->console, &image, rgba);
    rcpsim_result_t result = rcpsim_png_write(path, rgba, image.width, image.height, error);
    free(rgba);
    return result;
}
