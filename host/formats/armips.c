/* The symbol files and listings that armips writes.
 *
 * Overlays share addresses, and only the listing says which label is whose: it gives the statements
 * in order, and each .headersize in it starts another overlay. */
#include "host/formats/text.h"
#include "host/formats/ucode.h"

#include <rcpsim/util/bytes.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum { ADDRESS_DIGITS = 8, IMEM_BIT = 0x1000, SP_ADDRESS_MASK = 0x1FFF };

/* A few labels past the code's end may just name places in IMEM. */
enum { MOST_STRAY_LABELS = 3 };

#define NO_ADDRESS 0xFFFFFFFFu

/* Splits a line that starts with an address. Returns the rest, or NULL. */
static char *after_address(char *line, uint32_t *address)
{
    if (strspn(line, "0123456789abcdefABCDEF") != ADDRESS_DIGITS ||
        !isblank((uint8_t)line[ADDRESS_DIGITS])) {
        return NULL;
    }
    *address = (uint32_t)strtoul(line, NULL, 16);
    return text_trim(line + ADDRESS_DIGITS);
}

static bool starts_with(const file_t *file, const char *text)
{
    size_t skip = 0;
    while (skip < file->size && file->bytes[skip] &&
           strchr("\xEF\xBB\xBF \t\r\n", file->bytes[skip])) {
        skip++;
    }
    return file->size - skip >= strlen(text) && memcmp(file->bytes + skip, text, strlen(text)) == 0;
}

bool armips_recognise_symbols(const file_t *file)
{
    return starts_with(file, "00000000 0");
}

bool armips_recognise_listing(const file_t *file)
{
    return starts_with(file, "; ") && memmem(file->bytes, file->size, " line ", strlen(" line "));
}

/* Fills `symbols` with the file's labels, by their addresses in DMEM and IMEM. */
static rcpsim_result_t parse_symbols(const text_t *text, const char *path, names_t *symbols,
                                     rcpsim_error_t *error)
{
    bool empty = true;
    for (uint32_t i = 0; i < text->count; i++) {
        char *line = text_trim(text->lines[i]);
        if (!*line || *line == ';') {
            continue;
        }
        uint32_t address;
        char *name = after_address(line, &address);
        if (!name) {
            return BAD_FORMAT(error,
                              "%s:%u: not an armips symbol: expected 8 hex digits and a name", path,
                              i + 1);
        }
        empty = false;
        bool marks_data = name[0] == '.' && strchr(name, ':');
        if (marks_data || strcmp(name, "0") == 0) {
            continue;
        }
        char *comma = strchr(name, ',');
        uint32_t size = comma ? (uint32_t)strtoul(comma + 1, NULL, 16) : 0;
        if (comma) {
            *comma = 0;
        }
        /* Builds may also use the addresses at which the CPU sees DMEM and IMEM. */
        uint32_t offset = physical_address(address) & ~RCPSIM_DMEM;
        if (offset <= SP_ADDRESS_MASK) {
            TRY(names_add(symbols, name, offset, size, size != 0, path, error));
        }
    }
    names_sort(symbols);
    return empty ? BAD_FORMAT(error, "%s: the file is empty", path) : RCPSIM_OK;
}

static bool names_an_overlay_edge(const name_t *symbol, const char *edge)
{
    return (strcasestr(symbol->name, "ovl") || strcasestr(symbol->name, "overlay")) &&
           text_ends_with(symbol->name, edge);
}

/* Without a listing, only pairs such as ovl2_start and ovl2_end tell where addresses are shared. */
static void find_shared_addresses(const names_t *symbols, bool shared[RCPSIM_SP_MEMORY_SIZE])
{
    int overlays = 0;
    for (size_t i = 0; i < symbols->count && overlays < LIMIT_OVERLAYS; i++) {
        const name_t *start = &symbols->items[i];
        if (start->value < IMEM_BIT || !names_an_overlay_edge(start, "start")) {
            continue;
        }
        overlays++;
        char name[LIMIT_NAME_BYTES + 1];
        snprintf(name, sizeof name, "%.*send", (int)(strlen(start->name) - strlen("start")),
                 start->name);
        const name_t *end = names_find(symbols, name, true);
        for (uint32_t at = start->value; end && at < end->value; at++) {
            shared[at - IMEM_BIT] = true;
        }
    }
}

