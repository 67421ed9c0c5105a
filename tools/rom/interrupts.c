#include "rom/rom.h"

#include <string.h>

/* For start.S and exception.S. */
void rom_interrupts_install(void);
void rom_dispatch(rom_context_t *context);
extern const uint32_t rom_vector[2];

enum { CAUSE_CODE = 0x7C, CAUSE_TIMER = 0x8000, VECTOR_SPACING = 0x80, VECTORS = 4 };

static void (*handlers[ROM_INTERRUPTS])(void);
static void (*exception_handler)(rom_context_t *context);

uint32_t rom_interrupts_off(void)
{
    uint32_t status;
    __asm__ volatile("mfc0 %0, $12" : "=r"(status));
    rom_interrupts_restore(status & ~ROM_STATUS_ENABLE);
    return status;
}

void rom_interrupts_restore(uint32_t status)
{
    __asm__ volatile("mtc0 %0, $12; nop; nop" ::"r"(status) : "memory");
}

static void acknowledge(rom_interrupt_t interrupt)
{
    static const struct {
        uint32_t address, value;
    } writes[] = {
        [ROM_INTERRUPT_SP] = {ROM_SP(STATUS), RCPSIM_SP_CLEAR_INTERRUPT},
        [ROM_INTERRUPT_SI] = {ROM_SI_STATUS, 0},
        [ROM_INTERRUPT_AI] = {ROM_AI_STATUS, 0},
        [ROM_INTERRUPT_VI] = {ROM_VI_CURRENT_LINE, 0},
        [ROM_INTERRUPT_PI] = {ROM_PI_STATUS, ROM_PI_CLEAR_INTERRUPT},
        [ROM_INTERRUPT_DP] = {ROM_MI_MODE, 0x800},
    };
    if (interrupt == ROM_INTERRUPT_TIMER) {
        uint32_t compare;
        __asm__ volatile("mfc0 %0, $11; nop; mtc0 %0, $11" : "=r"(compare));
    } else {
        rom_write(writes[interrupt].address, writes[interrupt].value);
    }
}

void rom_on_interrupt(rom_interrupt_t interrupt, void (*handler)(void))
{
    uint32_t status = rom_interrupts_off();
    if (handler != handlers[interrupt]) {
        handlers[interrupt] = handler;
        acknowledge(interrupt);
        if (interrupt != ROM_INTERRUPT_TIMER) {
            rom_write(ROM_MI_MASK, (handler ? 2 : 1) << 2 * interrupt);
        }
    }
    rom_interrupts_restore(status);
}

void rom_on_exception(void (*handler)(rom_context_t *context))
{
    exception_handler = handler;
}

void rom_interrupts_install(void)
{
    for (uint32_t i = 0; i < VECTORS; i++) {
        void *vector = rom_pointer(ROM_CACHED + i * VECTOR_SPACING);
        memcpy(vector, rom_vector, sizeof rom_vector);
        rom_invalidate_code(vector, sizeof rom_vector);
    }
    rom_write(ROM_MI_MASK, 0x555);
    acknowledge(ROM_INTERRUPT_TIMER);
}

static void serve_interrupts(uint32_t cause)
{
    uint32_t raised = rom_read(ROM_MI_INTERRUPT) & rom_read(ROM_MI_MASK);
    raised |= cause & CAUSE_TIMER ? 1 << ROM_INTERRUPT_TIMER : 0;
    for (rom_interrupt_t interrupt = 0; interrupt < ROM_INTERRUPTS; interrupt++) {
        if (raised >> interrupt & 1) {
            acknowledge(interrupt);
            if (handlers[interrupt]) {
                handlers[interrupt]();
            }
        }
    }
}

void rom_dispatch(rom_context_t *context)
{
    uint32_t code = (context->cause & CAUSE_CODE) >> 2;
    if (code == 0) {
        serve_interrupts(context->cause);
    } else if (exception_handler) {
        exception_handler(context);
    } else {
        rom_log("Exception %u at %08x, address %08x\n", code, context->pc, context->bad_address);
        rom_halt();
    }
}
