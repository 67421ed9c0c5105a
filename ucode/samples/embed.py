"""Usage: embed.py OBJCOPY ELF. Prints the text and data of NAME.elf as C arrays."""

import subprocess
import sys
import tempfile
from pathlib import Path


def section(objcopy: str, elf: str, name: str) -> bytes:
    with tempfile.NamedTemporaryFile() as raw:
        subprocess.run([objcopy, "-O", "binary", "-j", f".{name}", elf, raw.name], check=True)
        with open(raw.name, "rb") as written:
            return written.read()


for part in ("text", "data"):
    values = ", ".join(map(str, section(sys.argv[1], sys.argv[2], part)))
    print(f"static const unsigned char {Path(sys.argv[2]).stem}_{part}[] = {{{values}}};")
