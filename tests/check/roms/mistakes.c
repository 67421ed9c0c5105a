/* Makes one mistake, or does the same work soundly. The tests write their choice into the ROM. */
#include "rom/rom.h"

#include <rcpsim/util/array.h>

#include <string.h>

ROM_UCODE(gspS2DEX_fifo);

enum { WIDTH = 64, HEIGHT = 64, FILLS = 40, LIST_WORDS = 2 * FILLS + 64 };

/* After the colon, '!' or '+' and the name of a case. */
static char choice[32] = "choice:";
static bool faulty;

static uint16_t image[HEIGHT][WIDTH] __attribute__((aligned(64)));
static uint16_t texture[16] ROM_ALIGNED;
static uint32_t list[LIST_WORDS] ROM_ALIGNED;
static uint8_t fifo[0x1000] ROM_ALIGNED;
static struct {
    uint32_t matrix[6];
    uint32_t neighbour[2]; /* in the matrix's second line */
} data ROM_ALIGNED;
/* Off the screen. */
static const uint32_t sprite[6] ROM_ALIGNED = {0x70000400, 0x00200000, 0x70000400, 0x00200000};
static volatile uint32_t received[4] ROM_ALIGNED;
static uint32_t *next = list;

static void add(uint32_t w0, uint32_t w1)
{
    *next++ = w0;
    *next++ = w1;
}

/* Fills that keep the RDP busy, and then a load. They suit the RDP and S2DEX alike. */
static void add_drawing(void)
{
    add(0xFF100000 | (WIDTH - 1), rom_physical(image));
    add(0xED000000, WIDTH << 14 | HEIGHT << 2);
    add(0xEF300000, 0);
    add(0xF7000000, 0x12341234);
    for (int i = 0; i < FILLS; i++) {
        add(0xF6000000 | (WIDTH - 1) << 14 | (HEIGHT - 1) << 2, 0);
    }
    add(0xFD10000F, rom_physical(texture));
    add(0xF5100800, 0);
    add(0xF4000000, 15 << 14);
}

static void send_drawing(void)
{
    add(0xE9000000, 0);
    rom_rdp_send(list, 4 * (next - list));
}

static void build_task(void)
{
    add_drawing();
    add(0x05170000, rom_physical(&data));
    add(0xB2000000, rom_physical(sprite));
    add(0xE9000000, 0);
    add(0xB8000000, 0);
}

static void start_task(void)
{
    rom_task_start(&(rcpsim_task_t){.type = RCPSIM_TASK_GRAPHICS,
                                    ROM_TASK_UCODE(gspS2DEX_fifo),
                                    .output_buff = rom_physical(fifo),
                                    .output_buff_size = rom_physical(fifo) + sizeof fifo,
                                    .data_ptr = rom_physical(list)});
}

static void wait_for_drawing(void)
{
    while (!rom_rdp_syncs()) {
    }
}

static void dirty_list(void)
{
    add(0xB8000000, 0);
    next = list;
    rom_write_back_all();
    build_task();
    if (!faulty) {
        rom_write_back(list, sizeof list);
    }
    start_task();
    rom_task_wait();
}

static void dirty_matrix(void)
{
    build_task();
    rom_write_back_all();
    *(faulty ? &data.matrix[4] : &data.neighbour[0]) = 0x10000;
    start_task();
    rom_task_wait();
}

static void dirty_texture(void)
{
    add_drawing();
    texture[5] = 1;
    rom_write_back(texture, faulty ? 0 : sizeof texture);
    send_drawing();
    wait_for_drawing();
}

static void late_texture(void)
{
    add_drawing();
    texture[5] = 1;
    rom_write_back(texture, faulty ? 0 : sizeof texture);
    send_drawing();
    rom_write_back(texture, sizeof texture);
    wait_for_drawing();
}

static void dirty_sound(void)
{
    texture[5] = 1;
    rom_write_back(texture, faulty ? 0 : sizeof texture);
    rom_audio_start(32000);
    rom_audio_queue(texture, sizeof texture);
    for (uint32_t start = rom_count(); rom_count() - start < 100000;) {
    }
}

static void rewritten_list(void)
{
    build_task();
    rom_write_back_all();
    start_task();
    if (!faulty) {
        rom_task_wait();
    }
    *(volatile uint32_t *)rom_uncached(&list[2 * (4 + FILLS - 1) + 1]) = 1 << 14;
    wait_for_drawing();
}

static void rewritten_matrix(void)
{
    build_task();
    rom_write_back_all();
    start_task();
    *(volatile uint32_t *)rom_uncached(faulty ? &data.matrix[4] : &data.neighbour[0]) = 0x10000;
    wait_for_drawing();
}

