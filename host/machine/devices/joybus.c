/* The PIF's exchanges with the controllers and the cartridge. No controller holds an accessory. */
#include "host/machine/state.h"

#include <rcpsim/util/bytes.h>

#include <string.h>
#include <sys/param.h>

enum { CARTRIDGE_CHANNEL = RCPSIM_CONTROLLERS, CHANNELS };
enum { MARK_RESET = 0xFD, MARK_END = 0xFE, MARK_PADDING = 0xFF, LENGTH = 0x3F };
enum { SKIPPED = 0xC0, NO_DEVICE = 0x80, WRONG_LENGTH = 0x40 };
enum { ASK_INFO = 0x00, ASK_STATE = 0x01, READ_PAK = 0x02, WRITE_PAK = 0x03, ASK_RESET = 0xFF };
enum { CONTROLLER_KIND = 0x05, PAK_ABSENT = 0x02, PAK_BLOCK_BYTES = 32 };
enum {
    SCAN_CYCLES = 15000,     /* assumed, from 4,065 to 20,000 */
    EXCHANGE_CYCLES = 20000, /* assumed, from 10,000 to 25,000 */
};

/* Finds where each channel's two lengths lie, or leaves it -1. */
static void find_commands(const si_t *si, int32_t starts[CHANNELS])
{
    memset(starts, 0xFF, CHANNELS * sizeof *starts);
    const uint8_t *ram = si->ram;
    for (int32_t at = 0, channel = 0;
         si->has_commands && channel < CHANNELS && at < PIF_RAM_BYTES - 2 && ram[at] != MARK_END;) {
        if (ram[at] == MARK_PADDING || ram[at] == MARK_RESET || ram[at] == 0) {
            channel += ram[at++] != MARK_PADDING;
            continue;
        }
        int32_t end = at + 2 + (ram[at] & LENGTH) + (ram[at + 1] & LENGTH);
        starts[channel++] = end < PIF_RAM_BYTES && !(ram[at] & SKIPPED) ? at : -1;
        at = end;
    }
}

uint32_t joybus_cycles(const si_t *si)
{
    int32_t starts[CHANNELS];
    find_commands(si, starts);
    uint32_t cycles = SCAN_CYCLES;
    for (size_t channel = 0; channel < CHANNELS; channel++) {
        cycles += starts[channel] >= 0 ? EXCHANGE_CYCLES : 0;
    }
    return cycles;
}

/* With no accessory, a controller inverts the checksum of the block. */
static uint8_t absent_checksum(const uint8_t *block)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < PAK_BLOCK_BYTES; i++) {
        sum ^= block[i];
        for (int bit = 0; bit < 8; bit++) {
            sum = sum << 1 ^ (sum & 0x80 ? 0x185 : 0);
        }
    }
    return (uint8_t)~sum;
}

static uint32_t ask_controller(rcpsim_controller_t state, const uint8_t *sent, uint32_t size,
                               uint8_t *answer)
{
    switch (sent[0]) {
    case ASK_INFO:
    case ASK_RESET:
        answer[0] = CONTROLLER_KIND;
        answer[2] = PAK_ABSENT;
        return 3;
    case ASK_STATE:
        store_be16(answer, state.buttons);
        answer[2] = (uint8_t)state.x;
        answer[3] = (uint8_t)state.y;
        return 4;
    case READ_PAK: answer[PAK_BLOCK_BYTES] = absent_checksum(answer); return PAK_BLOCK_BYTES + 1;
    case WRITE_PAK:
        answer[0] = size >= 3 + PAK_BLOCK_BYTES ? absent_checksum(sent + 3) : 0;
        return 1;
    default: return 0;
    }
}

static void follow_presses(devices_t *devices, uint64_t cycle)
{
    for (si_t *si = &devices->si; si->presses_done < devices->cartridge.press_count;
         si->presses_done++) {
        const rcpsim_press_t *press = &devices->cartridge.presses[si->presses_done];
        if (press->frame > devices->frames.number || press->cycle > cycle) {
            return;
        }
        si->controllers[press->port] = press->state;
    }
}

void joybus_run(rcpsim_console_t *console, uint64_t cycle)
{
    si_t *si = &console->state.devices.si;
    follow_presses(&console->state.devices, cycle);
    int32_t starts[CHANNELS];
    find_commands(si, starts);
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        if (starts[channel] < 0) {
            continue;
        }
        uint8_t *lengths = si->ram + starts[channel], *sent = lengths + 2;
        uint32_t size = lengths[0], wanted = lengths[1] & LENGTH, given = 0;
        uint8_t answer[PIF_RAM_BYTES] = {0};
        if (channel == CARTRIDGE_CHANNEL) {
            given = save_exchange(console, sent, size, answer);
        } else if (si->plugged >> channel & 1) {
            given = ask_controller(si->controllers[channel], sent, size, answer);
        }
        memcpy(sent + size, answer, MIN(given, wanted));
        lengths[1] = (uint8_t)(wanted | (!given ? NO_DEVICE : given < wanted ? WRONG_LENGTH : 0));
    }
}

void rcpsim_console_set_controller(rcpsim_console_t *console, uint32_t port,
                                   rcpsim_controller_t state)
{
    if (port < RCPSIM_CONTROLLERS) {
        console->state.devices.si.controllers[port] = state;
        console->state.devices.si.plugged |= 1U << port;
    }
}
