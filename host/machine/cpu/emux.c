/* Decoding of emux, which is the same for the CPU and the RSP. */
#include <rcpsim/emux.h>

static bool decode_cop0(uint32_t word, rcpsim_emux_t *emux)
{
    static const rcpsim_emux_request_t register_sets[] = {
        RCPSIM_EMUX_LOG_COP0, RCPSIM_EMUX_OTHER, RCPSIM_EMUX_LOG_VECTORS, RCPSIM_EMUX_LOG_SCALARS};
    uint32_t code = word >> 6 & 0x1FF;
    emux->first = word >> 20 & 31;
    emux->second = word >> 15 & 31;
    switch (word & 63) {
    case 0x21: emux->request = RCPSIM_EMUX_BREAKPOINT; return true;
    case 0x22:
        emux->request =
            code >= 1 && code <= 6 ? RCPSIM_EMUX_ADD_BREAKPOINT + code - 1 : RCPSIM_EMUX_OTHER;
        return true;
    case 0x23:
        emux->request = RCPSIM_EMUX_TRACE_START;
        emux->count = code;
        return true;
    case 0x24: emux->request = RCPSIM_EMUX_TRACE_STOP; return true;
    case 0x25: emux->request = code ? RCPSIM_EMUX_LOG_BYTES : RCPSIM_EMUX_LOG_STRING; return true;
    case 0x26:
        emux->request = register_sets[code & 3];
        emux->decimal = code & 4;
        emux->extras = code & 16;
        return true;
    case 0x27: emux->request = RCPSIM_EMUX_HEX_DUMP; return true;
    case 0x20:
    case 0x28 ... 0x2C: return true;
    default: return false;
    }
}

/* The CPU's `tne r, r`, which never traps. */
static bool decode_special(uint32_t word, rcpsim_emux_t *emux)
{
    uint32_t code = word >> 6 & 0x3FF;
    emux->first = word >> 21 & 31;
    switch (code) {
    case 0x10: emux->request = RCPSIM_EMUX_BREAKPOINT; break;
    case 0x20: emux->request = RCPSIM_EMUX_TRACE_START; break;
    case 0x21: emux->request = RCPSIM_EMUX_TRACE_COUNTED; break;
    case 0x22: emux->request = RCPSIM_EMUX_TRACE_STOP; break;
    case 0x31: emux->request = RCPSIM_EMUX_LOG_STRING; break;
    case 0x40:
    case 0x44: emux->request = RCPSIM_EMUX_LOG_SCALARS; break;
    case 0x41:
    case 0x45: emux->request = RCPSIM_EMUX_LOG_COP0; break;
    case 0x42:
    case 0x46: emux->request = RCPSIM_EMUX_LOG_VECTORS; break;
    default: break;
    }
    emux->extras = code >= 0x44;
    return emux->first == (word >> 16 & 31);
}

bool rcpsim_emux_decode(uint32_t word, rcpsim_emux_t *emux)
{
    rcpsim_emux_t decoded = {0};
    bool found = (word >> 25 == 0x21 && decode_cop0(word, &decoded)) ||
                 ((word & 0xFC00003F) == 0x36 && decode_special(word, &decoded));
    if (found && emux) {
        *emux = decoded;
    }
    return found;
}
