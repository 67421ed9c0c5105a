/* cpu-exception and cpu-assert. Libraries take some exceptions as part of their work: system calls,
 * a thread's first use of the FPU, and TLB misses in programs that page. */
#include "host/analysis/check/cpu/state.h"

#include <rcpsim/rom.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

/* Time enough for a handler to map a page, or for an assertion's text to be printed. */
#define SETTLING_CYCLES RCPSIM_FRAME_CYCLES
#define NULL_PAGE_END 0x10000u
#define LOG_REACH 0x2000u
#define TEXT_SIZE 240

enum { REGISTER_A0 = 4, REGISTER_SP = 29 };

/* How libdragon and libultra begin an assertion's text. */
static const char *const openings[] = {"ASSERTION FAILED: ", "ASSERTION FAULT: "};

static uint32_t read_word(const check_context_t *context, uint32_t address)
{
    uint8_t bytes[4] = {0};
    rcpsim_console_read_virtual(context->console, address, bytes, sizeof bytes);
    return load_be32(bytes);
}

/* What follows an opening among the log's last `reach` bytes, as one line. False if none does. */
static bool logged_assertion(const check_context_t *context, size_t reach, char text[TEXT_SIZE])
{
    size_t size, used = 0;
    const char *log = rcpsim_console_log(context->console, &size), *found = NULL;
    reach = MIN(reach, size);
    for (size_t i = 0; i < COUNT_OF(openings) && reach && !found; i++) {
        found = memmem(log + size - reach, reach, openings[i], strlen(openings[i]));
        found = found ? found + strlen(openings[i]) : NULL;
    }
    /* It ends at an empty line. */
    for (const char *at = found; at && at < log + size && used < TEXT_SIZE - 3; at++) {
        if (*at != '\n') {
            text[used++] = isprint((uint8_t)*at) ? *at : '?';
        } else if (at + 1 < log + size && at[1] != '\n') {
            used += (size_t)sprintf(text + used, "; ");
        } else {
            break;
        }
    }
    text[used] = '\0';
    return found;
}

static bool string_at(const check_context_t *context, uint32_t address, char text[TEXT_SIZE])
{
    text[rcpsim_console_read_virtual(context->console, address, text, TEXT_SIZE - 1)] = '\0';
    size_t length = 0;
    while (isprint((uint8_t)text[length])) {
        length++;
    }
    return length && !text[length];
}

/* The call to the function that `inside` is in, found by its return address on the stack. */
static uint32_t find_caller(const check_context_t *context, uint32_t inside)
{
    enum { JAL = 3, STACK_REACH = 0x200, FUNCTION_REACH = 0x200 };
    uint32_t stack = (uint32_t)rcpsim_console_cpu_register(context->console, REGISTER_SP);
    for (uint32_t offset = 0; offset < STACK_REACH; offset += 4) {
        uint32_t call = read_word(context, stack + offset) - 8, word = read_word(context, call);
        uint32_t target = (call & 0xF0000000u) | (word << 6 >> 4);
        if (call % 4 == 0 && word >> 26 == JAL && inside - target < FUNCTION_REACH) {
            return call;
        }
    }
    return inside;
}

static void stop(check_context_t *context, check_occurrence_t occurrence, const char *message)
{
    cpu_checks_t *checks = context->state;
    checks->crashes = (cpu_crashes_t){0};
    occurrence.key = occurrence.site->cpu_pc;
    occurrence.final = occurrence.apart = true;
    check_report(context, &occurrence, "%s", message);
    if (rcpsim_checker_has_given_up(context->checker)) {
        rcpsim_console_pause(context->console);
    }
}

static void report_assertion(check_context_t *context, const rcpsim_site_t *site, const char *text)
{
    char message[RCPSIM_FINDING_TEXT_SIZE];
    snprintf(message, sizeof message, "An assertion failed: %s", text);
    stop(context, (check_occurrence_t){.check = CHECK_CPU_ASSERT, .site = site}, message);
}

/* Compilers follow a division with a break or a trap whose code is 7. */
static bool divided_by_zero(const check_context_t *context, const rcpsim_event_t *event)
{
    uint32_t word = read_word(context, event->cpu.pc);
    return (event->cpu.exception == RCPSIM_CPU_BREAK && word >> 16 == 7) ||
           (event->cpu.exception == RCPSIM_CPU_TRAP && (word & 0xFC00FFFF) == (7 << 6 | 0x34));
}

