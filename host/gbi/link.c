/* Follows a host display list's pointers, and lays all that they reach out in RDRAM. */
#include "host/gbi/scene.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>
#include <rcpsim/util/map.h>

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COMMAND_SIZE = 8, SPRITE_SIZE = 24, LOAD_SIZE = 24 };

/* A list or structure that has been given its place. */
typedef struct {
    const void *host;
    uint32_t address, size;
    rcpsim_target_t kind;
} object_t;

typedef struct {
    rcpsim_scene_t *scene;
    uint32_t next, limit;
    object_t *objects; /* in order of discovery, which makes it the queue of work too */
    uint32_t count;
    map_t addresses; /* of the objects, by host pointer and kind */
    /* What is being written, for messages. */
    const Gfx *list;
    size_t command;
    rcpsim_result_t result;
    rcpsim_error_t *error;
} linker_t;

static uint32_t fail(linker_t *linker, rcpsim_result_t code, const char *cause)
{
    if (linker->result == RCPSIM_OK) {
        linker->result =
            rcpsim_fail(linker->error, code, "command %zu (opcode 0x%02X) of the list at %p: %s",
                        linker->command, linker->list[linker->command].words.w0 >> 24,
                        (const void *)linker->list, cause);
    }
    return 0;
}

/* Old code casts segmented addresses to pointers. Such a value is small, and so are the pointers of
 * a program that is not position-independent: only the latter have memory behind them. */
static bool is_host_memory(const void *pointer)
{
    uintptr_t value = (uintptr_t)pointer;
    return value > UINT32_MAX ||
           (pointer && msync((char *)pointer - value % getpagesize(), 1, MS_ASYNC) == 0);
}

static uint32_t data_address(linker_t *linker, const void *pointer)
{
    uint32_t address = scene_find_data(linker->scene, pointer);
    if (address) {
        return address;
    }
    if (is_host_memory(pointer)) {
        return fail(linker, RCPSIM_ERROR_ARGUMENT,
                    "its image or data is in no mapped array; see RCPSIM_SCENE_MAP");
    }
    return (uint32_t)(uintptr_t)pointer;
}

#define SECOND_OPCODE(name, operation, first, second, ...) SECOND_##name = (second),
enum { RCPSIM_FLOW_COMMANDS(SECOND_OPCODE) };

static bool is_end_or_branch(const Gfx *command, uint32_t end, uint32_t call)
{
    return command->words.w0 >> 24 == end || command->words.w0 >> 16 == (call << 8 | G_DL_NOPUSH);
}

static bool ends_second_generation(const Gfx *command)
{
    return is_end_or_branch(command, SECOND_G_ENDDL, SECOND_G_DL);
}

/* Neither generation has another use for the other's endings. */
static bool ends_list(const Gfx *command)
{
    return is_end_or_branch(command, G_ENDDL, G_DL) || ends_second_generation(command);
}

/* More than `room`, if a list does not end within it. */
static uint32_t size_of(const void *host, rcpsim_target_t kind, uint32_t room)
{
    static const uint8_t sizes[] = {
        [RCPSIM_TO_SPRITE] = SPRITE_SIZE,
        [RCPSIM_TO_MATRIX] = 24,
        [RCPSIM_TO_SUB_MATRIX] = 8,
        [RCPSIM_TO_LOAD] = LOAD_SIZE,
        [RCPSIM_TO_LOAD_AND_SPRITE] = LOAD_SIZE + SPRITE_SIZE,
        [RCPSIM_TO_COPY_BACKGROUND] = 40,
        [RCPSIM_TO_SCALED_BACKGROUND] = 40,
    };
    if (kind != RCPSIM_TO_LIST) {
        return sizes[kind];
    }
    uint32_t size = COMMAND_SIZE;
    for (const Gfx *command = host; size <= room && !ends_list(command); command++) {
        size += COMMAND_SIZE;
    }
    return size;
}

static void write_structure(linker_t *linker, const object_t *object);

