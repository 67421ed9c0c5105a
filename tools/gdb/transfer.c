/* What GDB reads from the target in pieces. The only file that it can open is the microcode's ELF
 * file, which is in memory: the host's files are out of its reach. */
#include "gdb/session.h"

#include <stdlib.h>
#include <string.h>

#define ELF_PATH "/microcode.elf"
#define ELF_DESCRIPTOR 3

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
    link_add_binary(link, bytes + range[0], count < left ? count : left);
}

void transfer_description(session_t *session, const char *arguments)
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

void transfer_file_name(session_t *session, const char *arguments)
{
    const char *colon = strchr(arguments, ':');
    send_piece(&session->link, colon ? colon + 1 : "", ELF_PATH, strlen(ELF_PATH));
}

static bool names_the_elf(const char *arguments)
{
    char hex[2 * sizeof ELF_PATH] = "", path[sizeof ELF_PATH] = "";
    size_t length = strcspn(arguments, ",");
    if (length >= sizeof hex) {
        return false;
    }
    memcpy(hex, arguments, length);
    return hex_decode(hex, path, strlen(ELF_PATH)) && !strcmp(path, ELF_PATH);
}

static void read_elf(session_t *session, uint64_t count, uint64_t offset)
{
    const addresses_t *addresses = &session->addresses;
    offset = offset < addresses->elf_size ? offset : addresses->elf_size;
    count = count < LINK_PACKET_MAX / 2 ? count : LINK_PACKET_MAX / 2;
    count = count < addresses->elf_size - offset ? count : addresses->elf_size - offset;
    link_add(&session->link, "F%x;", (uint32_t)count);
    link_add_binary(&session->link, addresses->elf + offset, count);
}

static void describe_elf(session_t *session)
{
    /* The protocol's own struct stat: big-endian, with a 64-bit size at 28. */
    uint8_t status[64] = {[10] = 0x81, [11] = 0x24}; /* a regular file, to read */
    for (uint32_t i = 0; i < 4; i++) {
        status[35 - i] = (uint8_t)(session->addresses.elf_size >> 8 * i);
    }
    link_add(&session->link, "F%zx;", sizeof status);
    link_add_binary(&session->link, status, sizeof status);
}

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

void transfer_file(session_t *session, const char *arguments)
{
    const char *open = after(arguments, "open:"), *read = after(arguments, "pread:");
    uint64_t fields[3];
    if (after(arguments, "setfs:") || after(arguments, "close:")) {
        link_add(&session->link, "F0");
    } else if (after(arguments, "fstat:")) {
        describe_elf(session);
    } else if (open && names_the_elf(open)) {
        link_add(&session->link, "F%x", ELF_DESCRIPTOR);
    } else if (read && session_numbers(read, fields, 3) && fields[0] == ELF_DESCRIPTOR) {
        read_elf(session, fields[1], fields[2]);
    } else {
        link_add(&session->link, "F-1,2"); /* no such file */
    }
}
