#include "host/analysis/compare/replace.h"

#include <rcpsim/util/bytes.h>
#include <rcpsim/util/try.h>

#include <string.h>

typedef const uint8_t *replace_part_t(const rcpsim_ucode_t *ucode, size_t *size);

static bool same_part(replace_part_t *part, const rcpsim_ucode_t *a, const rcpsim_ucode_t *b,
                      bool in_size_only)
{
    size_t a_size, b_size;
    const uint8_t *a_bytes = part(a, &a_size), *b_bytes = part(b, &b_size);
    return a_size == b_size && (in_size_only || memcmp(a_bytes, b_bytes, a_size) == 0);
}

/* False if the overlay is not in memory yet. A running RSP keeps what it has loaded. */
static bool replace_overlay(rcpsim_console_t *console, const rcpsim_overlay_t *overlay,
                            const uint8_t *code)
{
    bool halted = rcpsim_console_peek(console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED;
    for (uint32_t at = 0; at < overlay->size; at += 4) {
        uint32_t old = load_be32(overlay->code + at), new = load_be32(code + at);
        if (old == new) {
            continue;
        }
        uint32_t found = rcpsim_console_read32(console, overlay->origin + at);
        if (overlay->origin == RCPSIM_NO_ORIGIN || (found != old && found != new)) {
            return false;
        }
        rcpsim_console_write32(console, overlay->origin + at, new);
        if (halted &&
            rcpsim_console_code_origin(console, overlay->pc + at) == overlay->origin + at) {
            rcpsim_console_write32(console, RCPSIM_IMEM + overlay->pc + at, new);
        }
    }
    return true;
}

rcpsim_result_t replace_prepare(const rcpsim_job_t *job, int side,
                                const rcpsim_compare_options_t *options, rcpsim_console_t **console,
                                rcpsim_error_t *error)
{
    const rcpsim_ucode_t *old = options->replaced, *new = options->replacement;
    TRY(rcpsim_job_prepare(job, NULL, console, error));
    if (side == 0 || !old) {
        return RCPSIM_OK;
    }
    if (!same_part(rcpsim_ucode_text, old, new, true) ||
        !same_part(rcpsim_ucode_data, old, new, false)) {
        return BAD_ARGUMENT(error,
                            "%s cannot take the place of %s in %s, as its size or its data differ: "
                            "compare two ROMs, or captures of single tasks",
                            rcpsim_ucode_name(new), rcpsim_ucode_name(old), rcpsim_job_name(job));
    }
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(job);
    for (uint32_t i = 0; i < rcpsim_symbols_overlay_count(symbols); i++) {
        const rcpsim_overlay_t *overlay = rcpsim_symbols_overlay(symbols, i);
        size_t size;
        size_t offset = overlay->code - rcpsim_ucode_text(overlay->ucode, &size);
        if (same_part(rcpsim_ucode_text, overlay->ucode, old, false) &&
            !replace_overlay(*console, overlay, rcpsim_ucode_text(new, &size) + offset)) {
            return BAD_ARGUMENT(error,
                                "%s is not in memory when the chosen part of %s begins: start "
                                "later, as with --frames 10:20",
                                overlay->name, rcpsim_job_name(job));
        }
    }
    return RCPSIM_OK;
}
