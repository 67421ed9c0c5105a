#include "tests/gbi/picture.h"
#include "rom/rom.h"

static u16 screen[PICTURE_WIDTH * PICTURE_HEIGHT] __attribute__((aligned(64))) ROM_UNSET;
static u64 fifo[0x200] ROM_ALIGNED;

int main(void)
{
    rcpsim_task_t task = {
        .type = RCPSIM_TASK_GRAPHICS,
        .ucode =
            rom_physical(RCPSIM_BY_GENERATION(gspS2DEX_fifoTextStart, gspS2DEX2_fifoTextStart)),
        .ucode_data =
            rom_physical(RCPSIM_BY_GENERATION(gspS2DEX_fifoDataStart, gspS2DEX2_fifoDataStart)),
        .ucode_data_size = 0x800,
        .output_buff = rom_physical(fifo),
        .output_buff_size = rom_physical(fifo) + sizeof fifo,
        .data_ptr = rom_physical(picture_list(screen)),
    };
    rom_write_back_all();
    uint32_t syncs = rom_rdp_syncs();
    rom_task_start(&task);
    while (rom_rdp_syncs() == syncs) {
    }
    rom_video_start(screen, PICTURE_WIDTH, 16);
    rom_video_wait();
    return 0;
}
