/* What GDB reads from the target in pieces. The only files that it can open are the microcode's
 * ELF files, which are in memory: the host's files are out of its reach. */
#include "gdb/session.h"

#include <elf.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define FIRST_DESCRIPTOR 3u

typedef struct {
    char text[32];
} served_path_t;

static served_path_t path_of(uint32_t index)
{
    served_path_t path;
    snprintf(path.text, sizeof path.text, index ? "/microcode-%u.elf" : "/microcode.elf", index);
    return path;
}

static void send_piece(link_t *link, const char *arguments, const char *bytes, size_t size)
{
    uint64_t range[2];
    if (!bytes || !session_numbers(arguments, range, 2) || range[0] > size) {
        link_add(link, "E01");
        return;
    }
    size_t left = size - range[0],
           count = range[1] < LINK_PACKET_MAX / 2 ? range[1] : LINK_PACKET_MAX / 2;
    link_add(link, count < left ? "m" : "l");
    link_add_binary(link, bytes + range[0], MIN(count, left));
}

void transfer_description(gdb_session_t *session, const char *arguments)
{
    char *xml = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&xml, &size);
    if (stream) {
        registers_describe(stream);
        fclose(stream);
    }
    send_piece(&session->link, arguments, xml, size);
    free(xml);
}

static bool find_first_segment(const code_file_t *file, uint32_t *address)
{
    Elf32_Ehdr header = {0};
    if (file->elf && file->size >= sizeof header) {
        memcpy(&header, file->elf, sizeof header);
    }
    for (uint32_t i = 0; i < be16toh(header.e_phnum); i++) {
        Elf32_Phdr segment;
        uint64_t offset = be32toh(header.e_phoff) + (uint64_t)i * sizeof segment;
        if (offset + sizeof segment > file->size) {
            break;
        }
        memcpy(&segment, file->elf + offset, sizeof segment);
        if (be32toh(segment.p_type) == PT_LOAD) {
            *address = be32toh(segment.p_vaddr);
            return true;
        }
    }
    return false;
}

/* GDB moves every segment as far as the first. */
void transfer_libraries(gdb_session_t *session, const char *arguments)
{
    char *xml = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&xml, &size);
    if (stream) {
        fputs("<library-list>", stream);
        for (uint32_t i = 1; i < session->addresses.file_count; i++) {
            const code_file_t *file = &session->addresses.files[i];
            uint32_t address;
            if (find_first_segment(file, &address)) {
                fprintf(stream, "<library name='%s'><segment address='0x%llx'/></library>",
                        path_of(i).text, (unsigned long long)(int32_t)(address + file->shift));
            }
        }
        fputs("</library-list>", stream);
        fclose(stream);
    }
    send_piece(&session->link, arguments, xml, size);
    free(xml);
}

void transfer_file_name(gdb_session_t *session, const char *arguments)
{
    const char *colon = strchr(arguments, ':');
    served_path_t path = path_of(0);
    send_piece(&session->link, colon ? colon + 1 : "", path.text, strlen(path.text));
}

static const code_file_t *open_file(const gdb_session_t *session, uint64_t descriptor)
{
    const addresses_t *addresses = &session->addresses;
    uint64_t index = descriptor - FIRST_DESCRIPTOR;
    return index < addresses->file_count && addresses->files[index].elf ? &addresses->files[index]
                                                                        : NULL;
}

/* 0 if the path, in hex, is none of ours. */
static uint32_t descriptor_for(const gdb_session_t *session, const char *arguments)
{
    char hex[2 * sizeof(served_path_t)] = "";
    served_path_t path = {""};
    size_t length = strcspn(arguments, ",");
    if (length >= sizeof hex) {
        return 0;
    }
    memcpy(hex, arguments, length);
    bool decoded = hex_decode(hex, path.text, length / 2);
    for (uint32_t i = 0; decoded && i < session->addresses.file_count; i++) {
        if (!strcmp(path.text, path_of(i).text) && session->addresses.files[i].elf) {
            return FIRST_DESCRIPTOR + i;
        }
    }
    return 0;
}

static void read_file(link_t *link, const code_file_t *file, uint64_t count, uint64_t offset)
{
    offset = MIN(offset, file->size);
    count = count < LINK_PACKET_MAX / 2 ? count : LINK_PACKET_MAX / 2;
    count = count < file->size - offset ? count : file->size - offset;
    link_add(link, "F%x;", (uint32_t)count);
    link_add_binary(link, file->elf + offset, count);
}

static void describe_file(link_t *link, const code_file_t *file)
{
    /* The protocol's own struct stat: big-endian, with a 64-bit size at 28. */
    uint8_t status[64] = {[10] = 0x81, [11] = 0x24}; /* a regular file, to read */
    for (uint32_t i = 0; i < 4; i++) {
        status[35 - i] = (uint8_t)(file->size >> 8 * i);
    }
    link_add(link, "F%zx;", sizeof status);
    link_add_binary(link, status, sizeof status);
}

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

void transfer_file(gdb_session_t *session, const char *arguments)
{
    const char *open = after(arguments, "open:"), *read = after(arguments, "pread:"),
               *stat = after(arguments, "fstat:");
    uint64_t fields[3] = {0};
    bool parsed =
        (read && session_numbers(read, fields, 3)) || (stat && session_numbers(stat, fields, 1));
    const code_file_t *file = parsed ? open_file(session, fields[0]) : NULL;
    uint32_t descriptor = open ? descriptor_for(session, open) : 0;
    if (after(arguments, "setfs:") || after(arguments, "close:")) {
        link_add(&session->link, "F0");
    } else if (descriptor) {
        link_add(&session->link, "F%x", descriptor);
    } else if (file && stat) {
        describe_file(&session->link, file);
    } else if (file) {
        read_file(&session->link, file, fields[1], fields[2]);
    } else {
        link_add(&session->link, "F-1,2"); /* no such file */
    }
}