/* The task has ended, but the RDP has not. */
static void rewritten_texture(void)
{
    build_task();
    rom_write_back_all();
    start_task();
    rom_task_wait();
    if (!faulty) {
        wait_for_drawing();
    }
    texture[5] = 1;
    rom_write_back(texture, sizeof texture);
    wait_for_drawing();
}

static void frozen_task(void)
{
    rom_write(ROM_DPC(STATUS), faulty ? RCPSIM_DPC_SET_FREEZE : 0);
    build_task();
    next -= 2;
    add(0x06010000, rom_physical(faulty ? list : next + 2));
    add(0xB8000000, 0);
    rom_write_back_all();
    start_task();
    wait_for_drawing();
}

static void receive(uint32_t size)
{
    rom_write(ROM_PI_DRAM_ADDR, rom_physical(received));
    rom_write(ROM_PI_CART_ADDR, ROM_CARTRIDGE & 0x1FFFFFFF);
    rom_write(ROM_PI_WR_LEN, size - 1);
    while (rom_read(ROM_PI_STATUS) & ROM_PI_BUSY) {
    }
}

static void stale_cartridge(void)
{
    (void)received[0];
    rom_invalidate((const void *)received, faulty ? 0 : sizeof received);
    receive(sizeof received);
    rom_log("%lx\n", (unsigned long)received[0]);
}

static void stale_pixels(void)
{
    volatile uint16_t *pixel = &image[3][3];
    add_drawing();
    rom_write_back_all();
    (void)*pixel;
    send_drawing();
    wait_for_drawing();
    rom_invalidate(image, faulty ? 0 : sizeof image);
    rom_log("%x\n", *pixel);
}

/* The cartridge's first byte is 0x80. */
static void stale_bits(void)
{
    (void)received[0];
    receive(sizeof received);
    uint32_t byte;
    if (faulty) {
        __asm__ volatile("lbu %0, %1; andi %0, %0, 0xF0" : "=r"(byte) : "m"(received[0]));
    } else {
        __asm__ volatile("lbu %0, %1; andi %0, %0, 0x70" : "=r"(byte) : "m"(received[0]));
    }
}

static void shared_line(void)
{
    (void)received[0];
    rom_invalidate((const void *)received, faulty ? 0 : sizeof received);
    receive(8);
    received[3] = 1;
    rom_write_back_all();
}

static __attribute__((noinline)) void store_at(uint32_t address)
{
    rom_write(address, 1);
}

static void null_pointer(void)
{
    store_at(faulty ? 8 : (uint32_t)&received[0]);
}

static void map_page(rom_context_t *context)
{
    enum { WRITABLE_UNCACHED = 2 << 3 | 7 };
    __asm__ volatile(
        "mtc0 %0, $10; mtc0 %1, $2; mtc0 %1, $3; mtc0 $0, $5; mtc0 $0, $0; nop; tlbwi" ::"r"(
            context->bad_address & ~0x1FFFu),
        "r"(0x300 << 6 | WRITABLE_UNCACHED));
}

static void unmapped(void)
{
    rom_on_exception(faulty ? NULL : map_page);
    store_at(0x400000);
}

static void division(void)
{
    __asm__ volatile("teq %0, $0, 7" ::"r"(!faulty));
}

static void logged_assertion(void)
{
    rom_log("%s: x < 3\nfile \"game.c\", line 12\n\n", faulty ? "ASSERTION FAILED" : "All is well");
}

static void skip(rom_context_t *context)
{
    context->pc += 4;
}

static __attribute__((noinline)) void inspect(const char *expression)
{
    register const char *argument __asm__("a0") = expression;
    __asm__ volatile("syscall 1" ::"r"(argument) : "memory");
}

static __attribute__((noinline)) void assertion_failed(const char *expression)
{
    inspect(expression);
    received[0] = 0;
}

static void trapped_assertion(void)
{
    rom_on_exception(skip);
    assertion_failed(faulty ? "lives > 0" : NULL);
    received[0] = 1;
}

int main(void)
{
#define CASE(name)  \
    {               \
#name, name \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        CASE(dirty_list),       CASE(dirty_matrix),      CASE(dirty_texture),
        CASE(late_texture),     CASE(dirty_sound),       CASE(rewritten_list),
        CASE(rewritten_matrix), CASE(rewritten_texture), CASE(stale_cartridge),
        CASE(stale_pixels),     CASE(stale_bits),        CASE(shared_line),
        CASE(null_pointer),     CASE(unmapped),          CASE(division),
        CASE(frozen_task),      CASE(logged_assertion),  CASE(trapped_assertion),
    };
    const char *chosen = choice + sizeof "choice:" - 1;
    __asm__ volatile("" : "+m"(choice));
    faulty = chosen[0] == '!';
    rom_rdp_syncs();
    rom_write_back_all();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (!memcmp(chosen + 1, cases[i].name, strlen(cases[i].name) + 1)) {
            cases[i].run();
            rom_log("finished\n");
        }
    }
    return 0;
}
