/* Describes a microcode as libdragon does, runs it by that description, and logs what it left. */
#include "rom/rom.h"

/* The engine is three nops. Then: li t0, 1; sw t0, 0; break */
static const uint32_t build[12] ROM_ALIGNED = {0, 0, 0, 0x24080001, 0xAC080000, 0x0000000D};

static volatile struct {
    const uint32_t *text, *text_end, *data, *data_end;
    const char *name;
    uint32_t pc;
} ucode = {build, build + 6, build + 8, build + 12, "rsp_mark", 0},
  engine = {build, build + 3, build + 8, build + 12, "rsp_queue", 0};

int main(void)
{
    rom_write(ROM_MI_MASK, 0);
    uint32_t at = ROM_IMEM;
    for (const uint32_t *word = ucode.text; word < ucode.text_end; word++, at += 4) {
        rom_write(at, *word);
    }
    rom_write(ROM_SP_PC, engine.pc);
    rom_write(ROM_SP(STATUS), RCPSIM_SP_CLEAR_HALT);
    rom_task_wait();
    rom_log("left %u\n", rom_read(ROM_DMEM));
    return 0;
}
