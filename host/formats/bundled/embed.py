"""Write the C tables of tables.h: microcode ELF files, their source, and the assertions in it."""

import argparse
import re
from pathlib import Path

ASSERTION = re.compile(r'^assertion +(\d+), (\w+), (".*")$', re.MULTILINE)


def file_table(table: str, files: dict[str, Path]) -> str:
    arrays, entries = [], []
    for index, (name, path) in enumerate(files.items()):
        data = path.read_bytes()
        values = ",".join(map(str, data + b"\0"))
        arrays.append(f"static _Alignas(8) const uint8_t {table}_{index}[] = {{{values}}};\n")
        entries.append(f'    {{"{name}", {table}_{index}, {len(data)}}},\n')
    return f"{''.join(arrays)}const bundled_file_t {table}[] = {{\n{''.join(entries)}    {{0}},\n}};\n"


def assertion_table(sources: list[Path]) -> str:
    entries = [
        f'    {{{code}, "bad-{name.lower().replace("_", "-")}", {sentence}}},\n'
        for source in sources
        for code, name, sentence in ASSERTION.findall(source.read_text(encoding="utf-8"))
    ]
    return f"const bundled_assertion_t bundled_assertions[] = {{\n{''.join(entries)}    {{0}},\n}};\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--root", type=Path, required=True, help="source names start from here")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    elfs = {path.stem: path for path in options.files if path.suffix == ".elf"}
    sources = {
        path.resolve().relative_to(options.root.resolve()).as_posix(): path
        for path in options.files
        if path.suffix != ".elf"
    }
    options.output.write_text(
        '#include "host/formats/bundled/tables.h"\n'
        + file_table("bundled_elfs", elfs)
        + file_table("bundled_sources", sources)
        + assertion_table(list(sources.values())),
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
