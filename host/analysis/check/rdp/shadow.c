/* Follows the RDP's commands, and puts each before the checks that apply to it. */
#include "host/analysis/check/rdp/shadow.h"

#include "host/analysis/check/rdp/groups.h"

#include <rcpsim/rdp.h>
#include <rcpsim/util/array.h>

#include <string.h>
#include <sys/param.h>

#define ERROR RCPSIM_SEVERITY_ERROR
#define WARNING RCPSIM_SEVERITY_WARNING

static const rcpsim_check_t checks[] = {
    [CHECK_HANG] = {"rdp-hang", ERROR, "A command that hangs the RDP until the console is reset",
                    "Change the mode or image that the message names. Declare 4-bit textures as 8 "
                    "or 16 bits to load them."},
    [CHECK_POSSIBLE_HANG] = {"rdp-possible-hang", WARNING,
                             "A command that some sources say hangs the RDP",
                             "Avoid it, or try it on a console."},
    [CHECK_FILL_TRIANGLE] = {"fill-triangle", WARNING, "A triangle in fill mode",
                             "Draw it in 1-cycle mode with a constant colour."},
    [CHECK_MISSING_SYNC] = {"missing-sync", WARNING,
                            "State changed while an earlier command still needs it",
                            "Send the sync that the message names first, or use another tile."},
    [CHECK_NEEDLESS_SYNC] = {"needless-sync", RCPSIM_SEVERITY_HINT, "A sync that protects nothing",
                             "Leave it out: a sync takes its full time even when not needed."},
    [CHECK_UNSET_STATE] = {"unset-state", ERROR, "Drawing or loading with state that was never set",
                           "Set it in this list: a console keeps whatever ran before."},
    [CHECK_UNSET_COLOR] = {"unset-color", WARNING, "A colour register read but never set",
                           "Set it in this list: a console keeps whatever ran before."},
    [CHECK_IMAGE_ALIGNMENT] = {"image-alignment", ERROR, "A misaligned image",
                               "Align colour and depth images to 64 bytes, and textures to 8."},
    [CHECK_IMAGE_MISUSE] = {"image-misuse", ERROR,
                            "An image over the exception vectors, or a 4-bit colour image",
                            "Check the image's segment and size."},
    [CHECK_IMAGE_DUBIOUS] = {"image-dubious", WARNING,
                             "An image that reaches past RDRAM, or has an odd format",
                             "Check the image's address and format, and the scissor."},
    [CHECK_SCISSOR_SIZE] = {"scissor-size", WARNING,
                            "A scissor that is empty, or wider than the colour image",
                            "Set the scissor again whenever the colour image changes size."},
    [CHECK_SCISSOR_FILL] = {"scissor-fill", WARNING,
                            "A fill cut by a left scissor edge that is not a multiple of 4",
                            "Move the edge, or clip the rectangle itself."},
    [CHECK_COPY_MISUSE] = {"copy-misuse", ERROR, "Something that copy or fill mode cannot do",
                           "Use 1-cycle mode for this primitive."},
    [CHECK_COPY_DUBIOUS] = {"copy-dubious", WARNING, "A copy that may not give the picture meant",
                            "Match the texture to the colour image, or use 1-cycle mode."},
    [CHECK_COMBINER_MISUSE] = {"combiner-misuse", ERROR,
                               "A combiner input that the cycle type or primitive does not supply",
                               "Choose a combiner that suits the cycle type and the primitive."},
    [CHECK_COMBINER_DUBIOUS] = {"combiner-dubious", WARNING,
                                "A combiner that may not do what was meant",
                                "Choose a combiner that suits the cycle type and the primitive."},
    [CHECK_BLENDER_MISUSE] = {"blender-misuse", ERROR,
                              "A blender input that the primitive or the first cycle lacks",
                              "Blend with memory in the second cycle, and fog only with shade."},
    [CHECK_BLENDER_DUBIOUS] = {"blender-dubious", WARNING,
                               "A blender formula that may not do what was meant",
                               "Check the render mode against the cycle type."},
    [CHECK_PRIMITIVE_MISUSE] = {"primitive-misuse", ERROR,
                                "A mode that needs something the primitive does not have",
                                "Switch the mode off, or supply what it needs."},
    [CHECK_PRIMITIVE_DUBIOUS] = {"primitive-dubious", WARNING,
                                 "Part of a primitive that the mode ignores",
                                 "Switch the mode on, or send a smaller primitive."},
    [CHECK_TILE_MISUSE] = {"tile-misuse", ERROR,
                           "A tile whose format the mode or its place forbids",
                           "Match the palette and conversion modes to the tile's format."},
    [CHECK_TILE_DUBIOUS] = {"tile-dubious", WARNING, "A tile setting that is ignored or unusual",
                            "Check the tile's format and palette against the mode."},
    [CHECK_LOAD_MISUSE] = {"load-misuse", ERROR, "A load that cannot work",
                           "Load at most 2,048 texels, and 16-bit palettes into upper TMEM."},
    [CHECK_LOAD_DUBIOUS] = {"load-dubious", WARNING, "A load that may garble its data",
                            "Use LOAD_TILE for this width, and whole RGBA16 palette entries."},
    [CHECK_TMEM_OVERFLOW] = {"tmem-overflow", ERROR, "A load that runs off the end of TMEM",
                             "Load fewer rows, or start lower in TMEM."},
    [CHECK_TMEM_UNLOADED] = {"tmem-unloaded", WARNING, "Texels or a palette that were never loaded",
                             "Check the tile's TMEM address, line and size against the load."},
    [CHECK_TMEM_REPLACED] =
        {"tmem-replaced", WARNING, "A texture or palette that a later load has partly replaced",
         "Give each its own part of TMEM. RGBA32 and YUV textures take the same "
         "room in both halves, and palettes lie in the upper one."},
    [CHECK_UNKNOWN_COMMAND] = {"unknown-rdp-command", WARNING, "An opcode that the RDP ignores",
                               "Look for a command of the wrong length before it."},
};

