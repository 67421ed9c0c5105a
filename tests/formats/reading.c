/* Pipes, wrappers and large tables. */
#include "tests/formats/frame.h"

#include <stdio.h>

Test(reading, a_pipe_is_read_once)
{
    frame_write_dump("ram");
    test_run_t run =
        test_shell("cat %s | rcpsim run ram --symbols /dev/stdin --json --print marker",
                   FIXTURE("painter.elf"));
    cr_assert_eq(test_json_integer(run.json, "values.marker"), 0x600D, "%s", run.err);
    run = test_shell(
        "rcpsim run --sample tiles-fast --capture c --json >/dev/null && mkfifo named && "
        "{ cat c >named & } && bash -c 'rcpsim fifo <(cat c) named --sizes 0x800'");
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
}

Test(reading, retroarch_states_open_and_other_zip_methods_are_named)
{
    frame_write_dump("ram");
    test_write_text(
        "wrap.py",
        "import array, struct, zipfile, zlib\n"
        "ram = array.array('I', open('ram', 'rb').read())\n"
        "ram.byteswap()\n"
        "core = b'M64+SAVE'.ljust(0x1BC, b'\\0') + ram.tobytes() + bytes(0x2000)\n"
        "def block(tag, data): return tag + struct.pack('<I', len(data)) + data + bytes(-len(data) "
        "% 8)\n"
        "state = b'RASTATE\\1' + block(b'RPLY', b'abc') + block(b'MEM ', core) + block(b'END ', "
        "b'')\n"
        "open('plain', 'wb').write(state)\n"
        "parts = [zlib.compress(state[at:at + 0x20000], 1) for at in range(0, len(state), "
        "0x20000)]\n"
        "open('packed', 'wb').write(b'#RZIPv\\1#' + struct.pack('<IQ', 0x20000, len(state))\n"
        "    + b''.join(struct.pack('<I', len(part)) + part for part in parts))\n"
        "open('other', 'wb').write(b'RASTATE\\1' + block(b'MEM ', b'snes'))\n"
        "with zipfile.ZipFile('bz.zip', 'w', zipfile.ZIP_BZIP2) as z: z.writestr('a', 'abc')\n");
    cr_assert_eq(test_shell("python3 wrap.py").status, 0);
    assert_draws_frame("plain");
    assert_draws_frame("packed");
    assert_refused("other", "from another core");
    assert_refused("bz.zip", "uses another compression method than deflate");
    cr_assert_eq(test_shell("truncate -s -100 plain packed").status, 0);
    assert_refused("plain", "RetroArch save state is truncated");
    assert_refused("packed", "RZIP file is truncated");
}

/* Assembles `source`, and links it with these flags as mine.elf. */
static void build(const char *link_flags)
{
    test_run_t run = test_shell("mips-linux-gnu-as -EB source -o mine.o && mips-linux-gnu-ld -EB "
                                "-e 0 %s mine.o -o mine.elf",
                                link_flags);
    cr_assert_eq(run.status, 0, "%s", run.err);
}

Test(reading, among_many_symbols_the_exact_letter_case_wins)
{
    FILE *source = fopen(test_path("source"), "w");
    cr_assert_not_null(source);
    fputs(".text\nbreak\n", source);
    for (int i = 0; i < 5000; i++) {
        fprintf(source, ".set name%d, %d\n.set NAME%d, %d\n", i, i + 8, i, i + 100000);
    }
    fclose(source);
    build("-Ttext=0x1000");
    test_run_t run =
        test_shell("rcpsim run mine.elf --json --set t0=name4321 --set t1=NAME4321 --print t0,t1");
    cr_assert_eq(test_json_integer(run.json, "values.t0"), 4329, "%s", run.err);
    cr_assert_eq(test_json_integer(run.json, "values.t1"), 104321);
}

static void build_overlays(int count)
{
    FILE *source = fopen(test_path("source"), "w");
    FILE *script = fopen(test_path("script"), "w");
    cr_assert(source && script);
    fputs(".text\nbreak\n", source);
    fputs("SECTIONS { .text 0x1000 : AT(0x1000) { *(.text) }\n", script);
    for (int i = 1; i <= count; i++) {
        fprintf(source, ".section .o%d, \"ax\"\nin_%d: li $8, %d\njr $31\n", i, i, i);
        fprintf(script, ".o%d %d : AT(%d) { *(.o%d) }\n", i, i << 16 | 0x1100, 0x1000 + 16 * i, i);
    }
    fputs("/DISCARD/ : { *(.reginfo .MIPS.abiflags) } }\n", script);
    fclose(source);
    fclose(script);
    build("-T script");
}

Test(reading, sixty_four_overlays_are_accepted)
{
    build_overlays(64);
    test_run_t run = test_shell("rcpsim run mine.elf --call in_64 --json --print t0");
    cr_assert_eq(test_json_integer(run.json, "values.t0"), 64, "%s", run.err);
    build_overlays(65);
    assert_refused("mine.elf", "more than 64 overlays");
}