static void report_exception(check_context_t *context, const rcpsim_event_t *event)
{
    rcpsim_site_t site = check_cpu_site(event->cycle, event->cpu.pc);
    rcpsim_site_t call = check_cpu_site(event->cycle, event->cpu.return_address - 8);
    char message[RCPSIM_FINDING_TEXT_SIZE], address[48] = "";
    if (event->cpu.exception <= RCPSIM_CPU_ADDRESS_STORE) {
        snprintf(address, sizeof address, " at 0x%08X%s", event->cpu.address,
                 event->cpu.address < NULL_PAGE_END ? ", through a null pointer" : "");
    }
    snprintf(message, sizeof message, "The CPU takes an exception: %s%s",
             divided_by_zero(context, event) ? "division by zero"
                                             : rcpsim_cpu_exception_name(event->cpu.exception),
             address);
    stop(context,
         (check_occurrence_t){.check = CHECK_CPU_EXCEPTION,
                              .site = &site,
                              .earlier_event = CPU_LATEST_CALL,
                              .earlier = &call},
         message);
}

static bool is_routine(const rcpsim_event_t *event)
{
    return event->cpu.exception == RCPSIM_CPU_SYSCALL ||
           (event->cpu.exception == RCPSIM_CPU_COPROCESSOR_UNUSABLE && event->cpu.coprocessor == 1);
}

void crashes_take_exception(check_context_t *context, const rcpsim_event_t *event)
{
    /* libdragon's: each has a string in a0. */
    enum { SYSCALL_ASSERTION = 1 << 6 | 0xC, SYSCALL_UNCAUGHT = 2 << 6 | 0xC };
    cpu_crashes_t *crashes = &((cpu_checks_t *)context->state)->crashes;
    uint32_t word = read_word(context, event->cpu.pc);
    uint32_t argument = (uint32_t)rcpsim_console_cpu_register(context->console, REGISTER_A0);
    char text[TEXT_SIZE];
    bool told = (word == SYSCALL_ASSERTION || word == SYSCALL_UNCAUGHT) &&
                string_at(context, argument, text);
    if (!told && is_routine(event)) {
        return;
    }
    if (told || crashes->assertion_cycle) {
        if (crashes->assertion_cycle) {
            logged_assertion(context, LOG_REACH, text);
        }
        rcpsim_site_t site =
            check_cpu_site(event->cycle, find_caller(context, event->cpu.return_address - 8));
        report_assertion(context, &site, text);
    } else if ((event->cpu.exception == RCPSIM_CPU_TLB_LOAD ||
                event->cpu.exception == RCPSIM_CPU_TLB_STORE) &&
               event->cpu.address >= NULL_PAGE_END) {
        crashes->missing = true;
        crashes->miss = *event;
    } else if (event->cpu.exception != RCPSIM_CPU_TLB_MODIFIED) {
        report_exception(context, event);
    }
}

void crashes_read_log(check_context_t *context, const rcpsim_event_t *event)
{
    cpu_crashes_t *crashes = &((cpu_checks_t *)context->state)->crashes;
    char text[TEXT_SIZE];
    if (!crashes->assertion_cycle &&
        logged_assertion(context, event->log.size + strlen(openings[0]) - 1, text)) {
        crashes->assertion_cycle = event->cycle;
    }
}

void crashes_settle(check_context_t *context, uint64_t cycle)
{
    cpu_crashes_t *crashes = &((cpu_checks_t *)context->state)->crashes;
    uint8_t byte;
    if (crashes->missing) {
        rcpsim_event_t miss = crashes->miss;
        crashes->missing =
            !rcpsim_console_read_virtual(context->console, miss.cpu.address, &byte, 1);
        if (crashes->missing && cycle - miss.cycle > SETTLING_CYCLES) {
            report_exception(context, &miss);
        }
    }
    if (crashes->assertion_cycle && cycle - crashes->assertion_cycle > SETTLING_CYCLES) {
        char text[TEXT_SIZE];
        logged_assertion(context, LOG_REACH, text);
        report_assertion(context, &(rcpsim_site_t){.cycle = crashes->assertion_cycle}, text);
    }
}
