"""Join the HTML report's page, style and scripts, and write them as two C strings."""

import sys
from pathlib import Path


def c_array(name: str, text: str) -> str:
    values = ",".join(map(str, text.encode("ascii") + b"\0"))
    return f"const char {name}[] = {{{values}}};\n"


def main() -> None:
    output, page, style, *scripts = map(Path, sys.argv[1:])
    text = page.read_text(encoding="ascii")
    text = text.replace("/* STYLE */", style.read_text(encoding="ascii"))
    text = text.replace("/* SCRIPTS */", "\n".join(s.read_text(encoding="ascii") for s in scripts))
    before, after = text.split("/* DATA */")
    output.write_text(
        c_array("profile_page_before_data", before) + c_array("profile_page_after_data", after),
        encoding="ascii",
    )


if __name__ == "__main__":
    main()
