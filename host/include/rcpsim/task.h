/* Tasks, started, yielded and resumed as the console's OS does it. */
#pragma once

#include <rcpsim/console.h>

#define RCPSIM_TASK_SIZE 64u
#define RCPSIM_TASK_IN_DMEM (RCPSIM_DMEM + 0xFC0u)
#define RCPSIM_YIELD_BUFFER_SIZE 0xC00u

/* The words that the assert macro of rsp.inc leaves in DMEM, before it raises signal 7. */
#define RCPSIM_ASSERT_PC (RCPSIM_DMEM + 0xFA8u)   /* IMEM offset of the check that failed */
#define RCPSIM_ASSERT_CODE (RCPSIM_DMEM + 0xFACu) /* RCPSIM_ASSERT_MARK << 16 | code */
#define RCPSIM_ASSERT_MARK 0x4153u

enum { RCPSIM_TASK_GRAPHICS = 1, RCPSIM_TASK_AUDIO = 2 };
enum {
    RCPSIM_TASK_YIELDED = 1,
    RCPSIM_TASK_DP_WAIT = 2,
    RCPSIM_TASK_LOADABLE = 4,
    RCPSIM_TASK_SP_ONLY = 8,
};

/* An OSTask in host byte order. Its pointers are RDRAM addresses, physical or KSEG0/1. */
typedef struct {
    uint32_t type, flags;
    uint32_t ucode_boot, ucode_boot_size;
    uint32_t ucode, ucode_size;
    uint32_t ucode_data, ucode_data_size;
    uint32_t dram_stack, dram_stack_size;
    uint32_t output_buff;
    uint32_t output_buff_size; /* for FIFO microcode, the address of the FIFO's end */
    uint32_t data_ptr;
    uint32_t data_size; /* for debug microcode, the address of the log */
    uint32_t yield_data_ptr, yield_data_size;
} rcpsim_task_t;

/* Convert from and to the 64 big-endian bytes at `address`. They fail outside memory. */
RCPSIM_API rcpsim_result_t rcpsim_task_read(const rcpsim_console_t *console, uint32_t address,
                                            rcpsim_task_t *task, rcpsim_error_t *error);
RCPSIM_API rcpsim_result_t rcpsim_task_write(rcpsim_console_t *console, uint32_t address,
                                             const rcpsim_task_t *task, rcpsim_error_t *error);

/* Copies the task and its boot code to the RSP and lets it go: rcpsim_console_run does the rest. A
 * task marked YIELDED resumes from its yield buffer. Fails if the RSP is running, or the boot code
 * is empty or outside RDRAM. */
RCPSIM_API rcpsim_result_t rcpsim_task_start(rcpsim_console_t *console, const rcpsim_task_t *task,
                                             rcpsim_error_t *error);

/* Asks the running task to yield, by raising signal 0. */
RCPSIM_API void rcpsim_task_request_yield(rcpsim_console_t *console);

/* After the RSP has halted: whether the task yielded rather than finished. If so, `task` is marked
 * so that rcpsim_task_start takes it up again. */
RCPSIM_API bool rcpsim_task_yielded(const rcpsim_console_t *console, rcpsim_task_t *task);
