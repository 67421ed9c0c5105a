"""Print files as C: an array for each, so that mixer.text becomes mixer_text, or with --table the
entries {name, bytes, size} of one array, whose bytes have a zero after them."""

import argparse
import re
from pathlib import Path


def numbers(data: bytes) -> str:
    return "{" + ",".join(map(str, data)) + "}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", action="store_true")
    parser.add_argument("--root", type=Path, help="names start from here, not at the last slash")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    for path in options.files:
        data = path.read_bytes()
        name = path.resolve().relative_to(options.root.resolve()) if options.root else path.name
        if options.table:
            ended = numbers(data + b"\0")
            aligned = f"const struct {{ _Alignas(8) unsigned char bytes[{len(data) + 1}]; }}"
            print(f'{{"{name}", (const void *)&({aligned}){{{ended}}}, {len(data)}}},')
        else:
            identifier = re.sub(r"\W", "_", str(name))
            print(f"static const unsigned char {identifier}[] = {numbers(data)};")


if __name__ == "__main__":
    main()