/* Each object is placed once, so shared lists stay shared and loops end. */
static uint32_t place(linker_t *linker, const void *host, rcpsim_target_t kind)
{
    uint64_t key = (uint64_t)(uintptr_t)host << 4 | kind;
    uint32_t address = 0;
    if (map_get(&linker->addresses, key, &address)) {
        return address;
    }
    uint32_t room = linker->limit - linker->next;
    object_t object = {host, linker->next, size_of(host, kind, room), kind};
    if (object.size > room) {
        return fail(linker, RCPSIM_ERROR_LIMIT,
                    "the lists and structures do not fit in the scene; does every list end?");
    }
    if (!array_grow(&linker->objects, linker->count, sizeof object) ||
        !map_put(&linker->addresses, key, object.address)) {
        return fail(linker, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    linker->next += object.size;
    linker->objects[linker->count++] = object;
    if (kind != RCPSIM_TO_LIST) {
        write_structure(linker, &object);
    }
    return object.address;
}

static uint8_t *put16(uint8_t *to, size_t count, const int32_t *values)
{
    for (size_t i = 0; i < count; i++) {
        store_be16(to + 2 * i, (uint16_t)values[i]);
    }
    return to + 2 * count;
}
#define PUT16(to, ...) \
    put16(to, sizeof((int32_t[]){__VA_ARGS__}) / sizeof(int32_t), (int32_t[]){__VA_ARGS__})

static uint8_t *put32(uint8_t *to, uint32_t first, uint32_t second)
{
    store_be32(to, first);
    store_be32(to + 4, second);
    return to + 8;
}

static void write_sprite(uint8_t *to, const uObjSprite_t *s)
{
    PUT16(to, s->objX, s->scaleW, s->imageW, s->paddingX, s->objY, s->scaleH, s->imageH,
          s->paddingY, s->imageStride, s->imageAdrs, s->imageFmt << 8 | s->imageSiz,
          s->imagePal << 8 | s->imageFlags);
}

static void write_matrix(uint8_t *to, const uObjMtx_t *m)
{
    to = put32(put32(to, m->A, m->B), m->C, m->D);
    PUT16(to, m->X, m->Y, m->BaseScaleX, m->BaseScaleY);
}

/* The three kinds of load differ only in their fields' names. */
static void write_load(linker_t *linker, uint8_t *to, const uObjTxtrBlock_t *load)
{
    to = put32(to, load->type, data_address(linker, load->image));
    put32(PUT16(to, load->tmem, load->tsize, load->tline, load->sid), load->flag, load->mask);
}

static void write_background(linker_t *linker, uint8_t *to, const uObjBg *bg, bool scaled)
{
    const uObjBg_t *b = &bg->b;
    to = PUT16(to, b->imageX, b->imageW, b->frameX, b->frameW, b->imageY, b->imageH, b->frameY,
               b->frameH);
    to = put32(to, data_address(linker, b->imagePtr),
               (uint32_t)b->imageLoad << 16 | b->imageFmt << 8 | b->imageSiz);
    to = PUT16(to, b->imagePal, b->imageFlip);
    if (scaled) {
        put32(PUT16(to, bg->s.scaleW, bg->s.scaleH), bg->s.imageYorig, load_be32(bg->s.padding));
    } else {
        PUT16(to, b->tmemW, b->tmemH, b->tmemLoadSH, b->tmemLoadTH, b->tmemSizeW, b->tmemSize);
    }
}

static void write_structure(linker_t *linker, const object_t *object)
{
    uint8_t *to = linker->scene->rdram + object->address;
    switch (object->kind) {
    case RCPSIM_TO_SPRITE: write_sprite(to, object->host); break;
    case RCPSIM_TO_MATRIX: write_matrix(to, object->host); break;
    case RCPSIM_TO_SUB_MATRIX: {
        const uObjSubMtx_t *m = object->host;
        PUT16(to, m->X, m->Y, m->BaseScaleX, m->BaseScaleY);
        break;
    }
    case RCPSIM_TO_LOAD: write_load(linker, to, object->host); break;
    case RCPSIM_TO_LOAD_AND_SPRITE: {
        const uObjTxSprite *both = object->host;
        write_load(linker, to, &both->txtr.block);
        write_sprite(to + LOAD_SIZE, &both->sprite.s);
        break;
    }
    default:
        write_background(linker, to, object->host, object->kind == RCPSIM_TO_SCALED_BACKGROUND);
    }
}

static uint32_t target_address(linker_t *linker, const Gfx *command)
{
    const void *pointer = (const void *)command->address; /* NOLINT(performance-no-int-to-ptr) */
    rcpsim_target_t kind = command->target;
    if (kind > RCPSIM_TO_SCALED_BACKGROUND) {
        return fail(linker, RCPSIM_ERROR_ARGUMENT, "it was not written by a g or gs macro");
    }
    if (!command->is_pointer) {
        return command->address <= UINT32_MAX
                   ? (uint32_t)command->address
                   : fail(linker, RCPSIM_ERROR_ARGUMENT,
                          "its address is too large; pass a pointer as a pointer, with no cast");
    }
    if (kind == RCPSIM_TO_DATA) {
        return data_address(linker, pointer);
    }
    if (!is_host_memory(pointer)) {
        return pointer ? (uint32_t)command->address
                       : fail(linker, RCPSIM_ERROR_ARGUMENT, "its pointer is NULL");
    }
    bool half = kind == RCPSIM_TO_LIST_LOW_HALF || kind == RCPSIM_TO_LIST_HIGH_HALF;
    return place(linker, pointer, half ? RCPSIM_TO_LIST : kind);
}

static void write_list(linker_t *linker, object_t list)
{
    linker->list = list.host;
    for (size_t i = 0; i < list.size / COMMAND_SIZE && linker->result == RCPSIM_OK; i++) {
        const Gfx *command = &linker->list[i];
        linker->command = i;
        uint32_t w0 = command->words.w0, w1 = command->words.w1;
        uint32_t address = command->target ? target_address(linker, command) : 0;
        if (command->target == RCPSIM_TO_LIST_LOW_HALF) {
            w0 |= address & 0xFFFF;
        } else if (command->target == RCPSIM_TO_LIST_HIGH_HALF) {
            w0 |= address >> 16;
        } else {
            /* An offset in w1 stays within the segment. */
            w1 = command->target ? (address & 0xFF000000) | ((address + w1) & 0xFFFFFF) : w1;
        }
        put32(linker->scene->rdram + list.address + i * COMMAND_SIZE, w0, w1);
    }
}

rcpsim_result_t scene_link(rcpsim_scene_t *scene, const Gfx *list, uint32_t start, uint32_t limit,
                           scene_linked_t *linked, rcpsim_error_t *error)
{
    if (!list) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "the display list is NULL");
    }
    linker_t linker = {.scene = scene, .next = start, .limit = limit, .list = list, .error = error};
    scene->links++;
    place(&linker, list, RCPSIM_TO_LIST);
    for (uint32_t i = 0; i < linker.count && linker.result == RCPSIM_OK; i++) {
        if (linker.objects[i].kind == RCPSIM_TO_LIST) {
            write_list(&linker, linker.objects[i]);
        }
    }
    if (linker.count > 0) {
        const Gfx *last = &list[linker.objects[0].size / COMMAND_SIZE - 1];
        *linked = (scene_linked_t){linker.next, ends_second_generation(last)};
    }
    free(linker.objects);
    free(linker.addresses.slots);
    return linker.result;
}
