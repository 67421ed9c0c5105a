"""Writes the fuzzers' first inputs and dictionaries: seeds.py FIXTURE_FOLDER OUTPUT_FOLDER."""

import gzip
import io
import json
import struct
import subprocess
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

# The routes of files.c and tools.c.
ANY, UCODE, SYMBOLS, LISTING, COMMANDS, OVERLAY, CAPTURE_BODY, FLAG, PROGRAM, STATE, VARIANT = range(11)
ASSERTION, GDB_STREAM, GDB_PACKETS, TIMING, BASELINE, TEXTURE, TOOL_FLAG, TOOL_ROUTES = range(8)

Seeds = list[tuple[int, bytes]]


def big(*words: int) -> bytes:
    return struct.pack(f">{len(words)}I", *words)


def little(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


TARGET = big(0xFF10001F, 0x100000, 0xFE000000, 0x110000, 0xED000000, 0x00080080)
FILL = big(0xEF300000, 0, 0xF7000000, 0xF801F801, 0xF603C01C, 0)
LOAD = big(0xFD10000F, 0, 0xF5100800, 0, 0xF4000000, 0x0003C03C, 0xF3000000, 0x0707F200)
PALETTE = big(0xF5000100, 0x06000000, 0xF0000000, 0x0603C000)
COMBINE = big(0xFC121824, 0xFF33FFFF)
RECTANGLE = big(0xE4040040, 0, 0, 0x04000400)
EDGES = big(0x0F800060, 0x00300000, 0x180000, 0xFFFF0000, 0x20000, 0x1000, 0x20000, 0x10000)
FULL_SYNC = big(0xE9000000, 0)


def zipped(content: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.pj"), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def altered(elf: Path, *options: str) -> bytes:
    with tempfile.NamedTemporaryFile() as copy:
        subprocess.run(["mips-linux-gnu-objcopy", *options, elf, copy.name], check=True)
        return Path(copy.name).read_bytes()


def file_seeds(fixtures: Path) -> Seeds:
    capture = (Path(__file__).parent / "../formats/fixtures/version-1.rcpcap").read_bytes()
    script = (Path(__file__).parent / "../formats/fixtures/version-2.rcpcap").read_bytes()
    painter = (fixtures / "painter.elf").read_bytes()
    program = (fixtures / "program.elf").read_bytes()
    dump = b"RDPDUMP2" + little(8 << 20, 4 << 20, 1, 16, 4, 5, 8, 0, 4, 3, 7, 9)
    dump += little(2, 0x27, 2, 0xE7000000, 0, 3, 0, 0, 5, 4, 6)
    retroarch = b"RASTATE\1MEM " + little(8) + b"M64+SAVE"
    packed = zlib.compress(retroarch)
    symbols = b"00000000 0\n00000010 .wrd:0004\n00000010 data\n00001080 start,00000010\n"
    symbols += b"00001090 ovl1_start\n00001094 @@in\n000010A0 ovl1_end\n\x1a"
    listing = b'; 1 file\nFFFFFFFF .create "a",0x00001080; input line 1\n00001080 start: ; input line 2\n'
    listing += b"00001080   nop ; input line 3\n00001090 .headersize -0x00000010 ; input line 4\n"
    listing += b"00001000 ovl_start: ; input line 5\n00001000  nop ; b line 6\n00001008 .close ; b line 7\n"
    task = little(1, 0, 0x80, 8, 0x80, 8, 0x80, 8, 0, 0, 0x1000, 0x2000, 0x80, 0, 0, 0)
    edges = {"TextStart": 0, "DataStart": 8, "DataEnd": 16}
    linked = [f"--add-symbol=gspMine{edge}=.data:{offset}" for edge, offset in edges.items()]
    flags = [b"v01=1,2,3,4,5,6,7,-8", b"marker+2:4h=0x10", b"$t0=scale", b"scale+4", b"paint:paint_end"]
    return [
        *[(ANY, file) for file in (capture, dump, gzip.compress(dump, mtime=0), zipped(capture))],
        (ANY, symbols),
        (UCODE, painter),
        (UCODE, altered(fixtures / "painter.o", "--remove-relocations=*")),
        (UCODE + VARIANT, big(0x03E00008, 0, 0xD) + b"RSP Gfx ucode F3DEX 2.08"),
        (SYMBOLS, symbols),
        (LISTING, listing),
        (COMMANDS, b"Cmd_Add 0, 5 # x\r\nsleep\n0x20000000\nCmd_Signal/0x21\nCmd_Store total+8\n"),
        (OVERLAY, (fixtures / "queue.elf").read_bytes()),
        (OVERLAY, (fixtures / "old-queue.elf").read_bytes()),
        (COMMANDS + VARIANT, big(0x10000000, 7, 0x11001000)),
        (CAPTURE_BODY, zlib.decompress(script[16:])),
        (ANY, b"#RZIPv\1#" + little(1 << 17, len(retroarch), 0, len(packed)) + packed),
        *[(CAPTURE_BODY + variant, zlib.decompress(capture[16:])) for variant in (0, VARIANT)],
        *[(FLAG, flag) for flag in flags],
        (PROGRAM, program),
        (PROGRAM, altered(fixtures / "program.elf", *linked)),
        *[(STATE + variant, task + task + little(0xD, 0xD)) for variant in (0, VARIANT)],
    ]


def png(color_type: int, row: bytes, *extra: tuple[bytes, bytes]) -> bytes:
    chunks = [(b"IHDR", big(4, 2) + bytes([8, color_type, 0, 0, 0])), *extra]
    chunks += [(b"IDAT", zlib.compress((b"\0" + row) * 2)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        big(len(data)) + tag + data + big(zlib.crc32(tag + data)) for tag, data in chunks
    )


def tool_seeds() -> Seeds:
    rows = [{"name": "(start-up)", "overlay": "s2dex", "cycles": 9, "rdp_cycles": 2, "count": 1}]
    causes = "issued_alone paired vector_wait load_wait store_after_load branch_bubble dma_wait"
    causes += " fifo_wait overlay_load other_wait"
    profile = {"by_cause": dict.fromkeys(causes.split(), 1), "functions": rows, "commands": rows}
    baseline = {"version": 1, "cycles": 9, "rsp": {"cycles": 9}, "rdp": {"cycles": 0}, "profile": profile}
    packets = [
        b"qSupported\n?\ng\np25\nP8=00000001\nm4001080,10\nM4000000,2:0102\ns\nbs\nk",
        b"Z0,40010a4,4\nZ2,4000038,4\nc\nc\nbc\nz0,40010a4,4\nc\nc\nD",
        b"qXfer:features:read:target.xml:0,fff\nqXfer:exec-file:read::0,ff",
        b"vFile:open:" + b"/microcode.elf".hex().encode() + b",0,0\nvFile:pread:1,20,0",
        b"!help\n!disasm scale 4\n!source\n!vectors\n!cycles\n!dpc\n!fifo",
    ]
    pictures = [png(6, bytes(range(16))), png(3, bytes([0, 1, 1, 0]), (b"PLTE", bytes(range(6))))]
    flags = b"mean:PipeSync=12.5% _start,0x100 _start _start commands 0x800,16:64:16 dma-race t0,frame:2h"
    flags += b" screen+2:16 screen"
    return [
        *[(TOOL_FLAG + TOOL_ROUTES * flag, value) for flag, value in enumerate(flags.split())],
        (ASSERTION, b"run_overlay: (t0 + 1) * 2 < 0x10 || !(a0 & 7) && u16[marker + 2] >> 1 != -v01.e2 / a0"),
        (GDB_STREAM, b"+$g#67+$m0,4#fd-\x03$s#73"),
        *[(GDB_PACKETS, lines) for lines in packets],
        (TIMING, b'{"dma.setup": 12.5}'),
        *[(BASELINE + TOOL_ROUTES * form, json.dumps(baseline).encode()) for form in range(2)],
        *[(TEXTURE + TOOL_ROUTES * kind, picture) for kind in range(20) for picture in pictures],
    ]


def rsp_seeds() -> Seeds:
    vectors = big(0xC8012000, 0x4A010887, 0x4B0208F0, 0xE8022001, 0x0000000D)
    loop = big(0x24080010, 0x2508FFFF, 0x1500FFFE, 0xAD080000, 0x0000000D)
    dma = big(0x24081040, 0x40880000, 0x40800800, 0x40881000, 0x40093000, 0x1520FFFE, 0, 0xD)
    rdp = big(0x24080002, 0x40885800, 0x40804000, 0x24080030, 0x40884800, 0x40095000, 0x1528FFFE, 0, 0xD)
    return [(first, code + TARGET + FILL) for first in (254, 255) for code in (vectors, loop, dma, rdp)]


def cpu_seeds() -> Seeds:
    caches = big(0xAE020000, 0x8E230000, 0xBE150000, 0xBE0D0010, 0xBFF40000, 0xFE440000, 0x9A450003)
    floats = big(0x44840000, 0x468000A0, 0x46021103, 0x460020A1, 0x4622113C, 0x4501FFFB, 0x44C7F800)
    mapped = big(0x40871000, 0x40871800, 0x42000002, 0x8C020000, 0x42000008, 0x40856000, 0x42000018)
    chips = big(0x24020001, 0xAEA20010, 0xAEC70004, 0xAEA70008, 0x8EA30010, 0x1000FFFE, 0)
    devices = big(0xAF670000, 0xAF67000C, 0xAF270004, 0xAF870004, 0xAEE60000, 0xFE440000, 0x8FA20000)
    return [(cuts, code) for cuts in range(2) for code in (caches, floats, mapped, chips, devices)]


def rdp_seeds() -> Seeds:
    shapes = COMBINE + RECTANGLE + EDGES + bytes(range(144))
    modes = [big(0xEF000000 | high, low) for high in (0x082C30, 0x118CC0, 0x208000) for low in (0, 0x552078)]
    lists = [FILL, *[LOAD + PALETTE + mode + shapes for mode in modes]]
    return [(path, TARGET + commands + FULL_SYNC) for path in range(2) for commands in lists]


def list_seeds() -> Seeds:
    sprite = big(0x400, 0x2000000, 0x400, 0x2000000, 0x40000, 0x20000)
    load = big(0x1033, 0, 0x3F, 0x2000000, 0, 0)
    background = big(0x80, 0x80, 0x80, 0x80, 0, 0xFFF40002, 0, 0x04000400, 0, 0)
    structures = (sprite + load + sprite + background).ljust(0x80, b"\0")
    commands = [
        big(0x03000000, 0x1008, 0x04000000, 0x1008, 0xB2000000, 0x1008, 0x05170000, 0x1008),
        big(0xC1000017, 0x1020, 0xC200002F, 0x1020, 0xC300002F, 0x1020, 0xB1000000, 8),
        big(0x01000000, 0x1050, 0x02000000, 0x1050),
        big(0xBC000406, 0x1000, 0xBA001402, 0, 0xE4040040, 0, 0xB4000000, 0, 0xB3000000, 0x4000400),
    ]
    start = big(0x06010000, 0x1088) + structures + TARGET
    return [(build, start + body + FULL_SYNC + big(0xB8000000, 0)) for build in range(2) for body in commands]


def rom_seeds() -> Seeds:
    image, buttons, accesses = range(3)
    header = big(0x80371240).ljust(0x3C, b"\0") + b"EDP\x50" + big(0x1000FFFF, 0) + b"Libdragon IPL3"
    contents = b"TOC0" + big(0x400, 64, 1, 0x1200)
    program = b"\x7fELF\1".ljust(28, b"\0") + big(52, 0, 0, 0, 0x10000, 0, 1, 0x80, 0, 0, 8)
    system = big(8, 0xFFFFFFFF, 0x20) + b"DragonFS 2.1"
    rom = header.ljust(0x1000, b"\0") + b"".join(part.ljust(0x100, b"\0") for part in (contents, program, system))

    def writes(device: int, *pairs: tuple[int, int]) -> bytes:
        return b"".join(struct.pack(">BHBI", device, offset, 0xC2, value) for offset, value in pairs)

    video = writes(8, (4, 0x1000), (8, 320), (12, 2), (0x24, 0x6C02EC), (0x28, 0x2501FF), (0x34, 0x400), (0, 2))
    sound = writes(9, (16, 200), (8, 1), (0, 0x7FFF00), (4, 0x400), (4, 0))
    transfers = [
        writes(10, (0, 0x7FFFF6), (4, source), (length, 0x123), (16, 3))
        for source in (0x10000FF0, 0x08007FF0, 0x13FFFFF0)
        for length in (8, 12)
    ]
    flash = writes(14, *((0, command << 24 | 0x3FF) for command in (0x4B, 0x78, 0xB4, 0xA5, 0xE1, 0xF0)))
    joybus = writes(17, (0x7C0, 0x03210200), (0x7E4, 0x0000), (0x7E8, 0x0A0105FF), (0x7FC, 1)) + writes(12, (4, 0))
    others = writes(7, (0, 0x17F)) + writes(1, (0xFFF8, 1)) + writes(16, (0x20, 0x41424344), (0x14, 0xFFFFF))
    return [(image, rom), (image, gzip.compress(rom)), (buttons, b"1 A x=-5 # go\n0.5s P2 C-up\n")] + [
        (accesses + 3 * save, body + flash) for save in range(4) for body in (video, sound, joybus, others, *transfers)
    ]


WORDS = {
    "files": "sleep .create .close .headersize .open line _start _end ovl @@ 0x TASK DATA HIDN REGS "
    "M64+SAVE .text .data .rel.text TextStart DataStart DataEnd gsp acc_l vcc .e7 :1024b",
    "tools": "u8[ s16[ u32[ ] && || << >> == <= % ~ vcc acc vCont Z3, Z4, qRcmd, vFile:close: vFile:fstat: "
    "ffffffff 80000000 null [] {} 1e308 -1 9223372036854775807 tRNS command: function: worst: rdp:",
}


def main() -> None:
    fixtures, output = Path(sys.argv[1]), Path(sys.argv[2])
    targets = {
        "files": file_seeds(fixtures),
        "tools": tool_seeds(),
        "cpu": cpu_seeds(),
        "rsp": rsp_seeds(),
        "rom": rom_seeds(),
        "rdp": rdp_seeds(),
        "dlist": list_seeds(),
    }
    for target, seeds in targets.items():
        (output / target).mkdir(parents=True)
        for number, (first, rest) in enumerate(seeds):
            (output / target / f"{number:03}").write_bytes(bytes([first]) + rest)
    for target, words in WORDS.items():
        (output / f"{target}.dict").write_text("".join(f'"{word}"\n' for word in words.split()))


if __name__ == "__main__":
    main()
