#include "gdb/link.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INTERRUPT 0x03
#define TRAILER_SIZE 4 /* "#xx" and snprintf's zero */

static void write_all(link_t *link, const char *bytes, size_t size)
{
    while (size && !link->closed) {
        ssize_t written = write(link->out, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            link->closed = true;
        }
    }
}

static bool fill(link_t *link)
{
    while (link->input_next == link->input_end && !link->closed) {
        ssize_t size = read(link->in, link->input, sizeof link->input);
        link->input_next = 0;
        link->input_end = size > 0 ? (size_t)size : 0;
        link->closed = size == 0 || (size < 0 && errno != EINTR);
    }
    return !link->closed;
}

/* -1 once the other end has gone. */
static int next_byte(link_t *link)
{
    return fill(link) ? link->input[link->input_next++] : -1;
}

bool link_receive(link_t *link, char packet[LINK_PACKET_MAX + 1])
{
    for (int byte; (byte = next_byte(link)) >= 0;) {
        if (byte == '-' && link->sent) {
            write_all(link, link->reply, link->reply_size);
        }
        if (byte != '$') {
            continue;
        }
        size_t size = 0;
        uint8_t sum = 0, stated;
        for (; (byte = next_byte(link)) >= 0 && byte != '#'; size++) {
            sum += byte;
            packet[size < LINK_PACKET_MAX ? size : LINK_PACKET_MAX] = (char)byte;
        }
        packet[size <= LINK_PACKET_MAX ? size : 0] = '\0';
        char digits[3] = "";
        digits[0] = (char)next_byte(link);
        digits[1] = (char)next_byte(link);
        bool intact = hex_decode(digits, &stated, 1) && stated == sum;
        if (!link->no_acks) {
            write_all(link, intact ? "+" : "-", 1);
        }
        if (intact) {
            return true;
        }
    }
    return false;
}

bool link_interrupted(link_t *link)
{
    struct pollfd ready = {.fd = link->in, .events = POLLIN};
    while (link->input_next < link->input_end || poll(&ready, 1, 0) > 0) {
        if (!fill(link)) {
            return true;
        }
        if (link->input[link->input_next] == '$') {
            break;
        }
        if (next_byte(link) == INTERRUPT) {
            return true;
        }
    }
    return link->closed;
}

static void begin_reply(link_t *link)
{
    if (link->sent || !link->reply_size) {
        link->reply[0] = '$';
        link->reply_size = 1;
        link->sent = false;
    }
}

static void add_byte(link_t *link, char byte)
{
    begin_reply(link);
    if (link->reply_size < sizeof link->reply - TRAILER_SIZE) {
        link->reply[link->reply_size++] = byte;
    }
}

void link_add(link_t *link, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *next = text; *next; next++) {
        add_byte(link, *next);
    }
}

void link_add_hex(link_t *link, const void *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (const uint8_t *byte = bytes; size--; byte++) {
        add_byte(link, digits[*byte >> 4]);
        add_byte(link, digits[*byte & 15]);
    }
}

void link_add_binary(link_t *link, const void *bytes, size_t size)
{
    for (const char *byte = bytes; size--; byte++) {
        bool special = *byte && strchr("#$}*", *byte);
        if (special) {
            add_byte(link, '}');
        }
        add_byte(link, (char)(special ? *byte ^ 0x20 : *byte));
    }
}

void link_send(link_t *link)
{
    begin_reply(link);
    uint8_t sum = 0;
    for (size_t i = 1; i < link->reply_size; i++) {
        sum += (uint8_t)link->reply[i];
    }
    link->reply_size +=
        (size_t)snprintf(link->reply + link->reply_size, TRAILER_SIZE, "#%02x", sum);
    link->sent = true;
    write_all(link, link->reply, link->reply_size);
}

void link_print(link_t *link, const char *text)
{
    for (size_t size; (size = strnlen(text, 1024)); text += size) {
        add_byte(link, 'O');
        link_add_hex(link, text, size);
        link_send(link);
    }
}

bool hex_decode(const char *hex, void *bytes, size_t size)
{
    if (strlen(hex) != 2 * size || strspn(hex, "0123456789abcdefABCDEF") != 2 * size) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        char pair[] = {hex[2 * i], hex[2 * i + 1], '\0'};
        ((uint8_t *)bytes)[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
    return true;
}
