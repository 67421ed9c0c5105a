/* Packets of GDB's remote protocol, over a pair of file descriptors. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LINK_PACKET_MAX 0x4000

/* Fill in the descriptors, and zero the rest. */
typedef struct {
    int in, out;
    bool no_acks, closed;
    uint8_t input[512];
    size_t input_next, input_end;
    /* The reply being built, or the last one sent. */
    char reply[2 * LINK_PACKET_MAX + 8];
    size_t reply_size;
    bool sent;
} link_t;

/* Waits for a packet, which ends in a zero byte. One that is too long comes back empty. False when
 * the other end has gone. */
bool link_receive(link_t *link, char packet[LINK_PACKET_MAX + 1]);
/* Without waiting: whether GDB has asked to stop, or has gone. */
bool link_interrupted(link_t *link);

/* These add to a reply, which holds LINK_PACKET_MAX bytes before encoding. */
void link_add(link_t *link, const char *format, ...) __attribute__((format(printf, 2, 3)));
void link_add_hex(link_t *link, const void *bytes, size_t size);
void link_add_binary(link_t *link, const void *bytes, size_t size);
void link_send(link_t *link);

/* Shows text on GDB's console, in packets of its own. */
void link_print(link_t *link, const char *text);

/* Decodes exactly `size` bytes; false if `hex` has other than that many pairs of digits. */
bool hex_decode(const char *hex, void *bytes, size_t size);
