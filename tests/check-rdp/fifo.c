/* For each FIFO check, microcode that trips it and a near twin that trips nothing. */
#include "tests/check-rdp/rig.h"
#include "tests/support/support.h"

#include <rcpsim/task.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

#define CODE 0x10000u
#define FIFO LIST
#define FIFO_END (FIFO + 0x400)
#define SYNC_PIPE 0x2700000000000000u

/* clang-format off */
/* Each goes through register 1. */
#define LOAD(value) 0x3c010000u | (value) >> 16, 0x34210000u | ((value) & 0xffff)
#define WRITE(index, value) LOAD(value), 0x40810000u | (index) << 11
#define WAIT_WHILE(index, bits) 0x40010000u | (index) << 11, 0x30210000u | (bits), 0x1420fffdu, 0x24010000u
#define STORE(address, value) LOAD(value), 0xac010000u | (address)
#define BREAK 0xdu

#define START(address) WRITE(RCPSIM_DPC_START, address)
#define END(address) WRITE(RCPSIM_DPC_END, address)
#define STATUS(bits) WRITE(RCPSIM_DPC_STATUS, bits)
#define SEND(address, size) WRITE(RCPSIM_SP_MEM_ADDR, 0), WRITE(RCPSIM_SP_DRAM_ADDR, address), WRITE(RCPSIM_SP_WR_LEN, (size) - 1)
#define FETCH(address, size) WRITE(RCPSIM_SP_MEM_ADDR, 0), WRITE(RCPSIM_SP_DRAM_ADDR, address), WRITE(RCPSIM_SP_RD_LEN, (size) - 1)
#define WAIT_DMA WAIT_WHILE(RCPSIM_SP_DMA_BUSY, 1)
#define WAIT_FETCH WAIT_WHILE(RCPSIM_DPC_STATUS, 0x100)
#define WAIT_PIPE WAIT_WHILE(RCPSIM_DPC_STATUS, 0x20)
#define DELAY LOAD(3000), 0x1420ffffu, 0x2421ffffu
#define WHOLE_FIFO START(FIFO), END(FIFO_END)
enum { SET_XBUS = 2, THAW = 4, FREEZE = 8 };
enum { FULL_SYNC_AT = FIFO + 0x3f8, HALF_COMMAND_AT = 0x90000 };

static const struct {
    const char *check, *words; /* some words of its message */
    uint32_t faulty[40], twin[40];
} pairs[] = {
    {"fifo-overwrite", "DMA writes", {WHOLE_FIFO, SEND(FIFO + 0x300, 8), WAIT_DMA},
                                     {WHOLE_FIFO, WAIT_FETCH, SEND(FIFO + 0x300, 8), WAIT_DMA}},
    {"fifo-overwrite", "0x080380", {START(FIFO), END(FIFO + 0x390), START(FIFO), END(FIFO + 8), SEND(FIFO + 0x380, 8), WAIT_DMA},
                                   {START(FIFO), END(FIFO + 0x380), START(FIFO), END(FIFO + 8), SEND(FIFO + 0x380, 8), WAIT_DMA}},
    {"fifo-overwrite", "DMEM 0x304", {STATUS(SET_XBUS), START(0), END(0x400), STORE(0x304, 1)},
                                     {STATUS(SET_XBUS), START(0), END(0x400), WAIT_FETCH, STORE(0x304, 1)}},
    {"fifo-bounds", "partly outside", {START(FIFO), END(FIFO), SEND(FIFO_END - 8, 16), WAIT_DMA},
                                      {START(FIFO), END(FIFO), SEND(FIFO_END - 16, 16), WAIT_DMA}},
    {"fifo-bounds", "past the FIFO", {START(FIFO), END(FIFO_END + 8)}, {WHOLE_FIFO}},
    {"fifo-end-early", "still writing", {START(FIFO), SEND(FIFO, 0x400), END(FIFO_END), WAIT_DMA},
                                        {START(FIFO), SEND(FIFO, 0x400), WAIT_DMA, END(FIFO_END)}},
    {"fifo-end-early", "DMEM", {STATUS(SET_XBUS), START(0), FETCH(FIFO, 0x100), END(0x100), WAIT_DMA},
                               {STATUS(SET_XBUS), START(0), FETCH(FIFO, 0x100), WAIT_DMA, END(0x100)}},
    {"fifo-bounds", "are outside", {SEND(FIFO_END, 8), WAIT_DMA, START(FIFO_END), END(FIFO_END + 8)},
                                   {SEND(FIFO, 8), WAIT_DMA, START(FIFO_END), END(FIFO_END + 8)}},
    {"fifo-unguarded", "slower DMA", {START(FIFO), SEND(FIFO, 8), DELAY, END(FIFO + 8)},
                                     {START(FIFO), SEND(FIFO, 8), DELAY, WAIT_DMA, END(FIFO + 8)}},
    {"fifo-unguarded", "slower RDP", {WHOLE_FIFO, DELAY, SEND(FIFO, 8), WAIT_DMA},
                                     {WHOLE_FIFO, DELAY, WAIT_FETCH, SEND(FIFO, 8), WAIT_DMA}},
    {"fifo-end-backwards", "last value", {START(FIFO), END(FIFO + 16), END(FIFO + 8)},
                                         {START(FIFO), END(FIFO + 16), START(FIFO), END(FIFO + 8)}},
    {"fifo-start-ignored", "0x080008", {START(FIFO), START(FIFO + 8), END(FIFO + 16)},
                                       {START(FIFO), END(FIFO + 8), START(FIFO + 8), END(FIFO + 16)}},
    {"fifo-partial-command", "8 bytes into", {START(HALF_COMMAND_AT), END(HALF_COMMAND_AT + 8)},
                                             {START(HALF_COMMAND_AT), END(HALF_COMMAND_AT)}},
    {"fifo-during-full-sync", "hang", {WHOLE_FIFO, START(FIFO), END(FIFO + 8)},
                                      {WHOLE_FIFO, WAIT_PIPE, START(FIFO), END(FIFO + 8)}},
    {"fifo-during-full-sync", "hang", {START(FULL_SYNC_AT), END(FIFO_END), WAIT_FETCH, START(FIFO), END(FIFO + 8)},
                                      {START(FULL_SYNC_AT), END(FIFO_END), WAIT_PIPE, START(FIFO), END(FIFO + 8)}},
    {"fifo-frozen", "frozen", {STATUS(FREEZE), WHOLE_FIFO}, {STATUS(FREEZE), WHOLE_FIFO, STATUS(THAW)}},
};
/* clang-format on */

