#include "tests/view/scene.h"

#include "tests/support/support.h"

const char *write_scene(unsigned side)
{
    uint32_t last = 4 * (16 + side - 1);
    const uint32_t words[][2] = {
        {0x3f10003f, 0x00100000},
        {0x2d000000, 0x00100100},
        {0x2f300000, 0},
        {0x37000000, 0xf801f801},
        {0x360fc0fc, 0},
        {0x37000000, 0x003f003f},
        {0x36000000 | last << 12 | last, 0x00040040},
    };
    return test_write_words("list.bin", words[0], sizeof words / sizeof(uint32_t));
}
