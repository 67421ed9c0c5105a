/* Setting up the queue engine and its overlays as libdragon does, with everything found by symbol.
 * Its two branches keep the overlay tables differently: one has descriptors in DMEM, and the other
 * puts the same facts in each overlay's header. */
#include "host/job/queue.h"

#include "host/formats/symbols.h"
#include "host/formats/text.h"

#include <rcpsim/util/bytes.h>

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    COMMANDS_PER_ID = 16,
    RDPQ_ID = 0xC,
    RDP_BUFFER_BYTES = 64 << 10,
    FETCH_BYTES = 256,
    DESCRIPTOR_BYTES = 16,
    DESCRIPTORS_MAX = 8,
    HEADER_BYTES = 16,
    DESCRIBED_HEADER_BYTES = 8,
    PROFILE_SLOT_BYTES = 2,
    LOW_PRIORITY_SLOT = 8,
    SIGNAL_FULL_SYNC = 1,
    SIGNAL_SYNCPOINT = 2,
    SIGNAL_HIGH_DONE = 5,
    SIGNAL_LOW_DONE = 6,
    SIGNAL_MORE = 7,
};

static bool dmem_symbol(const rcpsim_ucode_t *ucode, const char *name, uint32_t *offset)
{
    const name_t *symbol = names_find(&ucode->dmem, name, false);
    if (symbol) {
        *offset = symbol->value;
    }
    return symbol != NULL;
}

static rcpsim_result_t need_symbol(const rcpsim_ucode_t *ucode, const char *name, uint32_t *offset,
                                   rcpsim_error_t *error)
{
    if (!dmem_symbol(ucode, name, offset)) {
        return BAD_FORMAT(error,
                          "%s: not an overlay for a known version of libdragon's queue, or "
                          "stripped: it has no symbol %s",
                          ucode->path ? ucode->path : ucode->name, name);
    }
    return RCPSIM_OK;
}

static void write16(memory_t *memory, uint32_t address, uint32_t value)
{
    uint8_t bytes[2];
    store_be16(bytes, (uint16_t)value);
    memory_write(memory, address, bytes, sizeof bytes);
}

/* Writes a word at one of the engine's symbols, if this version has it. */
static void set_variable(rcpsim_job_t *job, const char *name, uint32_t index, uint32_t value)
{
    uint32_t offset;
    if (dmem_symbol(job->queue->overlays[0].ucode, name, &offset)) {
        memory_write32(job->memory, RCPSIM_DMEM + offset + 4 * index, value);
    }
}

static uint32_t count_commands(const rcpsim_ucode_t *ucode, uint32_t table, uint32_t most)
{
    uint32_t count = 0;
    while (count < most && table + 2 * count + 2 <= ucode->data_size &&
           load_be16(ucode->data + table + 2 * (size_t)count) != 0) {
        count++;
    }
    return count;
}

static const char *handler_name(const rcpsim_ucode_t *ucode, uint32_t pc)
{
    const char *name = NULL;
    for (size_t i = 0; i < ucode->labels.count; i++) {
        const name_t *label = &ucode->labels.items[i];
        /* The no-op's handler is the main loop. */
        if (label->value == pc && !(name && strstr(name, "Cmd") && !strstr(label->name, "Cmd"))) {
            name = label->name;
        }
    }
    return name;
}

static void read_command_table(queue_t *queue, const rcpsim_ucode_t *ucode, uint32_t table,
                               uint32_t count, uint32_t id)
{
    for (uint32_t i = 0; i < count; i++) {
        uint16_t descriptor = load_be16(ucode->data + table + 2 * (size_t)i);
        queue_command_t *command = &queue->commands[id * COMMANDS_PER_ID + i];
        command->words = descriptor >> 10;
        command->handler = handler_name(ucode, (descriptor & 0x3FFU) * 4);
    }
}

static rcpsim_result_t name_commands(queue_t *queue, rcpsim_error_t *error)
{
    for (uint32_t opcode = 0; opcode < QUEUE_OPCODES; opcode++) {
        queue_command_t *command = &queue->commands[opcode];
        if (!command->handler) {
            continue;
        }
        bool shared = false;
        for (uint32_t other = 0; other < QUEUE_OPCODES; other++) {
            const char *handler = queue->commands[other].handler;
            shared |= other != opcode && handler && strcmp(handler, command->handler) == 0;
        }
        char *name;
        if ((shared ? asprintf(&name, "%s/0x%02x", command->handler, opcode)
                    : asprintf(&name, "%s", command->handler)) < 0) {
            return NO_MEMORY(error);
        }
        command->name = name;
    }
    return RCPSIM_OK;
}