static rcpsim_result_t use_symbols_alone(rcpsim_ucode_t *ucode, const names_t *symbols,
                                         const char *path, rcpsim_error_t *error)
{
    bool shared[RCPSIM_SP_MEMORY_SIZE] = {0};
    find_shared_addresses(symbols, shared);
    /* Only a program with no boot code before it has labels there that are not an overlay's. */
    const name_t *early = names_before(symbols, IMEM_BIT + UCODE_TASK_PC - 1);
    bool bare = early && early->value >= IMEM_BIT && !shared[0] &&
                ucode->text_size <= RCPSIM_SP_MEMORY_SIZE;
    uint32_t pc = bare ? 0 : UCODE_TASK_PC;
    ucode_section_t *main_text = &ucode->sections[0];
    main_text->address = IMEM_BIT + pc;
    main_text->size = MIN(ucode->text_size, RCPSIM_SP_MEMORY_SIZE - pc);
    ucode->entry = pc;
    size_t strays = 0;
    for (size_t i = 0; i < symbols->count; i++) {
        const name_t *symbol = &symbols->items[i];
        uint32_t offset = symbol->value - IMEM_BIT - pc;
        if (symbol->value < IMEM_BIT) {
            TRY(names_add(&ucode->dmem, symbol->name, symbol->value, 0, false, path, error));
        } else if (offset < main_text->size && !shared[pc + offset]) {
            TRY(names_add(&ucode->labels, symbol->name, offset, symbol->size, symbol->function,
                          path, error));
        } else if (symbol->value > IMEM_BIT + pc + ucode->text_size) {
            strays += !shared[symbol->value - IMEM_BIT];
        }
    }
    if (strays > MOST_STRAY_LABELS) {
        return BAD_FORMAT(error,
                          "%s: the code ends before %zu of the labels in %s: it is truncated, or "
                          "from another build, or has overlays and needs its listing",
                          ucode->path, strays, path);
    }
    for (uint32_t offset = 0; offset < main_text->size; offset += 4) {
        if (shared[pc + offset] && (offset == 0 || !shared[pc + offset - 4])) {
            char name[sizeof "(overlay area 0xfff)"];
            snprintf(name, sizeof name, "(overlay area 0x%03x)", (pc + offset) & UCODE_PC_MASK);
            TRY(names_add(&ucode->labels, name, offset, 0, true, path, error));
        }
    }
    return RCPSIM_OK;
}

typedef struct {
    rcpsim_ucode_t *ucode;
    const names_t *symbols;
    const char *path;
    bool in_code, code_seen;
    uint32_t header_size; /* an address less this is an offset in the file */
    bool section_open;
    ucode_section_t section;
    char section_name[LIMIT_NAME_BYTES + 1];
} armips_listing_t;

static rcpsim_result_t from_another_build(const armips_listing_t *listing, rcpsim_error_t *error)
{
    const char *code = listing->ucode->is_in_memory ? "the code in memory" : listing->ucode->path;
    return BAD_FORMAT(error, "%s: the listing is truncated, or not from the same build as %s",
                      listing->path, code);
}

static rcpsim_result_t close_section(armips_listing_t *listing, uint32_t address,
                                     rcpsim_error_t *error)
{
    rcpsim_ucode_t *ucode = listing->ucode;
    ucode_section_t section = listing->section;
    uint32_t end = MIN(address - listing->header_size, ucode->text_size);
    bool was_open = listing->section_open;
    listing->section_open = false;
    if (!was_open || end <= section.offset) {
        return RCPSIM_OK;
    }
    if (ucode->section_count == 0 && section.offset != 0) {
        return from_another_build(listing, error);
    }
    section.size =
        MIN(end - section.offset, RCPSIM_SP_MEMORY_SIZE - (section.address & UCODE_PC_MASK));
    char *name = listing->section_name;
    if (!*name) {
        snprintf(name, sizeof listing->section_name, "overlay%u", ucode->section_count);
    } else if (text_ends_with(name, "_start")) {
        name[strlen(name) - strlen("_start")] = 0;
    }
    return ucode_add_section(ucode, ucode->section_count ? name : NULL, section, error);
}

/* The listing has names in lower case, and the symbol file may have them as they were written. */
static const name_t *as_written(const names_t *symbols, const char *name, uint32_t address)
{
    const name_t *symbol = names_before(symbols, address);
    for (int tried = 0; symbol && symbol->value == address && tried < LIMIT_OVERLAYS; tried++) {
        if (strcasecmp(symbol->name, name) == 0) {
            return symbol;
        }
        symbol = symbol == symbols->items ? NULL : symbol - 1;
    }
    return NULL;
}

static rcpsim_result_t read_label(armips_listing_t *listing, const char *name, uint32_t address,
                                  rcpsim_error_t *error)
{
    rcpsim_ucode_t *ucode = listing->ucode;
    uint32_t sp_address = physical_address(address) & ~RCPSIM_DMEM;
    const name_t *symbol = as_written(listing->symbols, name, sp_address);
    name = symbol ? symbol->name : name;
    if (sp_address < IMEM_BIT) {
        return names_add(&ucode->dmem, name, sp_address, 0, false, listing->path, error);
    }
    uint32_t offset = address - listing->header_size;
    if (!listing->in_code || offset >= ucode->text_size) {
        return RCPSIM_OK;
    }
    if (!listing->section_name[0] && offset == listing->section.offset) {
        snprintf(listing->section_name, sizeof listing->section_name, "%s", name);
    }
    uint32_t size = symbol ? symbol->size : 0;
    return names_add(&ucode->labels, name, offset, size, size != 0, listing->path, error);
}

