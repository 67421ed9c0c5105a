/* A change on its way to being advice. */
#include "host/analysis/advise/advisor.h"

#include <rcpsim/util/array.h>

#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

/* Less than a two-hundredth of the frame is lost in the time model's own error. */
#define WORTHWHILE_PART 200
#define WORTHWHILE_CYCLES 40
#define FEW_PIXELS_PART 50
#define TRIES 3

typedef struct blamed_command {
    uint32_t address, count, first;
    const char *name;
    uint64_t cycles;
} blamed_command_t;

static const struct {
    const char *name, *in_gbi, *in_libdragon;
} kinds[ADVICE_KIND_COUNT] = {
    [ADVICE_REPEATED_LOAD] = {"repeated-load",
                              "Leave the load out when the texture is the last one loaded. S2DEX "
                              "does so itself if each uObjTxtr has its own sid, flag and mask.",
                              "Upload the texture once, then draw with rdpq_texture_rectangle or "
                              "rdpq_triangle: rdpq_sprite_blit uploads every time."},
    [ADVICE_LOAD_ORDER] = {"load-order", "Sort what you draw by texture, and load each once.",
                           NULL},
    [ADVICE_LOAD_BLOCK] = {"load-block",
                           "Write gDPLoadTextureBlock for gDPLoadTextureTile, or "
                           "G_OBJLT_TXTRBLOCK for G_OBJLT_TXTRTILE.",
                           "Upload whole rows with rdpq_load_block."},
    [ADVICE_NEEDLESS_SYNC] = {"needless-sync",
                              "Leave them out. One is needed only after a primitive, and before a "
                              "change to a mode, colour, tile or texture that it uses.",
                              "Most are added for you at each change of mode: put changes between "
                              "rdpq_mode_begin and rdpq_mode_end, and do not repeat them."},
    [ADVICE_NEEDLESS_SETTING] = {"needless-setting", "Set each once, outside the loop that draws.",
                                 NULL},
    [ADVICE_SECOND_CYCLE] = {"second-cycle",
                             "Write gDPSetCycleType(G_CYC_1CYCLE), with the same combiner and "
                             "render mode in both halves.",
                             "Use a one-pass combiner and blender, with fog and mipmaps off."},
    [ADVICE_IMAGE_READ] = {"image-read",
                           "Use a render mode without IM_RD, such as G_RM_OPA_SURF, G_RM_SPRITE or "
                           "G_RM_RA_ZB_OPA_SURF.",
                           "Write rdpq_mode_blender(0), and AA_NONE or AA_REDUCED."},
    [ADVICE_DEPTH] = {"depth", "Clear G_ZBUFFER, and use a render mode without ZB in its name.",
                      "Write rdpq_mode_zbuf(false, false)."},
    [ADVICE_DEPTH_UPDATE] = {"depth-update", "Take Z_UPD out of the render mode.",
                             "Write rdpq_mode_zbuf(true, false)."},
    [ADVICE_ANTIALIAS] = {"antialias", "Use a render mode without AA in its name.",
                          "Write rdpq_mode_antialias(AA_NONE)."},
    [ADVICE_COPY_MODE] = {"copy-mode",
                          "Write G_CYC_COPY and G_RM_NOOP, with G_AC_THRESHOLD for holes. Then use "
                          "gSPBgRectCopy for gSPBgRect1Cyc, or a dsdx of 4 << 10 and one pixel off "
                          "the right and bottom of a texture rectangle.",
                          "Write rdpq_set_mode_copy, with true for holes."},
    [ADVICE_COVERED_CLEAR] = {"covered-clear",
                              "Leave the clear out, as long as something always covers it.", NULL},
    [ADVICE_COVERED_PRIMITIVE] = {"covered-primitive",
                                  "Skip what you know to be hidden before it goes into the list.",
                                  NULL},
    [ADVICE_DRAW_ORDER] = {"draw-order",
                           "Sort opaque objects by distance, and draw the nearest first.", NULL},
    [ADVICE_DEPTH_BANK] = {"depth-bank", "Put the depth image in a MiB that holds no colour image.",
                           NULL},
    [ADVICE_TEXTURE_BANK] = {"texture-bank",
                             "Put textures in a MiB that holds no colour or depth image.", NULL},
    [ADVICE_FIFO_BANK] =
        {"fifo-bank", "Put the task's output_buff in a MiB that holds no colour or depth image.",
         NULL},
    [ADVICE_FIFO_SIZE] =
        {"fifo-size", "Enlarge the task's output_buff. `rcpsim fifo` finds the least that does.",
         NULL},
    [ADVICE_OFF_SCREEN] = {"off-screen",
                           "Test each object against the screen on the CPU, or start its list with "
                           "gSPCullDisplayList.",
                           NULL},
};

