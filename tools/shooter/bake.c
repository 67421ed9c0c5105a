/* Prints the game's pictures as C source, for the ROM: a console would take seconds to paint them.
 */
#include "shooter/art.h"

#include <rcpsim/util/array.h>

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>

static void print_texture(const rcpsim_texture_t *texture)
{
    printf("{%u, %u, %u, %u, %u, .bytes = %zu, .texels = (u64[]){", texture->format, texture->size,
           texture->width, texture->height, texture->stride, texture->bytes);
    for (size_t i = 0; i < texture->bytes / sizeof(u64); i++) {
        printf("0x%" PRIX64 ",\n", (uint64_t)be64toh(texture->texels[i]));
    }
    printf("}},\n");
}

int main(void)
{
    art_t art = {0};
    rcpsim_error_t error;
    if (art_make(&art, &error) != RCPSIM_OK) {
        fprintf(stderr, "%s\n", error.message);
        art_free(&art);
        return 1;
    }
    printf("#include \"shooter/art.h\"\nconst art_t baked_art = {{\n");
    for (int i = 0; i < SPRITE_COUNT; i++) {
        print_texture(&art.sprites[i]);
    }
    printf("}, {");
    for (size_t i = 0; i < COUNT_OF(art.palettes); i++) {
        printf("0x%X,\n", art.palettes[i]);
    }
    printf("},\n");
    print_texture(&art.font);
    print_texture(&art.stars);
    print_texture(&art.haze);
    printf("};\n");
    art_free(&art);
    return 0;
}
