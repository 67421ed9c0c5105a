/* A small runtime for programs that run on the console.
 *
 * A program is `int main(void)`, entered with interrupts on. When it returns, the CPU halts. It may
 * use the few parts of the C library that libc/ holds. */
#pragma once

#include "rom/registers.h"

#include <rcpsim/task.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For anything that a chip reads or writes: it then starts a line of the cache. */
#define ROM_ALIGNED __attribute__((aligned(ROM_DATA_LINE)))
/* For a large buffer that need not start as zeros. */
#define ROM_UNSET __attribute__((section(".noinit")))

static inline void *rom_pointer(uint32_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint32_t rom_physical(const volatile void *pointer)
{
    return (uint32_t)pointer & 0x1FFFFFFF;
}

static inline void *rom_uncached(const volatile void *pointer)
{
    return rom_pointer(rom_physical(pointer) | ROM_UNCACHED);
}

/* The compiler moves no access to memory across either. */
static inline uint32_t rom_read(uint32_t address)
{
    uint32_t value = *(volatile uint32_t *)rom_pointer(address);
    __asm__ volatile("" ::: "memory");
    return value;
}

static inline void rom_write(uint32_t address, uint32_t value)
{
    __asm__ volatile("" ::: "memory");
    *(volatile uint32_t *)rom_pointer(address) = value;
}

/* COP0's Count: three ticks for every four RCP cycles. */
static inline uint32_t rom_count(void)
{
    uint32_t count;
    __asm__ volatile("mfc0 %0, $9" : "=r"(count)::"memory");
    return count;
}

/* Spins for ever, with interrupts off. */
_Noreturn void rom_halt(void);

/* Exceptions and interrupts. */

typedef enum {
    ROM_INTERRUPT_SP,
    ROM_INTERRUPT_SI,
    ROM_INTERRUPT_AI,
    ROM_INTERRUPT_VI,
    ROM_INTERRUPT_PI,
    ROM_INTERRUPT_DP,
    ROM_INTERRUPT_TIMER, /* Count has reached Compare */
    ROM_INTERRUPTS,
} rom_interrupt_t;

/* The interrupted program, which goes on with whatever a handler leaves here. */
typedef struct {
    uint64_t gpr[32], hi, lo, fpr[10];
    uint32_t fcsr, pc, cause, bad_address;
} rom_context_t;

/* The handler runs with interrupts off, its own already acknowledged. NULL masks the interrupt.
 * rom_video_start takes VI's, rom_schedule the SP's, and rom_rdp_syncs the DP's. */
void rom_on_interrupt(rom_interrupt_t interrupt, void (*handler)(void));
/* With none, an exception is logged and the CPU halts. */
void rom_on_exception(void (*handler)(rom_context_t *context));
/* Returns what rom_interrupts_restore takes, so that pairs nest. */
uint32_t rom_interrupts_off(void);
void rom_interrupts_restore(uint32_t status);

/* The caches. */

void rom_write_back(const void *bytes, size_t size);
void rom_write_back_all(void);
/* Before a chip writes there. Dirty lines are written back first. */
void rom_invalidate(const void *bytes, size_t size);
/* After the CPU has written instructions. */
void rom_invalidate_code(const void *bytes, size_t size);

/* Prints up to 255 bytes through the IS-Viewer. */
void rom_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Video: 240 lines, not interlaced, by the console's own standard. */

/* Shows `image`, of 16 or 32 bits a pixel. */
void rom_video_start(const void *image, uint32_t width, uint32_t bits);
/* Shows another from the next field on. Safe in a handler. */
void rom_video_show(const void *image);
uint32_t rom_video_fields(void);
/* Until the next field starts. */
void rom_video_wait(void);

/* Controllers. */

enum {
    ROM_BUTTON_C_RIGHT = 0x0001,
    ROM_BUTTON_C_LEFT = 0x0002,
    ROM_BUTTON_C_DOWN = 0x0004,
    ROM_BUTTON_C_UP = 0x0008,
    ROM_BUTTON_R = 0x0010,
    ROM_BUTTON_L = 0x0020,
    ROM_BUTTON_RIGHT = 0x0100,
    ROM_BUTTON_LEFT = 0x0200,
    ROM_BUTTON_DOWN = 0x0400,
    ROM_BUTTON_UP = 0x0800,
    ROM_BUTTON_START = 0x1000,
    ROM_BUTTON_Z = 0x2000,
    ROM_BUTTON_B = 0x4000,
    ROM_BUTTON_A = 0x8000,
};

typedef struct {
    uint16_t buttons;
    int8_t x, y; /* the stick; y is up */
} rom_controller_t;

/* Sends 64 bytes of commands to the PIF, and waits for its answers in their place. */
void rom_joybus(uint8_t block[64]);
/* Port 0 to 3. All zero if nothing is plugged in. */
rom_controller_t rom_controller(uint32_t port);

/* Sound: pairs of 16-bit samples, left then right. The AI holds two buffers at most. */

void rom_audio_start(uint32_t hz);
bool rom_audio_full(void);
/* The samples must be in RDRAM already, and stay until they have been played. */
void rom_audio_queue(const void *samples, size_t size);

/* Tasks. An rcpsim_task_t is an OSTask here. The caller writes back whatever the task reads. */

/* Declares the symbols of a microcode's object. */
#define ROM_UCODE(name) \
    extern uint8_t name##TextStart[], name##TextEnd[], name##DataStart[], name##DataEnd[]
/* Initialisers for a task that runs it. */
#define ROM_TASK_UCODE(name)                                                               \
    .ucode = rom_physical(name##TextStart), .ucode_size = name##TextEnd - name##TextStart, \
    .ucode_data = rom_physical(name##DataStart),                                           \
    .ucode_data_size = name##DataEnd - name##DataStart

/* These do as their namesakes in <rcpsim/task.h>. A task with no ucode_boot gets ours. */
void rom_task_start(const rcpsim_task_t *task);
void rom_task_request_yield(void);
bool rom_task_yielded(rcpsim_task_t *task);
/* Until the RSP halts. */
void rom_task_wait(void);

/* In place of those: runs the task when the RSP is free. A graphics task yields to any other kind,
 * and is resumed. One graphics task and one other may be scheduled at a time. Safe in a handler. */
void rom_schedule(rcpsim_task_t *task);
/* Whether the RSP has yet to finish it. */
bool rom_scheduled(const rcpsim_task_t *task);
/* The handler runs, with interrupts off, when it has. */
void rom_on_task_end(void (*handler)(const rcpsim_task_t *task));

/* The RDP. */

/* Writes the commands back, and starts the RDP on them. */
void rom_rdp_send(const void *commands, size_t size);
/* Full syncs that have finished since the first call. */
uint32_t rom_rdp_syncs(void);