void *per_command(advisor_t *advisor, size_t item_size)
{
    void *items = calloc(advisor->frame->command_count + 1, item_size);
    advisor->out_of_memory |= !items;
    return items;
}

bool is_worthwhile(const advisor_t *advisor, int64_t cycles)
{
    return cycles >= (int64_t)MAX(advisor->frame->cycles / WORTHWHILE_PART, WORTHWHILE_CYCLES);
}

bool are_few_pixels(const advisor_t *advisor, uint32_t pixels)
{
    uint64_t shown = 0;
    for (uint32_t i = 0; i < advisor->frame->command_count; i++) {
        shown += advisor->frame->commands[i].shown;
    }
    return pixels <= shown / FEW_PIXELS_PART;
}

uint64_t edited_cycles(const advisor_t *advisor, const frame_change_t *change, uint32_t *count)
{
    uint64_t cycles = 0;
    *count = 0;
    for (uint32_t i = 0; change->edits && i < advisor->frame->command_count; i++) {
        const frame_command_t *command = &advisor->frame->commands[i];
        bool goes_too = command->serves != NO_COMMAND && change->edits[command->serves];
        *count += change->edits[i] != 0;
        cycles += change->edits[i] || goes_too ? command->cycles : 0;
    }
    return cycles;
}

static bool saves_enough(advisor_t *advisor, proposal_t *proposal, bool *spoilers)
{
    uint32_t count = 0;
    if (proposal->change.edits &&
        !is_worthwhile(advisor, (int64_t)edited_cycles(advisor, &proposal->change, &count))) {
        return false;
    }
    rcpsim_saving_t *saves = &proposal->advice.saves;
    return measure(advisor, &proposal->change, saves, spoilers) &&
           is_worthwhile(advisor, MAX(saves->cycles, saves->rdp_cycles)) &&
           !is_worthwhile(advisor, -saves->cycles);
}

bool proposal_saves(advisor_t *advisor, proposal_t *proposal)
{
    return saves_enough(advisor, proposal, NULL);
}

/* Returns whether any edit was taken back. */
static bool spare_spoilers(const advised_frame_t *frame, uint16_t *edits, bool *spoilers,
                           const uint32_t *groups)
{
    for (uint32_t i = 0; groups && i < frame->command_count; i++) {
        spoilers[groups[i]] |= edits[i] && spoilers[i];
    }
    bool spared = false;
    for (uint32_t i = 0; i < frame->command_count; i++) {
        if (edits[i] && spoilers[groups ? groups[i] : i]) {
            edits[i] = 0;
            spared = true;
        }
    }
    return spared;
}

bool proposal_saves_unseen(advisor_t *advisor, proposal_t *proposal, const uint32_t *groups)
{
    bool *spoilers = per_command(advisor, sizeof *spoilers);
    bool unseen = false;
    for (uint32_t try = 0; spoilers && try < TRIES && saves_enough(advisor, proposal, spoilers);
         try++) {
        unseen = !proposal->advice.saves.pixels_changed;
        if (unseen || !proposal->change.edits ||
            !spare_spoilers(advisor->frame, proposal->change.edits, spoilers, groups)) {
            break;
        }
    }
    free(spoilers);
    return unseen;
}

