/* Numbers, addresses and code places as users write them: literally or by symbol. */
#include "host/formats/symbols.h"
#include "host/formats/text.h"
#include "host/job/job.h"
#include "host/job/queue.h"

typedef struct {
    uint32_t address; /* physical */
    code_place_t code;
} found_t;

static bool find_in_ucode(const rcpsim_ucode_t *ucode, const char *name, uint32_t offset,
                          bool any_case, found_t *found)
{
    const name_t *label = ucode_find_label(ucode, name, any_case);
    const ucode_section_t *section = label ? ucode_section_at(ucode, label->value) : NULL;
    rcpsim_symbol_t symbol;
    if (section) {
        uint32_t pc = (section->address & UCODE_PC_MASK) + label->value - section->offset + offset;
        *found = (found_t){RCPSIM_IMEM + pc, {ucode, section, pc}};
    } else if (ucode_find_symbol(ucode, name, any_case, &symbol)) {
        uint32_t base = symbol.kind == RCPSIM_SYMBOL_DMEM ? RCPSIM_DMEM : 0;
        *found = (found_t){.address = base + symbol.value + offset};
    } else {
        return false;
    }
    return true;
}

static bool find_symbol(const rcpsim_job_t *job, const char *text, found_t *found)
{
    char name[LIMIT_NAME_BYTES + 1];
    uint32_t offset;
    if (!text_name_and_offset(text, name, &offset)) {
        return false;
    }
    for (int any_case = 0; any_case < 2; any_case++) {
        const name_t *symbol = names_find(&job->program, name, any_case);
        if (symbol) {
            *found = (found_t){.address = symbol->value + offset};
            return true;
        }
        for (size_t i = 0; i < job->ucode_count; i++) {
            if (find_in_ucode(job->ucodes[i], name, offset, any_case, found)) {
                return true;
            }
        }
    }
    return false;
}

rcpsim_result_t rcpsim_job_address(const rcpsim_job_t *job, const char *text, uint32_t *address,
                                   rcpsim_error_t *error)
{
    found_t found;
    if (!text_number(text, &found.address) && !find_symbol(job, text, &found)) {
        return BAD_ARGUMENT(error,
                            "\"%s\" is not an address: expected a decimal or 0x hex number of 32 "
                            "bits, or a symbol from the input's files",
                            text);
    }
    *address = physical_address(found.address);
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_job_address_in(const rcpsim_job_t *job, const rcpsim_console_t *console,
                                      const char *text, uint32_t *address, rcpsim_error_t *error)
{
    TRY(rcpsim_job_address(job, text, address, error));
    *address = queue_home_of(job->queue, console, text, *address);
    return RCPSIM_OK;
}

bool job_value(const rcpsim_job_t *job, const char *text, uint32_t *value)
{
    found_t found;
    if (text[0] == '-' && text_number(text + 1, value)) {
        *value = -*value;
        return *value == 0 || *value >> 31;
    }
    if (text_number(text, value)) {
        return true;
    }
    if (!find_symbol(job, text, &found)) {
        return false;
    }
    bool in_rsp = found.address - RCPSIM_DMEM < MEMORY_SP_BYTES;
    *value = in_rsp ? found.address - RCPSIM_DMEM : found.address;
    return true;
}

rcpsim_result_t job_find_code(const rcpsim_job_t *job, const char *flag, const char *text,
                              code_place_t *place, rcpsim_error_t *error)
{
    found_t found = {0};
    uint32_t number;
    if (text_number(text, &number)) {
        number = physical_address(number);
        uint32_t base = number >= RCPSIM_IMEM ? RCPSIM_IMEM : 0;
        found.code.pc = number - base;
    } else if (!find_symbol(job, text, &found) || !found.code.ucode) {
        return BAD_ARGUMENT(error, "%s %s: neither an IMEM offset nor a label of the microcode",
                            flag, text);
    }
    if (found.code.pc >= RCPSIM_SP_MEMORY_SIZE || found.code.pc % 4) {
        return BAD_ARGUMENT(
            error, "%s %s: out of range: an IMEM offset is a multiple of 4 from 0 to 0xffc", flag,
            text);
    }
    *place = found.code;
    return RCPSIM_OK;
}
