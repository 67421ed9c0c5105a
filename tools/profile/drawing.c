#include "profile/drawing.h"

#include <sys/param.h>

enum { OUTLIER_PERCENT = 5, OUTLIER_TIMES = 3 };

profile_text_t profile_bounds_text(const rcpsim_profile_primitive_t *primitive)
{
    return profile_format("%ux%u at %u,%u", primitive->width, primitive->height, primitive->x,
                          primitive->y);
}

profile_text_t profile_primitive_source(const profile_run_t *run,
                                        const rcpsim_profile_primitive_t *primitive)
{
    bool listed = primitive->producer;
    uint32_t address = listed ? primitive->producer_address : primitive->address;
    return profile_format("%s at %s", listed ? primitive->producer : primitive->name,
                          profile_address_text(run, address).text);
}

profile_text_t profile_texture_name(const profile_run_t *run,
                                    const rcpsim_profile_texture_t *texture)
{
    return texture->address == RCPSIM_NO_INDEX ? profile_format("(other textures)")
                                               : profile_address_text(run, texture->address);
}

profile_text_t profile_texture_format(const rcpsim_profile_texture_t *texture)
{
    return texture->is_palette
               ? profile_format("palette")
               : profile_format("%s%u", rcpsim_format_name(texture->format), 4u << texture->size);
}

uint64_t profile_cycle_type_cycles(const rcpsim_profile_t *profile, rcpsim_cycle_type_t type)
{
    uint64_t cycles = 0;
    for (uint32_t i = 0; i < profile->mode_count; i++) {
        cycles += profile->modes[i].cycle_type == type ? profile->modes[i].cost.cycles : 0;
    }
    return cycles;
}

double profile_overdraw(const profile_run_t *run)
{
    double area = (double)run->image.width * run->image.height * (double)MAX(run->frames.count, 1);
    return area > 0 ? (double)run->report.rdp.pixels / area : 0;
}

profile_text_t profile_outlier(const profile_run_t *run)
{
    const rcpsim_profile_t *profile = run->profile;
    if (profile->primitive_count < 2) {
        return (profile_text_t){""};
    }
    const rcpsim_profile_primitive_t *first = profile->primitives;
    double share = cli_percent(first->cost.cycles, profile->primitives_rdp_cycles);
    if (share < OUTLIER_PERCENT || first->cost.cycles < OUTLIER_TIMES * first[1].cost.cycles) {
        return (profile_text_t){""};
    }
    profile_text_t when = profile->primitives_frame
                              ? profile_format(" in frame %u", profile->primitives_frame)
                              : (profile_text_t){""};
    return profile_format("One primitive takes %.0f%% of the RDP's time%s: %s, %s.", share,
                          when.text, profile_primitive_source(run, first).text,
                          profile_bounds_text(first).text);
}

void profile_print_drawing(const profile_run_t *run)
{
    if (run->profile->mode_count == 0) {
        return;
    }
    printf("\nOverdraw %.1f on a %ux%u picture. RDP time by cycle type:", profile_overdraw(run),
           run->image.width, run->image.height);
    const char *separator = " ";
    for (rcpsim_cycle_type_t type = RCPSIM_1CYCLE; type <= RCPSIM_FILL; type++) {
        uint64_t cycles = profile_cycle_type_cycles(run->profile, type);
        if (cycles > 0) {
            printf("%s%s %.0f%%", separator, rcpsim_cycle_type_name(type),
                   cli_percent(cycles, run->report.rdp.cycles));
            separator = ", ";
        }
    }
    puts(".");
}