/* The header lies between _ovl_data_start and the command table, and its size tells its layout. */
static rcpsim_result_t check_header(const rcpsim_ucode_t *ucode, uint32_t size,
                                    rcpsim_error_t *error)
{
    uint32_t offset;
    uint32_t known = HEADER_BYTES;
    if (dmem_symbol(ucode, "RSPQ_OVERLAY_DESCRIPTORS", &offset)) {
        known = DESCRIBED_HEADER_BYTES;
    } else if (dmem_symbol(ucode, "RSPQ_PROFILE_CUR_SLOT", &offset)) {
        known += PROFILE_SLOT_BYTES;
    }
    if (size != known) {
        return BAD_FORMAT(error,
                          "%s: rcpsim does not know this version of libdragon's queue: its overlay "
                          "header has %u bytes, where %u are known (--call still runs one routine)",
                          ucode->path, size, known);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t open_overlay(opener_t *opener, const char *argument)
{
    queue_t *queue = opener->job->queue;
    rcpsim_error_t *error = opener->error;
    if (queue->overlay_count == QUEUE_OVERLAY_IDS - 1) {
        return OVER_LIMIT(error, "%s: the queue takes at most %d overlays", argument,
                          QUEUE_OVERLAY_IDS - 1);
    }
    queue_overlay_t *overlay = &queue->overlays[queue->overlay_count];
    char id[sizeof "0x00000000"];
    size_t length = strcspn(argument, "=");
    snprintf(id, sizeof id, "%.*s", (int)length, argument);
    const char *path = argument;
    if (argument[length] && text_number(id, &overlay->id)) {
        path += length + 1;
        if (overlay->id == 0 || overlay->id >= QUEUE_OVERLAY_IDS) {
            return BAD_ARGUMENT(error, "--overlay %s: ids run from 1 to 15", argument);
        }
    }
    TRY(job_open_ucode(opener, &(rcpsim_ucode_files_t){.code = path}, NULL, 0, &overlay->ucode));
    const rcpsim_ucode_t *ucode = overlay->ucode;
    const rcpsim_ucode_t *engine = queue->overlays[0].ucode;
    uint32_t offset;
    TRY(need_symbol(ucode, "RSPQ_RDRAM_PTR", &offset, error));
    TRY(need_symbol(ucode, "_ovl_data_start", &offset, error));
    if (ucode->info.family != RCPSIM_FAMILY_RSPQ || rcpsim_ucode_text_pc(ucode) != 0) {
        return BAD_FORMAT(error, "%s: it has no queue engine from IMEM 0 to _ovl_text_start", path);
    }
    if (ucode != engine &&
        (offset != queue->overlay_data || ucode->sections[0].size != engine->sections[0].size ||
         memcmp(ucode->text, engine->text, engine->sections[0].size) != 0)) {
        return BAD_FORMAT(error, "%s and %s were built with different versions of the queue engine",
                          engine->path, path);
    }
    queue->overlay_data = offset;
    if (dmem_symbol(ucode, "_RSPQ_OVERLAY_COMMAND_TABLE", &offset)) {
        overlay->command_count = count_commands(ucode, offset, QUEUE_OPCODES - COMMANDS_PER_ID);
        TRY(check_header(ucode, offset - queue->overlay_data, error));
    }
    if (overlay->command_count && queue->overlay_data >= ucode->data_size) {
        return BAD_FORMAT(error, "%s: it has no overlay header at _ovl_data_start", path);
    }
    if (!overlay->id && ucode_find_label(ucode, "RDPQCmd_SyncFull", false)) {
        overlay->id = RDPQ_ID;
    }
    queue->overlay_count++;
    return RCPSIM_OK;
}

static uint32_t id_count(const queue_overlay_t *overlay)
{
    return round_up(overlay->command_count, COMMANDS_PER_ID) / COMMANDS_PER_ID;
}

/* Those that ask for an id come first, and the rest take the lowest that are free. */
static rcpsim_result_t assign_ids(queue_t *queue, rcpsim_error_t *error)
{
    uint32_t used = 1 | UINT32_MAX << QUEUE_OVERLAY_IDS;
    for (int chosen = 1; chosen >= 0; chosen--) {
        for (size_t i = 0; i < queue->overlay_count; i++) {
            queue_overlay_t *overlay = &queue->overlays[i];
            uint32_t span = (1U << id_count(overlay)) - 1;
            if ((overlay->id != 0) != chosen) {
                continue;
            }
            while (!chosen && overlay->id < QUEUE_OVERLAY_IDS && (used & span << overlay->id)) {
                overlay->id++;
            }
            if (used & span << overlay->id) {
                return BAD_ARGUMENT(error, "%s: the overlay ids for its %u commands are not free",
                                    overlay->ucode->path, overlay->command_count);
            }
            used |= span << overlay->id;
        }
    }
    return RCPSIM_OK;
}

static rcpsim_result_t register_overlay(rcpsim_job_t *job, size_t index, rcpsim_error_t *error)
{
    queue_t *queue = job->queue;
    memory_t *memory = job->memory;
    const queue_overlay_t *overlay = &queue->overlays[index];
    const rcpsim_ucode_t *ucode = overlay->ucode;
    uint32_t text = overlay->placement.text + ucode->sections[0].size;
    uint32_t text_size = ucode->text_size - ucode->sections[0].size;
    uint32_t header = overlay->placement.data + queue->overlay_data;
    uint32_t data_size = ucode->data_size - queue->overlay_data;
    uint32_t state = overlay->placement.data + load_be16(ucode->data + queue->overlay_data);
    uint32_t command_base = overlay->id << 5;

    uint32_t table;
    uint32_t second;
    TRY(need_symbol(ucode, "_RSPQ_OVERLAY_COMMAND_TABLE", &table, error));
    read_command_table(queue, ucode, table, overlay->command_count, overlay->id);
    TRY(need_symbol(ucode, "RSPQ_OVERLAY_TABLE", &table, error));
    if (dmem_symbol(ucode, "RSPQ_OVERLAY_DESCRIPTORS", &second)) {
        if (index + 1 >= DESCRIPTORS_MAX) {
            return OVER_LIMIT(error, "%s: this version of the queue takes at most %d overlays",
                              ucode->path, DESCRIPTORS_MAX - 1);
        }
        uint8_t descriptor = (uint8_t)((index + 1) * DESCRIPTOR_BYTES);
        uint32_t at = RCPSIM_DMEM + second + descriptor;
        memory_write32(memory, at, text);
        memory_write32(memory, at + 4, header);
        memory_write32(memory, at + 8, state);
        write16(memory, at + 12, text_size - 1);
        write16(memory, at + 14, data_size - 1);
        write16(memory, header + 4, command_base);
        for (uint32_t i = 0; i < id_count(overlay); i++) {
            memory_write(memory, RCPSIM_DMEM + table + overlay->id + i, &descriptor, 1);
        }
    } else {
        TRY(need_symbol(ucode, "RSPQ_OVERLAY_IDMAP", &second, error));
        memory_write32(memory, header + 4, state);
        memory_write32(memory, header + 8, text);
        write16(memory, header + 12, text_size);
        write16(memory, header + 14, command_base);
        for (uint32_t id = overlay->id; id < overlay->id + id_count(overlay); id++) {
            memory_write32(memory, RCPSIM_DMEM + table + 4 * id,
                           header | (data_size - 1) >> 4 << 24);
            memory_write(memory, RCPSIM_DMEM + second + id, &(uint8_t){(uint8_t)overlay->id}, 1);
        }
    }
    /* rdpq copies each full sync to its own state, for the CPU to read. */
    if (dmem_symbol(ucode, "RDPQ_RDRAM_STATE_ADDR", &second)) {
        memory_write32(memory, overlay->placement.data + second, state);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t load_engine(rcpsim_job_t *job, rcpsim_error_t *error)
{
    queue_t *queue = job->queue;
    const rcpsim_ucode_t *engine = queue->overlays[0].ucode;
    job->info = engine->info;
    job->registers.pc = engine->entry;
    memory_write(job->memory, RCPSIM_IMEM, engine->text, engine->sections[0].size);
    memory_write(job->memory, RCPSIM_DMEM, engine->data, queue->overlay_data);
    TRY(symbols_add_section(job->symbols, engine, 0, RCPSIM_NO_ORIGIN, true, "rspq", error));
    uint32_t offset;
    TRY(need_symbol(engine, "RSPQ_INTERNAL_COMMAND_TABLE", &offset, error));
    uint32_t room = queue->overlay_data > offset ? (queue->overlay_data - offset) / 2 : 0;
    read_command_table(queue, engine, offset,
                       count_commands(engine, offset, MIN(room, COMMANDS_PER_ID)), 0);

    /* The first switch saves the state of an overlay that is not there. */
    uint32_t unused_state;
    TRY(job_allocate(job, HEADER_BYTES, "the queue's state", &unused_state, error));
    uint8_t header[HEADER_BYTES] = {[3] = 7};
    if (dmem_symbol(engine, "RSPQ_OVERLAY_DESCRIPTORS", &offset)) {
        set_variable(job, "RSPQ_OVERLAY_DESCRIPTORS", 2, unused_state);
        set_variable(job, "RSPQ_OVERLAY_DESCRIPTORS", 3, HEADER_BYTES);
        set_variable(job, "RDPQ_SCISSOR_RECT", 0, 0xED000000);
        set_variable(job, "RDPQ_SCISSOR_RECT", 1, 1 << 12);
    } else {
        store_be32(header + 4, unused_state);
        set_variable(job, "RSPQ_OVERLAY_TABLE", 0, unused_state);
    }
    set_variable(job, "RSPQ_PROFILE_CUR_SLOT", 0, UINT32_MAX);
    memory_write(job->memory, RCPSIM_DMEM + queue->overlay_data, header, sizeof header);

    if (dmem_symbol(engine, "RDPQ_DYNAMIC_BUFFERS", &offset)) {
        TRY(job_allocate(job, 2 * RDP_BUFFER_BYTES, "the RDP's buffers", &queue->rdp_buffer,
                         error));
        set_variable(job, "RDPQ_DYNAMIC_BUFFERS", 0, queue->rdp_buffer);
        set_variable(job, "RDPQ_DYNAMIC_BUFFERS", 1, queue->rdp_buffer + RDP_BUFFER_BYTES);
        set_variable(job, "RDPQ_CURRENT", 0, queue->rdp_buffer);
        set_variable(job, "RDPQ_SENTINEL", 0, queue->rdp_buffer + RDP_BUFFER_BYTES);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t place_commands(rcpsim_job_t *job, rcpsim_error_t *error)
{
    queue_t *queue = job->queue;
    TRY(job_allocate(job, 4 * (uint32_t)queue->word_count + 2 * FETCH_BYTES, "the commands",
                     &queue->address, error));
    for (size_t i = 0; i < queue->word_count; i++) {
        memory_write32(job->memory, queue->address + 4 * (uint32_t)i, queue->words[i]);
    }
    for (size_t i = 0; i < queue->batch_count; i++) {
        memory_write32(job->memory, queue->address + queue->batches[i].offset, 0);
    }
    set_variable(job, "RSPQ_RDRAM_PTR", 0, queue->address);
    set_variable(job, "RSPQ_POINTER_STACK", LOW_PRIORITY_SLOT, queue->address);
    return RCPSIM_OK;
}

rcpsim_result_t job_open_queue(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    rcpsim_error_t *error = opener->error;
    queue_t *queue = job->queue = calloc(1, sizeof *queue);
    if (!queue) {
        return NO_MEMORY(error);
    }
    if (opener->ucode_files.code) {
        TRY(open_overlay(opener, opener->ucode_files.code));
    }
    for (size_t i = 0; i < opener->overlay_files.count; i++) {
        TRY(open_overlay(opener, opener->overlay_files.items[i]));
    }
    if (queue->overlay_count == 0) {
        return BAD_ARGUMENT(error, "--queue needs the ELF file of at least one overlay");
    }
    TRY(assign_ids(queue, error));
    TRY(job_apply_loads(opener, LOAD_RDRAM));
    TRY(load_engine(job, error));
    for (size_t i = 0; i < queue->overlay_count; i++) {
        queue_overlay_t *overlay = &queue->overlays[i];
        const rcpsim_ucode_t *ucode = overlay->ucode;
        TRY(job_place_ucode(job, ucode, &overlay->placement, error));
        if (overlay->command_count) {
            TRY(register_overlay(job, i, error));
        }
        if (ucode->section_count > 1) {
            TRY(symbols_add_section(job->symbols, ucode, 1, overlay->placement.text, false,
                                    ucode->name, error));
        }
    }
    TRY(job_attach_symbols(opener));
    TRY(name_commands(queue, error));
    TRY(queue_read_commands(job, opener->input->queue, error));
    TRY(place_commands(job, error));
    snprintf(job->name, sizeof job->name, "queue %s", text_file_name(opener->input->queue));
    TRY(job_apply_loads(opener, LOAD_RSP));
    return job_apply_sets(opener);
}

static bool is_resident(const queue_overlay_t *overlay, const rcpsim_console_t *console)
{
    uint32_t pc = overlay->ucode->sections[0].size;
    return console && rcpsim_console_code_origin(console, pc) == overlay->placement.text + pc;
}

uint32_t queue_home_of(const queue_t *queue, const rcpsim_console_t *console, const char *text,
                       uint32_t address)
{
    char name[LIMIT_NAME_BYTES + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(text, ":+="), text);
    uint32_t offset = address - RCPSIM_DMEM;
    for (size_t i = 0; queue && i < queue->overlay_count; i++) {
        const queue_overlay_t *overlay = &queue->overlays[i];
        if (offset >= queue->overlay_data && offset < overlay->ucode->data_size &&
            names_find(&overlay->ucode->dmem, name, true)) {
            return is_resident(overlay, console) ? address : overlay->placement.data + offset;
        }
    }
    return address;
}

static void poke(const queue_t *queue, rcpsim_console_t *console, rcpsim_register_t index,
                 uint32_t value)
{
    if (queue->recorder) {
        rcpsim_recorder_poke(queue->recorder, index, value);
    } else {
        rcpsim_console_poke(console, index, value);
    }
}

static bool play_cpu(rcpsim_console_t *console, const void *script, uint64_t *position)
{
    const queue_t *queue = script;
    uint32_t status = rcpsim_console_peek(console, RCPSIM_SP_STATUS);
    /* The CPU's interrupt handlers answer these two signals. */
    uint32_t answer = 0;
    for (int signal = SIGNAL_FULL_SYNC; signal <= SIGNAL_SYNCPOINT; signal++) {
        answer |= status & RCPSIM_SP_SIGNAL(signal) ? RCPSIM_SP_CLEAR_SIGNAL(signal) : 0;
    }
    bool asleep = status & RCPSIM_SP_HALTED;
    if (asleep ? *position >= queue->batch_count : answer == 0) {
        return false;
    }
    if (asleep) {
        const queue_batch_t *batch = &queue->batches[(*position)++];
        rcpsim_console_write32(console, queue->address + batch->offset, batch->word);
        if (queue->recorder) {
            rcpsim_recorder_wrote(queue->recorder, queue->address + batch->offset, 4);
        }
        answer |= RCPSIM_SP_SET_SIGNAL(SIGNAL_MORE) | RCPSIM_SP_CLEAR_HALT | RCPSIM_SP_CLEAR_BROKE;
    }
    poke(queue, console, RCPSIM_SP_STATUS, answer | RCPSIM_SP_CLEAR_INTERRUPT);
    return true;
}

void queue_start(const queue_t *queue, rcpsim_console_t *console)
{
    if (queue->rdp_buffer) {
        poke(queue, console, RCPSIM_DPC_START, queue->rdp_buffer);
        poke(queue, console, RCPSIM_DPC_END, queue->rdp_buffer);
    }
    poke(queue, console, RCPSIM_SP_STATUS,
         RCPSIM_SP_SET_SIGNAL(SIGNAL_HIGH_DONE) | RCPSIM_SP_SET_SIGNAL(SIGNAL_LOW_DONE) |
             RCPSIM_SP_SET_SIGNAL(SIGNAL_MORE));
    rcpsim_console_set_cpu(console, play_cpu, queue);
    poke(queue, console, RCPSIM_SP_STATUS, RCPSIM_SP_CLEAR_HALT);
}

void queue_close(queue_t *queue)
{
    if (!queue) {
        return;
    }
    for (size_t i = 0; i < QUEUE_OPCODES; i++) {
        free(queue->commands[i].name);
    }
    free(queue->words);
    free(queue->batches);
    free(queue);
}