static const char *setting_event(const rcpsim_site_t *setting)
{
    switch (rdp_opcode(setting->rdp_command)) {
    case RDP_OP_SET_OTHER_MODES: return "modes set";
    case RDP_OP_SET_COMBINE: return "combiner set";
    case RDP_OP_SET_SCISSOR: return "scissor set";
    case RDP_OP_SET_COLOR_IMAGE: return "colour image set";
    case RDP_OP_SET_DEPTH_IMAGE: return "depth image set";
    case RDP_OP_SET_TEXTURE_IMAGE: return "texture image set";
    case RDP_OP_SET_TILE: return "tile set";
    case RDP_OP_SET_TILE_SIZE: return "tile size set";
    default: return "texture loaded";
    }
}

/* Occurrences fold together if their `kind` is the same pointer and their causes are alike. */
static check_occurrence_t occurrence_of(const rdp_shadow_t *shadow, command_check_t check,
                                        const rcpsim_site_t *cause, const char *kind)
{
    check_occurrence_t occurrence = {
        .check = check, .site = &shadow->command, .key = (uintptr_t)kind};
    if (cause && cause->has_rdp_command) {
        occurrence.earlier_event = setting_event(cause);
        occurrence.earlier = cause;
        /* Textures come and go, so one mistake would show with many addresses and sizes. */
        rdp_opcode_t opcode = rdp_opcode(cause->rdp_command);
        bool lasting = opcode == RDP_OP_SET_OTHER_MODES || opcode == RDP_OP_SET_COMBINE;
        occurrence.key += lasting ? cause->rdp_command * 0x9e3779b97f4a7c15u : opcode;
    }
    return occurrence;
}

bool shadow_raise(check_context_t *context, command_check_t check, const rcpsim_site_t *cause,
                  const char *format, ...)
{
    check_occurrence_t occurrence = occurrence_of(context->state, check, cause, format);
    va_list arguments;
    va_start(arguments, format);
    check_vreport(context, &occurrence, format, arguments);
    va_end(arguments);
    return true;
}

static void check_hangs(check_context_t *context, uint64_t word)
{
    const rdp_shadow_t *shadow = context->state;
    for (uint32_t hangs = rdp_hangs(shadow->rdp, word); hangs; hangs &= hangs - 1) {
        const rdp_hang_rule_t *rule = &rdp_hang_rules[__builtin_ctz(hangs)];
        check_occurrence_t occurrence =
            occurrence_of(shadow, rule->certain ? CHECK_HANG : CHECK_POSSIBLE_HANG,
                          rule->cause ? &shadow->settings[rule->cause] : NULL, rule->reason);
        check_report(context, &occurrence, "The RDP %s on %s", rule->certain ? "hangs" : "may hang",
                     rule->reason);
    }
}

