#!/usr/bin/env python3
"""Makes the project's ROMs.

cartridge.py link ROM ELF LINKER ARGUMENT...  links the ELF file, and makes the ROM from it
cartridge.py ucode RSP-ELF OBJECT             wraps microcode for linking, under its file's name
cartridge.py sign ROM DONOR OUTPUT            copies a ROM, with the boot code of another
"""
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

TOOLS = "mips-linux-gnu-"
ENTRY, CHECKSUM, TITLE = slice(8, 12), slice(0x10, 0x18), slice(0x20, 0x34)
BOOT, PROGRAM = slice(0x40, 0x1000), slice(0x1000, 0x101000)
WORD = 0xFFFFFFFF


class Cic(NamedTuple):
    """What the boot code for one of the cartridge's lockout chips expects."""

    name: str
    seed: int
    entry_bias: int = 0  # it loads the program this far below the header's entry point


CIC_6102 = Cic("6102 or 7101", 0xF8CA4DDC)
CIC_6103 = Cic("6103 or 7103", 0xA3886759, 0x100000)
CIC_6105 = Cic("6105 or 7105", 0xDF26F436)
CIC_6106 = Cic("6106 or 7106", 0x1FEA617A, 0x200000)
CICS_BY_BOOT_CRC = {
    0x6170A4A1: Cic("6101", CIC_6102.seed),
    0x90BB6CB5: CIC_6102,
    0x0B050EE0: CIC_6103,
    0x98BC2C86: CIC_6105,
    0xACC8580A: CIC_6106,
}


def checksum(rom: bytes, cic: Cic) -> bytes:
    total = carries = parity = rotations = mixed = keyed = cic.seed
    keys = struct.unpack_from(">64I", rom, 0x750)
    for i, (word,) in enumerate(struct.iter_unpack(">I", rom[PROGRAM])):
        carries += (total + word) >> 32
        total = (total + word) & WORD
        parity ^= word
        rotated = (word << (word & 31) | word >> (32 - (word & 31))) & WORD
        rotations = (rotations + rotated) & WORD
        mixed ^= rotated if mixed > word else total ^ word
        keyed += (keys[i % 64] if cic == CIC_6105 else rotations) ^ word
    halves = (total, carries, parity), (rotations, mixed, keyed)
    sums = [(a ^ b) + c if cic == CIC_6103 else a * b + c if cic == CIC_6106 else a ^ b ^ c
            for a, b, c in halves]
    return struct.pack(">2I", *(value & WORD for value in sums))


def extract(elf: str, *options: str) -> bytes:
    with tempfile.NamedTemporaryFile() as file:
        subprocess.run([TOOLS + "objcopy", "-O", "binary", *options, elf, file.name], check=True)
        return Path(file.name).read_bytes()


def link(output: str, elf: str, *linker: str) -> None:
    subprocess.run([*linker, "-o", elf], check=True)
    rom = bytearray(extract(elf).ljust(PROGRAM.stop, b"\0"))
    rom[TITLE] = f"rcpsim {Path(output).stem:13.13}".encode()
    rom[CHECKSUM] = checksum(rom, CIC_6102)
    Path(output).write_bytes(rom)


def ucode(elf: str, output: str) -> None:
    name = Path(elf).stem.replace("-", "_")
    source = ""
    for part, sections in ("Text", ["-j.text", "-j.overlay*"]), ("Data", ["-j.data"]):
        start, end = f"{name}{part}Start", f"{name}{part}End"
        source += f".data; .balign 16; .globl {start}, {end}; {start}:\n"
        source += f".byte {','.join(map(str, extract(elf, *sections)))}\n{end}:\n"
    subprocess.run([TOOLS + "as", "-march=vr4300", "-o", output], input=source.encode(), check=True)


def in_cartridge_order(head: bytes) -> bytes:
    """The first byte of a ROM is 0x80, wherever its file has put it."""
    swap = max(head.find(0x80, 0, 4), 0)
    return bytes(head[i ^ swap] for i in range(len(head) & ~3))


def sign(source: str, donor: str, output: str) -> None:
    with open(donor, "rb") as file:
        boot = in_cartridge_order(file.read(BOOT.stop))[BOOT]
    cic = CICS_BY_BOOT_CRC.get(zlib.crc32(boot))
    if not cic:
        sys.exit(f"{donor}: not a ROM with the boot code of a CIC 6101, 6102, 6103, 6105 or 6106")
    rom = bytearray(Path(source).read_bytes())
    rom[BOOT] = boot
    rom[ENTRY] = (int.from_bytes(rom[ENTRY], "big") + cic.entry_bias).to_bytes(4, "big")
    rom[CHECKSUM] = checksum(rom, cic)
    Path(output).write_bytes(rom)
    print(f"{output}: for a CIC {cic.name}")


if __name__ == "__main__":
    try:
        {"link": link, "ucode": ucode, "sign": sign}[sys.argv[1]](*sys.argv[2:])
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
