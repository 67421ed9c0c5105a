/* Runs overlay.s, and lays out memory as libdragon does. LAYOUT picks one of its three forms of
 * overlay header; the last also has its later symbol table and microcode descriptions. */
#include "rom/rom.h"

#include <string.h>

#ifndef LAYOUT
#define LAYOUT 2
#endif

enum { WIDTH = 320, HEIGHT = 240, FILLS = 1200, BUFFER_BYTES = 0x800, FIRST_OPCODE = 0x20 };
/* In overlay.s's data. */
enum {
    BUFFERS = 0x40,
    QUEUE_POINTER = 0x50,
    HANDLERS = 0x70,
    ENGINE_BYTES = 0x76,
    DATA_BYTES = 0x80
};
enum { STATE = 0x40 }; /* from the header */

ROM_UCODE(overlay);
int main(void);

static uint16_t screens[2][HEIGHT][WIDTH] ROM_ALIGNED ROM_UNSET;
static uint8_t buffers[2][BUFFER_BYTES] ROM_ALIGNED;
static uint8_t engine[0x400] ROM_ALIGNED, whole[0x400] ROM_ALIGNED;
static uint64_t queue[FILLS + 8][2] ROM_ALIGNED;
static volatile uint32_t descriptions[2][10];

#if LAYOUT < 2
static const struct {
    uint32_t header[8];
    const char *addresses[2];
    uint32_t entries[2][4];
    char names[12];
} symbols = {{0x53594D54, 2, 32, 2, 40, 2, 72, 12},
             {(const char *)main + 1, (const char *)main + 0x2001},
             {{0, 0, 4 << 16}, {4, 0, 4 << 16}},
             "gamerest"};
#else
/* The codes 00, 01 and 10 end a name and give "a" and "g"; 1100000 and 1100001 give "m" and "e".
 * The names are "ga" and then "game", which is that of main. */
static const struct {
    uint32_t header[19];
    int (*chunk)(void);
    uint32_t chunk_offset, block[2];
    uint8_t stream[8], names[4];
    uint16_t codes[69];
} symbols = {{0x53594D54, 3, 2, 1, 76, 0, 84, 104, 0, 100, 92, 0, 2, 0, 1, 0, 0, 0, 8},
             main,
             .stream = {0, 0x50, 2, 0x57, 1, 0xF9, 0x0F, 0x18},
             .names = {0xC8, 0x5C, 0x18, 0x40},
             .codes = {7 << 8, [1 ... 16] = 2, [17 ... 32] = 'a' << 8 | 2,
                       [33 ... 48] = 'g' << 8 | 2, [65] = 0x60, 0, 2, 'm' << 8 | 'e'}};
#endif

/* Gives the place for its data. */
static uint8_t *place(uint8_t *text, size_t size, const char *name, volatile uint32_t *description)
{
    uint8_t *data = text + size;
    uint8_t *end = data + DATA_BYTES;
    memcpy(text, overlayTextStart, size);
    memcpy(data, overlayDataStart, DATA_BYTES);
    const void *pointers[] = {text, data, data, end, LAYOUT < 2 ? (const void *)name : end,
                              end,  name};
    for (size_t i = 0; i < (LAYOUT < 2 ? 5 : 7); i++) {
        description[i] = (uint32_t)pointers[i];
    }
    return data;
}

static void load(uint32_t address, const void *bytes, size_t size)
{
    rom_write(ROM_SP(MEM_ADDR), address);
    rom_write(ROM_SP(DRAM_ADDR), rom_physical(bytes));
    rom_write(ROM_SP(RD_LEN), size - 1);
    while (rom_read(ROM_SP(DMA_BUSY))) {
    }
}

static void set_up(void)
{
    static const uint8_t text_at[] = {0, 8, 12}, base_at[] = {4, 14, 8}, table_at[] = {8, 16, 28};
    size_t size = overlayTextEnd - overlayTextStart;
    size_t engine_size = *(uint16_t *)(overlayDataStart + ENGINE_BYTES);
    uint32_t *data = (uint32_t *)place(engine, engine_size, "rsp_queue", descriptions[0]);
    uint8_t *header = place(whole, size, "rsp_paint", descriptions[1]) + DATA_BYTES;
    data[4] = LAYOUT == 0 ? rom_physical(whole + engine_size) : 0;
    data[5] = rom_physical(header);
    *(LAYOUT == 0 ? &data[6] : (uint32_t *)(header + 4)) = rom_physical(header + STATE);
    *(uint32_t *)(header + text_at[LAYOUT]) = rom_physical(whole + engine_size);
    *(uint32_t *)header = (DATA_BYTES + STATE) << 16 | 15;
    *(uint16_t *)(header + base_at[LAYOUT]) = 2 * FIRST_OPCODE;
    memcpy(header + table_at[LAYOUT], overlayDataStart + HANDLERS, 6);
    data[BUFFERS / 4] = rom_physical(buffers[0]);
    data[BUFFERS / 4 + 1] = rom_physical(buffers[1]);
    data[QUEUE_POINTER / 4] = rom_physical(queue);
    data[QUEUE_POINTER / 4 + 1] = rom_physical(whole + engine_size);
    rom_write_back_all();
    load(0, data, DATA_BYTES);
    load(0x1000, engine, engine_size);
}

static void fill_queue(const void *screen)
{
    const uint64_t first[] = {0xED000000005003C0, 0xEF30000000000000,
                              0xFF10013F00000000 | rom_physical(screen)};
    for (size_t i = 0; i <= FILLS; i++) {
        queue[i][0] = (uint64_t)FIRST_OPCODE << 56;
        queue[i][1] = i < 3 ? first[i] : i < FILLS ? 0xF64FC00400000000 : 0xE900000000000000;
    }
    queue[FILLS + 1][0] = (uint64_t)(FIRST_OPCODE + 1) << 56 | 100ULL << 32;
    rom_write_back_all();
}

int main(void)
{
    __asm__ volatile("" ::"r"(&symbols));
    set_up();
    rom_video_start(screens[1], WIDTH, 16);
    rom_video_wait();
    rom_video_show(screens[0]);
    rom_video_wait();
    for (uint32_t frame = 1;; frame++) {
        fill_queue(screens[frame & 1]);
        uint32_t syncs = rom_rdp_syncs();
        rom_write(ROM_SP_PC, 0);
        rom_write(ROM_SP(STATUS), RCPSIM_SP_CLEAR_HALT | RCPSIM_SP_CLEAR_BROKE);
        while (rom_rdp_syncs() == syncs) {
        }
        rom_task_wait();
        rom_video_show(screens[frame & 1]);
        rom_video_wait();
    }
}
