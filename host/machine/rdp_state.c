/* The RDP's settings, and the stored form of what commands inherit. */
#include "host/machine/state.h"
#include "rdp/render/render.h"

#include <rcpsim/rdp.h>
#include <rcpsim/util/bytes.h>

#include <string.h>

enum {
    NOISE_AT = RCPSIM_TMEM_SIZE,
    LATCHES_AT = NOISE_AT + 4,
    COMMANDS_AT = LATCHES_AT + 4 * LATCH_COUNT,
};
_Static_assert(COMMANDS_AT == 0x1038, "the stored form is fixed");
_Static_assert(COMMANDS_AT + 8 * RDP_STATE_COMMANDS_MOST <= RCPSIM_RDP_SAVED_MAX, "room for all");

const rcpsim_rdp_state_t *rcpsim_console_rdp_state(const rcpsim_console_t *console)
{
    return render_state(rdp_renderer(console->rdp));
}

const char *rcpsim_cycle_type_name(rcpsim_cycle_type_t type)
{
    static const char *const names[] = {"1-cycle", "2-cycle", "copy", "fill"};
    return type <= RCPSIM_FILL ? names[type] : "?";
}

const char *rcpsim_format_name(uint32_t format)
{
    static const char *const names[] = {"RGBA", "YUV", "CI", "IA", "I"};
    return format <= RCPSIM_I ? names[format] : "?";
}

int32_t rcpsim_rdp_command_tile(uint64_t first_word)
{
    return rdp_command_tile(first_word);
}

size_t rcpsim_console_save_rdp(const rcpsim_console_t *console, uint8_t bytes[RCPSIM_RDP_SAVED_MAX])
{
    const render_registers_t *registers = render_registers(rdp_renderer(console->rdp));
    memcpy(bytes, registers->tmem, RCPSIM_TMEM_SIZE);
    store_be32(bytes + NOISE_AT, registers->noise ^ rcpsim_console_settings(console)->noise_seed);
    for (size_t i = 0; i < LATCH_COUNT; i++) {
        store_be32(bytes + LATCHES_AT + 4 * i, (uint32_t)registers->latches[i]);
    }
    uint64_t words[RDP_STATE_COMMANDS_MOST];
    size_t count = rdp_state_commands(&registers->state, words);
    for (size_t i = 0; i < count; i++) {
        store_be64(bytes + COMMANDS_AT + 8 * i, words[i]);
    }
    return COMMANDS_AT + 8 * count;
}

rcpsim_result_t rcpsim_console_restore_rdp(rcpsim_console_t *console, const uint8_t *bytes,
                                           size_t size, rcpsim_error_t *error)
{
    if (size < COMMANDS_AT || size > RCPSIM_RDP_SAVED_MAX || size % 8) {
        return rcpsim_fail(error, RCPSIM_ERROR_FORMAT, "no saved RDP state is %zu bytes long",
                           size);
    }
    render_registers_t registers = {.noise = load_be32(bytes + NOISE_AT) ^
                                             rcpsim_console_settings(console)->noise_seed};
    memcpy(registers.tmem, bytes, RCPSIM_TMEM_SIZE);
    for (size_t i = 0; i < LATCH_COUNT; i++) {
        registers.latches[i] = (int32_t)load_be32(bytes + LATCHES_AT + 4 * i);
    }
    rdp_state_init(&registers.state);
    for (size_t at = COMMANDS_AT; at < size; at += 8) {
        uint64_t word = load_be64(bytes + at);
        if (!rdp_state_apply(&registers.state, word)) {
            return rcpsim_fail(error, RCPSIM_ERROR_FORMAT,
                               "the saved RDP state holds opcode 0x%02X, which is no setting",
                               rdp_opcode(word));
        }
    }
    render_restore(rdp_renderer(console->rdp), &registers);
    return RCPSIM_OK;
}

void rcpsim_console_rewrite_rdp(rcpsim_console_t *console, const rcpsim_rdp_rewriting_t *rewriting)
{
    rdp_rewrite(console->rdp, rewriting);
}
