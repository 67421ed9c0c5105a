/* Prints the game's pictures as C source, for the ROM: a console would take seconds to paint them.
 */
#include "shooter/art.h"

#include <rcpsim/util/array.h>

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>

/* The texels get an array of their own, whose name then shows in profiles. */
static void print_texels(const char *name, const rcpsim_texture_t *texture)
{
    printf("static u64 %s_texels[] = {\n", name);
    for (size_t i = 0; i < texture->bytes / sizeof(u64); i++) {
        printf("0x%" PRIX64 ",\n", (uint64_t)be64toh(texture->texels[i]));
    }
    printf("};\n");
}

static void print_texture(const char *name, const rcpsim_texture_t *texture)
{
    printf("{%u, %u, %u, %u, %u, %s_texels, .bytes = %zu},\n", texture->format, texture->size,
           texture->width, texture->height, texture->stride, name, texture->bytes);
}

static void print_art(const art_t *art)
{
    struct {
        char name[24], member[24];
        const rcpsim_texture_t *texture;
    } all[3 + SPRITE_COUNT] = {{"font", "font", &art->font},
                               {"stars", "stars", &art->stars},
                               {"haze", "haze", &art->haze}};
    for (int i = 0; i < SPRITE_COUNT; i++) {
        snprintf(all[3 + i].name, sizeof all->name, "sprite%d", i);
        snprintf(all[3 + i].member, sizeof all->member, "sprites[%d]", i);
        all[3 + i].texture = &art->sprites[i];
    }
    printf("#include \"shooter/art.h\"\n");
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        print_texels(all[i].name, all[i].texture);
    }
    printf("const art_t baked_art = {\n");
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        printf(".%s = ", all[i].member);
        print_texture(all[i].name, all[i].texture);
    }
    printf(".palettes = {");
    for (size_t i = 0; i < COUNT_OF(art->palettes); i++) {
        printf("0x%X,\n", art->palettes[i]);
    }
    printf("}};\n");
}

int main(void)
{
    art_t art = {0};
    rcpsim_error_t error;
    rcpsim_result_t result = art_make(&art, &error);
    if (result == RCPSIM_OK) {
        print_art(&art);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    art_free(&art);
    return result != RCPSIM_OK;
}