/* Cuts "; FILE line N" off a statement. */
static bool cut_source(char *statement, const char **file, uint32_t *line)
{
    char *number = strrchr(statement, ' ');
    char *quote = strrchr(statement, '"');
    char *comment = strstr(quote ? quote : statement, "; ");
    if (!comment || number - comment < (ptrdiff_t)strlen(";  line") ||
        strncasecmp(number - strlen(" line"), " line", strlen(" line")) != 0 ||
        !text_number(number + 1, line)) {
        return false;
    }
    *(number - strlen(" line")) = 0;
    *comment = 0;
    *file = comment + strlen("; ");
    return true;
}

static bool is_directive(const char *statement, const char *name)
{
    return strncasecmp(statement, name, strlen(name)) == 0;
}

/* A stale listing would give wrong lines. Once code has moved, its jumps no longer line up. Zeros
 * prove nothing, since a capture leaves out what was never read. */
static bool jump_is_missing(const char *statement, uint32_t word)
{
    enum { OPCODE_JAL = 3, OPCODE_J = 2, OPCODE_SHIFT = 26 };
    uint32_t opcode = is_directive(statement, "jal ") ? OPCODE_JAL
                      : is_directive(statement, "j ") ? OPCODE_J
                                                      : 0;
    return opcode && word && word >> OPCODE_SHIFT != opcode;
}

static rcpsim_result_t read_statement(armips_listing_t *listing, char *statement, uint32_t address,
                                      rcpsim_error_t *error)
{
    const char *file = NULL;
    uint32_t line = 0;
    bool has_source = cut_source(statement, &file, &line);
    statement = text_trim(statement);

    if (is_directive(statement, ".create") || is_directive(statement, ".open")) {
        const char *base = strrchr(statement, ',');
        listing->header_size = base ? (uint32_t)strtoull(base + 1, NULL, 16) : 0;
        listing->in_code = (listing->header_size & IMEM_BIT) && !listing->code_seen;
        listing->code_seen |= listing->in_code;
        return RCPSIM_OK;
    }
    if (is_directive(statement, ".headersize") || is_directive(statement, ".close")) {
        TRY(close_section(listing, address, error));
        if (is_directive(statement, ".close")) {
            listing->in_code = false;
        } else {
            listing->header_size = (uint32_t)strtoull(statement + strlen(".headersize"), NULL, 16);
        }
        return RCPSIM_OK;
    }
    uint32_t offset = address - listing->header_size;
    if (listing->in_code && !listing->section_open && (address & IMEM_BIT)) {
        listing->section_open = true;
        listing->section = (ucode_section_t){.offset = offset, .address = address};
        listing->section_name[0] = 0;
    }
    if (text_ends_with(statement, ":")) {
        statement[strlen(statement) - 1] = 0;
        return address == NO_ADDRESS ? RCPSIM_OK : read_label(listing, statement, address, error);
    }
    if (!listing->in_code || statement[0] == '.') {
        return RCPSIM_OK;
    }
    if (offset >= listing->ucode->text_size ||
        jump_is_missing(statement, load_be32(listing->ucode->text + (offset & ~3U)))) {
        return from_another_build(listing, error);
    }
    if (has_source && !ucode_set_line(listing->ucode, offset, offset + 4, file, NULL, line)) {
        return OVER_LIMIT(error, "%s: more than %d source files", listing->path,
                          LIMIT_SOURCE_FILES);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t parse_listing(const text_t *text, armips_listing_t *listing,
                                     rcpsim_error_t *error)
{
    rcpsim_ucode_t *ucode = listing->ucode;
    ucode->section_count = 0;
    for (uint32_t i = 0; i < text->count; i++) {
        uint32_t address;
        char *statement = after_address(text_trim(text->lines[i]), &address);
        if (statement) {
            TRY(read_statement(listing, statement, address, error));
        }
    }
    if (!listing->code_seen) {
        return BAD_FORMAT(error, "%s: not an armips listing of RSP code (made with -temp)",
                          listing->path);
    }
    if (listing->in_code || ucode->section_count == 0) {
        return from_another_build(listing, error);
    }
    ucode->entry = rcpsim_ucode_text_pc(ucode);
    return RCPSIM_OK;
}

rcpsim_result_t ucode_read_armips(rcpsim_ucode_t *ucode, file_set_t *files, const char *symbols,
                                  const char *listing, rcpsim_error_t *error)
{
    if (ucode->section_count != 1) {
        return BAD_ARGUMENT(error, "%s has overlays of its own, and takes no armips files",
                            ucode->path);
    }
    names_t names = {0};
    text_t text = {0};
    rcpsim_result_t result = RCPSIM_OK;
    if (symbols) {
        result = text_read(&text, files, symbols, error);
        if (result == RCPSIM_OK) {
            result = parse_symbols(&text, symbols, &names, error);
        }
        text_free(&text);
    }
    if (result == RCPSIM_OK) {
        result = listing ? text_read(&text, files, listing, error)
                         : use_symbols_alone(ucode, &names, symbols, error);
    }
    if (result == RCPSIM_OK && listing) {
        armips_listing_t state = {.ucode = ucode, .symbols = &names, .path = listing};
        result = parse_listing(&text, &state, error);
    }
    text_free(&text);
    names_free(&names);
    return result;
}
