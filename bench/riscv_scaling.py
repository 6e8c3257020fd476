#!/usr/bin/env python3
"""Times pinhole on RISC-V assembly of 50,000 instructions, and of ten times as many.

Each input is a sample repeated under new names. The GNU assembler is timed beside it.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from meter import Meter, settled_cost
from programs import DEFAULT_PINHOLE, ROOT, Command, ProgramError, find_program, run_program
from table import print_table

SMALL, LARGE = 50_000, 500_000
GCC = ["riscv64-linux-gnu-gcc", "-O2", "-march=rv64gc_zba_zbb", "-w", "-idirafter", "/usr/include"]


def compiled(source: Path) -> str:
    return run_program([*GCC, "-S", source, "-o", "-"])


def count_instructions(text: str) -> int:
    return len(re.findall(r"(?m)^\t[a-z]", text))


def repeated(samples: list[str], size: int) -> str:
    """Ends after the function with which there are `size` instructions."""
    pieces: list[str] = []
    while size > 0:
        text = samples[len(pieces) % len(samples)]
        names = set(re.findall(r"(?m)^([\w.]+):", text) + re.findall(r"\.set\s+([\w.]+)", text))
        text = re.sub(r"[\w.]+", lambda word: f"{word[0]}_{len(pieces)}" if word[0] in names
                      else word[0], text)
        text = re.sub(r"\t\.attribute.*\n", "", text) if pieces else text
        kept = ""
        for function in re.split(r"(?m)(?=^\t\.type\t.*@function)", text):
            if size > 0:
                kept += function
                size -= count_instructions(function)
        pieces.append(kept)
    return "".join(pieces)


def one_function(size: int) -> str:
    """The example's nest, over and over."""
    start, rest = (ROOT / "examples/transpose.s").read_text().split("transpose:\n")
    body = rest[:rest.index("\tret")]
    count = size // count_instructions(body)
    copies = (re.sub(r"\.L\w+", rf"\g<0>{n}", body) for n in range(count))
    return f"{start}transpose:\n{''.join(copies)}\tret\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pinhole", default=DEFAULT_PINHOLE)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            meter, path = Meter(Path(scratch), 120), Path(scratch, "in.s")
            optimize: Command = [find_program(options.pinhole), "opt", path, "-o", "/dev/null"]
            assemble: Command = [find_program("riscv64-linux-gnu-as"), path, "-o", f"{path}.o"]
            libraries = [compiled(ROOT / "tests/riscv/programs/libraries.c")]
            kernels = [compiled(each) for each in sorted(ROOT.glob("tests/riscv/kernels/*.c"))]
            rows = []
            inputs: dict[str, list[str]] = {"stb and xxhash": libraries, "kernels": kernels,
                                            "one function": []}
            for name, samples in inputs.items():
                times = []
                for size, command in ((SMALL, optimize), (SMALL, assemble), (LARGE, optimize)):
                    path.write_text(repeated(samples, size) if samples else one_function(size))
                    runs = [meter.measure(command) for _ in range(options.repeats)]
                    times.append(settled_cost(runs).cpu_seconds)
                rows.append([name, f"{times[0] * 1000:.0f}", f"{times[0] / times[1]:.2f}",
                             f"{times[2] / times[0]:.1f}"])
        except ProgramError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
    print_table("CPU time", ["input", "ms for 50,000", "/ as", "ten times as many / that"], rows)
    return 0


if __name__ == "__main__":
    sys.exit(main())
