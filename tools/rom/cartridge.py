#!/usr/bin/env python3
"""Makes the project's ROMs.

cartridge.py link ROM ELF LINKER ARGUMENT...  links the ELF file, and makes the ROM from it
cartridge.py sign DONOR ROM...                gives each ROM the donor's boot code
"""
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

ENTRY, CHECKSUM, TITLE = slice(8, 12), slice(0x10, 0x18), slice(0x20, 0x34)
BOOT, PROGRAM = slice(0x40, 0x1000), slice(0x1000, 0x101000)
START = 0x80000400  # as in rom.ld
WORD = 0xFFFFFFFF
ELF, ELF_ALIGNMENT, LONGEST_BOOT = b"\x7fELF", 256, 0x20000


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


def extract(elf: str) -> bytes:
    with tempfile.NamedTemporaryFile() as file:
        subprocess.run(["mips-linux-gnu-objcopy", "-O", "binary", elf, file.name], check=True)
        return Path(file.name).read_bytes()


def link(output: str, elf: str, *linker: str) -> None:
    subprocess.run([*linker, "-o", elf], check=True)
    rom = bytearray(extract(elf).ljust(PROGRAM.stop, b"\0"))
    rom[TITLE] = f"rcpsim {Path(output).stem:13.13}".encode()
    rom[CHECKSUM] = checksum(rom, CIC_6102)
    Path(output).write_bytes(rom)


def in_cartridge_order(head: bytes) -> bytes:
    """The first byte of a ROM is 0x80, wherever its file has put it."""
    swap = max(head.find(0x80, 0, 4), 0)
    return bytes(head[i ^ swap] for i in range(len(head) & ~3))


def with_retail_boot(rom: bytearray, donor: bytes, cic: Cic) -> bytes:
    rom[BOOT] = donor[BOOT]
    rom[ENTRY] = struct.pack(">I", START + cic.entry_bias)
    rom[CHECKSUM] = checksum(rom, cic)
    return rom


def with_libdragon_boot(rom: bytearray, boot: bytes) -> bytes:
    """That boot code is of any length, checks no sum, and loads the ELF file that follows it."""
    program = rom[PROGRAM]
    # A 32-bit big-endian MIPS program of one segment.
    header = struct.pack(">4s3B9x2H5I3H6x", ELF, 1, 2, 1, 2, 8, 1, START + 8, 52, 0, 0, 52, 32, 1)
    segment = struct.pack(">8I", 1, ELF_ALIGNMENT, START, START, len(program), len(program), 7, 16)
    elf = (header + segment).ljust(ELF_ALIGNMENT, b"\0") + program
    return boot[:TITLE.start] + rom[TITLE.start:BOOT.start] + boot[BOOT.start:] + elf


def sign(donor_path: str, *paths: str) -> None:
    with open(donor_path, "rb") as file:
        donor = in_cartridge_order(file.read(LONGEST_BOOT))
    cic = CICS_BY_BOOT_CRC.get(zlib.crc32(donor[BOOT]))
    elves = [at for at in range(BOOT.stop, len(donor), ELF_ALIGNMENT) if donor.startswith(ELF, at)]
    if not cic and not (elves and b"Libdragon IPL3" in donor[:elves[0]]):
        sys.exit(f"{donor_path}: not a ROM with libdragon's boot code, or that of a CIC 6101, "
                 "6102, 6103, 6105 or 6106")
    for path in map(Path, paths):
        rom = bytearray(path.read_bytes())
        path.write_bytes(with_retail_boot(rom, donor, cic) if cic
                         else with_libdragon_boot(rom, donor[:elves[0]]))
        print(f"{path}: for a CIC {(cic or CIC_6102).name}")


if __name__ == "__main__":
    try:
        {"link": link, "sign": sign}[sys.argv[1]](*sys.argv[2:])
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