/* Nothing says which parts of an inherited TMEM were loaded, or with what. */
static void begin_shadowing(check_context_t *context)
{
    rdp_shadow_t *shadow = context->state;
    shadow->rdp = rcpsim_console_rdp_state(context->console);
    if (shadow->rdp->commands[RDP_OP_SET_TEXTURE_IMAGE]) {
        memset(&shadow->loaded, 0xff, sizeof shadow->loaded);
        shadow->palettes = shadow->loaded;
    }
}

static void before_primitive(check_context_t *context, const uint64_t *words)
{
    const rdp_shadow_t *shadow = context->state;
    rdp_opcode_t opcode = rdp_opcode(words[0]);
    int32_t tile = rdp_command_tile(words[0]);
    bool triangle = rdp_is_triangle(opcode);
    checked_primitive_t primitive = {
        .opcode = opcode,
        .words = words,
        .cycle = shadow->rdp->modes.cycle_type,
        .triangle = triangle,
        .textured = rdp_is_textured(opcode),
        .shaded = triangle && opcode & RDP_TRIANGLE_SHADE,
        .has_depth = triangle && opcode & RDP_TRIANGLE_DEPTH,
        .tile = MAX(0, tile),
    };
    if (primitive.cycle == RCPSIM_COPY) {
        primitive.uses = USES_TEXEL0;
    } else if (primitive.cycle != RCPSIM_FILL) {
        primitive.uses = check_pixel_pipeline(context, &primitive);
    }
    if (primitive.textured) {
        primitive.tiles = (primitive.uses & USES_TEXEL0 ? 1u << primitive.tile : 0) |
                          (primitive.uses & USES_TEXEL1 ? 1u << (primitive.tile + 1) % 8 : 0);
    }
    tmem_map_t sampled = {0};
    check_images(context, &primitive);
    check_modes(context, &primitive);
    check_sampling(context, &primitive, &sampled);
    sync_before_primitive(context, &primitive, &sampled);
}

/* libdragon tells its validator things through an opcode that the RDP ignores. */
static bool is_debug_marker(uint64_t word)
{
    return word >> 48 == 0xF101 || word >> 48 == 0xF102;
}

static void before_command(check_context_t *context, const rcpsim_event_t *event)
{
    rdp_shadow_t *shadow = context->state;
    uint64_t word = event->command.words[0];
    rdp_opcode_t opcode = rdp_opcode(word);
    uint32_t tile = rdp_get(&word, RDP_TILE);
    shadow->command = check_rdp_site(context, event);
    if (!shadow->rdp) {
        begin_shadowing(context);
    }

    if (rdp_draws(opcode)) {
        before_primitive(context, event->command.words);
        check_hangs(context, word);
    } else if (rdp_loads(opcode)) {
        tmem_map_t written = {0};
        check_load(context, word, &written);
        check_hangs(context, word);
        replaced_note_load(shadow, &written);
        sync_before_load(context, tile, &written);
        shadow->tile_sizes[tile] = shadow->command;
    } else if (opcode == RDP_OP_SET_TILE_SIZE) {
        shadow->tile_sizes[tile] = shadow->command;
    } else if (!shadow_flag(context, !rdp_is_defined(opcode) && !is_debug_marker(word),
                            CHECK_UNKNOWN_COMMAND, NULL, "0x%02X is not an RDP opcode", opcode)) {
        sync_before_setting(context, word);
        *(opcode == RDP_OP_SET_TILE ? &shadow->tiles[tile] : &shadow->settings[opcode]) =
            shadow->command;
    }
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        before_command(context, event);
    } else {
        sync_after_command(context, event);
    }
}

const check_group_t check_command_group = {
    .stage = CHECK_STAGE_RDP,
    .checks = checks,
    .check_count = COUNT_OF(checks),
    .state_size = sizeof(rdp_shadow_t),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END),
    .observe = observe,
};
