/* Missing and needless syncs.
 *
 * A command starts when the last pixel of the one before has entered the pipeline, so a setting
 * reaches that pixel unless enough clocks lie between. A sync is only a way to spend them: other
 * commands do as well. Clocks are counted at the least that a console can take, whatever the
 * timing settings, and waits for commands to arrive are luck and count for nothing. */
#include "host/analysis/check/rdp/shadow.h"

#include "rdp/disasm.h"
#include "rdp/reach.h"

#include <sys/param.h>

#define BIT(opcode) (1ull << (opcode))

enum { SYNC_FULL_CLOCKS = 1000, PRIMITIVE_CLOCKS = 14 };

static void report_missing(check_context_t *context, const in_flight_t *earlier, const char *what,
                           rdp_opcode_t sync, uint32_t spoiled)
{
    const rdp_shadow_t *shadow = context->state;
    uint64_t word = shadow->command.rdp_command;
    bool is_load = earlier == &shadow->sync.load;
    check_occurrence_t occurrence = {
        .check = CHECK_MISSING_SYNC,
        .key = rdp_opcode(word) << 8 | rdp_opcode(earlier->site.rdp_command),
        .site = &shadow->command,
        .earlier_event = is_load ? "texture loaded" : "primitive drawn",
        .earlier = &earlier->site,
        .spoiled_pixels = spoiled,
    };
    check_report(context, &occurrence,
                 "%s changes %s that the %s before it still needs: %s is missing",
                 rdp_command_name(word), what, rdp_command_name(earlier->site.rdp_command),
                 rdp_command_name((uint64_t)sync << 56));
}

/* Whether the microcode made this RDP command out of a list command of another kind. */
static bool is_added(const rcpsim_site_t *site)
{
    return site->has_command && rdp_opcode(site->command) != rdp_opcode(site->rdp_command);
}

static void report_needless(check_context_t *context, const rcpsim_site_t *site, uint64_t cycles,
                            const char *why)
{
    /* Users cannot leave out a sync that the bundled microcode adds to a command of theirs. */
    if (is_added(site) && context->job && rcpsim_job_ucode_info(context->job)->bundled) {
        return;
    }
    check_occurrence_t occurrence = {.check = CHECK_NEEDLESS_SYNC,
                                     .key = (uintptr_t)why << 6 | rdp_opcode(site->rdp_command),
                                     .site = site,
                                     .wasted_cycles = cycles};
    check_report(context, &occurrence, "%s is not needed: %s", rdp_command_name(site->rdp_command),
                 why);
}

void sync_before_setting(check_context_t *context, uint64_t word)
{
    rdp_shadow_t *shadow = context->state;
    sync_state_t *sync = &shadow->sync;
    const in_flight_t *primitive = &sync->primitive;
    rdp_opcode_t opcode = rdp_opcode(word);
    uint32_t tile = rdp_get(&word, RDP_TILE);
    uint64_t changed = rdp_state_changes(shadow->rdp, word);
    sync->sync_unused &= rdp_clocks_needed(opcode, UINT64_MAX, false) == 0;
    uint32_t depth = changed ? rdp_clocks_needed(opcode, changed, primitive->two_cycle) : 0;
    bool is_tile = opcode == RDP_OP_SET_TILE;
    if ((is_tile ? primitive->tiles >> tile & 1 : primitive->settings & BIT(opcode)) &&
        primitive->clocks < depth) {
        sync->too_early = true;
    } else if (is_tile && sync->load.tiles >> tile & 1 && sync->load.clocks < depth) {
        report_missing(context, &sync->load, "a tile", RDP_OP_SYNC_TILE, 0);
    }
}

static uint64_t settings_read(const rdp_shadow_t *shadow, const checked_primitive_t *primitive)
{
    uint64_t read = BIT(RDP_OP_SET_OTHER_MODES) | BIT(RDP_OP_SET_COLOR_IMAGE);
    if (primitive->cycle == RCPSIM_FILL) {
        return read | BIT(RDP_OP_SET_FILL_COLOR);
    }
    if (primitive->cycle == RCPSIM_COPY) {
        return read;
    }
    uint32_t uses = primitive->uses;
    bool converts =
        primitive->tiles && (!shadow->rdp->modes.filter[0] || shadow->rdp->modes.convert_one);
    return read | BIT(RDP_OP_SET_COMBINE) |
           (rdp_uses_depth(&shadow->rdp->modes) ? BIT(RDP_OP_SET_DEPTH_IMAGE) : 0) |
           (uses & USES_ENVIRONMENT ? BIT(RDP_OP_SET_ENV_COLOR) : 0) |
           (uses & USES_BLEND_COLOR ? BIT(RDP_OP_SET_BLEND_COLOR) : 0) |
           (uses & USES_FOG_COLOR ? BIT(RDP_OP_SET_FOG_COLOR) : 0) |
           (uses & USES_KEY ? BIT(RDP_OP_SET_KEY_R) | BIT(RDP_OP_SET_KEY_GB) : 0) |
           (uses & USES_CONVERT || converts ? BIT(RDP_OP_SET_CONVERT) : 0);
}

