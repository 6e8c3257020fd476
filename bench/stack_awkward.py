#!/usr/bin/env python3
"""Writes Whitespace programs that aim at the weak points of `pinhole run`, for stack.py."""

import argparse
from pathlib import Path


def loop(name: str, trips: int, body: str) -> str:
    return (f"{trips} !i {name}: {body} "
            f"@i 1 sub dup !i jz {name}_end jmp {name} {name}_end:\n")


PROGRAMS = {
    "scattered-stores": loop("stores", 20_000, "@i 4099 mul @i store @sum @i add !sum"),
    "wide-products": loop("products", 3_000_000,
                          "@sum 2147483648 add 2654435761 mul 1073741827 mod !sum"),
    "loops-run-once": "".join(loop(f"loop{n}", 300, f"@sum @i {n} mul add 65521 mod !sum")
                              for n in range(1500)),
    "large-addresses": loop("cells", 3_000_000,
                            f"@i 1024 mod {2**50} add dup load @i add dup !sum store"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, code in PROGRAMS.items():
        (folder / f"{name}.wsa").write_text(f"{code}@sum outi 10 outc end\n")


if __name__ == "__main__":
    main()