void proposal_blame(advisor_t *advisor, proposal_t *proposal, const command_source_t *source,
                    uint64_t cycles)
{
    if (!array_grow(&proposal->blamed, proposal->blamed_count, sizeof *proposal->blamed)) {
        advisor->out_of_memory = true;
        return;
    }
    proposal->blamed[proposal->blamed_count] =
        (blamed_command_t){source->address, 1, proposal->blamed_count, source->name, cycles};
    proposal->blamed_count++;
}

void proposal_blame_edited(advisor_t *advisor, proposal_t *proposal)
{
    const frame_command_t *commands = advisor->frame->commands;
    for (uint32_t i = 0; i < advisor->frame->command_count; i++) {
        if (proposal->change.edits[i]) {
            proposal_blame(advisor, proposal, &commands[i].source, commands[i].cycles);
        }
    }
}

static int by_address(const void *first, const void *second)
{
    const blamed_command_t *a = first;
    const blamed_command_t *b = second;
    return a->address != b->address ? (a->address < b->address ? -1 : 1)
           : a->first < b->first    ? -1
                                    : 1;
}

/* Costs that agree within a factor of two or so go by the order of the frame. */
static int by_cost(const void *first, const void *second)
{
    const blamed_command_t *a = first;
    const blamed_command_t *b = second;
    int difference = __builtin_clzll(a->cycles + 1) - __builtin_clzll(b->cycles + 1);
    return difference ? difference : a->first < b->first ? -1 : 1;
}

static void name_costliest(proposal_t *proposal)
{
    blamed_command_t *blamed = proposal->blamed;
    if (!blamed) {
        return;
    }
    qsort(blamed, proposal->blamed_count, sizeof *blamed, by_address);
    uint32_t count = 0;
    for (uint32_t i = 0; i < proposal->blamed_count; i++) {
        if (count && blamed[count - 1].address == blamed[i].address) {
            blamed[count - 1].count++;
            blamed[count - 1].cycles += blamed[i].cycles;
        } else {
            blamed[count++] = blamed[i];
        }
    }
    qsort(blamed, count, sizeof *blamed, by_cost);
    proposal->advice.command_count = count;
    for (uint32_t i = 0; i < MIN(count, RCPSIM_ADVICE_COMMANDS_MAX); i++) {
        rcpsim_advised_command_t *command = &proposal->advice.commands[i];
        *command = (rcpsim_advised_command_t){blamed[i].address, blamed[i].count, ""};
        snprintf(command->name, sizeof command->name, "%s", blamed[i].name ? blamed[i].name : "");
    }
}

void proposal_offer(advisor_t *advisor, proposal_t *proposal, const char *format, ...)
{
    rcpsim_advice_t *advice = &proposal->advice;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(advice->message, sizeof advice->message, format, arguments);
    va_end(arguments);
    const char *in_libdragon =
        advisor->frame->for_libdragon ? kinds[proposal->kind].in_libdragon : NULL;
    advice->kind = kinds[proposal->kind].name;
    advice->instead = in_libdragon ? in_libdragon : kinds[proposal->kind].in_gbi;
    name_costliest(proposal);

    pthread_mutex_lock(&advisor->lock);
    if (array_grow(&advisor->offered, advisor->offered_count, sizeof *proposal)) {
        advisor->offered[advisor->offered_count++] = *proposal;
        *proposal = (proposal_t){0};
    } else {
        advisor->out_of_memory = true;
    }
    pthread_mutex_unlock(&advisor->lock);
}

void proposal_free(proposal_t *proposal)
{
    free(proposal->change.edits);
    free(proposal->change.order);
    free(proposal->change.skipped);
    free(proposal->blamed);
}