void sync_before_primitive(check_context_t *context, const checked_primitive_t *primitive,
                           const tmem_map_t *sampled)
{
    rdp_shadow_t *shadow = context->state;
    sync_state_t *sync = &shadow->sync;
    if (sync->sync_unused) {
        report_needless(context, &sync->sync_site, sync->sync_cycles,
                        "nothing that needs a sync changes before the next primitive");
        sync->sync_unused = false;
    }
    /* S2DEX's own palette loads have no sync after them, and are known to work. */
    if (rdp_opcode(sync->load.site.rdp_command) == RDP_OP_LOAD_TLUT &&
        !is_added(&sync->load.site) && sync->load.clocks < RDP_SYNC_LOAD_CLOCKS &&
        tmem_overlaps(sampled, &sync->load.tmem)) {
        shadow_raise(context, CHECK_MISSING_SYNC, &sync->load.site,
                     "A primitive looks up the palette that was loaded just before it, which has "
                     "hung consoles: SYNC_LOAD is missing");
    }
    sync->next = (in_flight_t){.site = shadow->command,
                               .settings = settings_read(shadow, primitive),
                               .tiles = primitive->tiles,
                               .tmem = *sampled,
                               .two_cycle = primitive->cycle == RCPSIM_2CYCLE};
}

void sync_before_load(check_context_t *context, uint32_t tile, const tmem_map_t *written)
{
    rdp_shadow_t *shadow = context->state;
    sync_state_t *sync = &shadow->sync;
    if (tmem_overlaps(written, &sync->primitive.tmem) &&
        sync->primitive.clocks < RDP_SYNC_LOAD_CLOCKS) {
        report_missing(context, &sync->primitive, "texels", RDP_OP_SYNC_LOAD, 0);
    }
    sync->sync_unused = false;
    sync->next = (in_flight_t){.site = shadow->command, .tiles = 1u << tile, .tmem = *written};
}

static void after_sync(check_context_t *context, uint32_t clocks, uint64_t cycles)
{
    rdp_shadow_t *shadow = context->state;
    sync_state_t *sync = &shadow->sync;
    if (clocks == SYNC_FULL_CLOCKS) {
        sync->sync_unused = false;
    } else if (clocks <= sync->settled_clocks) {
        report_needless(context, &shadow->command, cycles,
                        "nothing was drawn or loaded since an earlier sync as long");
    } else {
        /* Manuals ask for a sync between a load and the primitive that uses it. */
        sync->sync_unused = !sync->after_load;
        sync->sync_site = shadow->command;
        sync->sync_cycles = cycles;
    }
    sync->settled_clocks = MAX(clocks, sync->settled_clocks);
}

void sync_after_command(check_context_t *context, const rcpsim_event_t *event)
{
    sync_state_t *sync = &((rdp_shadow_t *)context->state)->sync;
    rdp_opcode_t opcode = rdp_opcode(event->command.words[0]);
    if (sync->too_early || event->command.spoiled_pixels) {
        bool is_tile = opcode == RDP_OP_SET_TILE;
        report_missing(context, &sync->primitive, is_tile ? "a tile" : "state",
                       is_tile ? RDP_OP_SYNC_TILE : RDP_OP_SYNC_PIPE,
                       event->command.spoiled_pixels);
        sync->too_early = false;
    }
    uint64_t clocks = opcode == RDP_OP_SYNC_FULL ? SYNC_FULL_CLOCKS : rdp_least_clocks(opcode);
    if (clocks >= RDP_SYNC_LOAD_CLOCKS) {
        after_sync(context, clocks, event->command.cycles);
    } else if (rdp_draws(opcode)) {
        clocks = PRIMITIVE_CLOCKS + event->command.pixels / 8;
    } else if (rdp_loads(opcode)) {
        for (size_t i = 0; i < TMEM_WORDS / 64; i++) {
            clocks += (uint64_t)__builtin_popcountll(sync->next.tmem.bits[i]);
        }
    }
    sync->primitive.clocks += clocks;
    sync->load.clocks += clocks;

    if (rdp_draws(opcode) || rdp_loads(opcode)) {
        sync->settled_clocks = 0;
        sync->after_load = rdp_loads(opcode);
        if (sync->after_load) {
            sync->load = sync->next;
        } else if (event->command.pixels) {
            sync->primitive = sync->next;
        }
    }
}