/* The FIFO and DMEM start full of slow commands, and the FIFO's last is a full sync. */
static rig_t run_task(const uint32_t *code)
{
    rig_t rig = rig_open();
    for (uint32_t i = 0; i < FIFO_END - FIFO; i += 8) {
        rig_store(rig, FIFO + i, (const uint64_t[]){SYNC_PIPE, 0});
        rig_store(rig, RCPSIM_DMEM + i, (const uint64_t[]){SYNC_PIPE, 0});
    }
    rcpsim_console_write32(rig.console, FULL_SYNC_AT, 0x29000000);
    rcpsim_console_write32(rig.console, HALF_COMMAND_AT, 0x24000000);
    uint32_t size = 0;
    for (; *code; code++, size += 4) {
        rcpsim_console_write32(rig.console, CODE + size, *code);
    }
    rcpsim_console_write32(rig.console, CODE + size, BREAK);
    rcpsim_task_t task = {.type = RCPSIM_TASK_GRAPHICS,
                          .ucode_boot = CODE,
                          .ucode_boot_size = 0x100,
                          .output_buff = FIFO,
                          .output_buff_size = FIFO_END};
    ASSERT_OK(rcpsim_task_start(rig.console, &task, &error));
    rig_run(rig);
    return rig;
}

Test(fifo, each_fault_is_found_and_its_twin_is_clean)
{
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        rig_t rig = run_task(pairs[i].faulty);
        const rcpsim_finding_t *finding = rig_finding(rig, pairs[i].check);
        cr_expect(finding && strstr(finding->message, pairs[i].words), "%zu, %s: %s", i,
                  pairs[i].check, finding ? finding->message : "not found");
        rig_close(rig);

        rig = run_task(pairs[i].twin);
        rig_expect_clean(rig, pairs[i].check, i);
        rig_close(rig);
    }
}

Test(fifo, an_early_end_names_both_instructions_and_is_no_overwrite)
{
    rig_t rig = run_task((const uint32_t[]){START(FIFO), SEND(FIFO, 0x400), END(FIFO_END), 0});
    const rcpsim_finding_t *finding = rig_finding(rig, "fifo-end-early");
    cr_assert_eq(finding->earlier.pc, 11 * 4);
    cr_assert_eq(finding->site.pc, 14 * 4);
    cr_assert_null(rig_finding(rig, "fifo-overwrite"));
    rig_close(rig);
}
