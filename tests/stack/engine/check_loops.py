#!/usr/bin/env python3
"""Runs seeded looping programs in every engine. Output, messages and status must be those of -O0.

Each program is also run with a limit on its steps, which must end it at the same instruction.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from loop_programs import EtaWriter, WhitespaceWriter, make_input

MOST_STEPS = 2_000_000
ENGINES: list[list[str]] = [
    [], ["--warm-up=0"], ["--warm-up=1"], ["--warm-up=3"],
    ["--warm-up=2", "--engine=interpreter"]]
FLAGS = ["-fno-ranges", "-fno-inline", "-fno-promote-cells", "--max-memory=1M"]

Outcome = tuple[int, bytes, bytes]


def run(pinhole: str, options: list[str], program: Path, text: bytes) -> Outcome:
    result = subprocess.run([pinhole, "run", *options, program], input=text, capture_output=True,
                            timeout=120)
    return result.returncode, result.stdout, result.stderr


def check(pinhole: str, seed: int, folder: Path) -> str:
    """Returns how the program ended."""
    random = Random(seed)
    is_eta = seed % 5 == 0
    program = folder / f"{seed}.{'eta' if is_eta else 'ws'}"
    program.write_text(EtaWriter(seed).program() if is_eta else WhitespaceWriter(seed).program())
    text = make_input(seed)
    shared = [f"--division={random.choice(['floor', 'truncate'])}", "--eof=-1"]

    def compare(expected: Outcome, options: list[str]) -> None:
        if run(pinhole, [*shared, *options], program, text) != expected:
            sys.exit(f"seed {seed} differs from -O0 with {' '.join([*shared, *options])}")

    limit = f"--max-steps={random.randrange(30_000)}"
    compare(run(pinhole, ["-O0", *shared, limit], program, text), [limit, *random.choice(ENGINES)])
    expected = run(pinhole, ["-O0", *shared, f"--max-steps={MOST_STEPS}"], program, text)
    if b"too many steps" in expected[2]:
        return "ran too long"
    for engine in ENGINES:
        compare(expected, engine)
    compare(expected, ["--warm-up=2", random.choice(FLAGS)])
    return "failed" if expected[0] else "ended"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pinhole")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--keep", type=Path, help="a folder to leave the programs in")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.count)
    with tempfile.TemporaryDirectory() as scratch:
        endings = Counter(check(arguments.pinhole, seed, arguments.keep or Path(scratch))
                          for seed in seeds)
    print(", ".join(f"{count} {ending}" for ending, count in sorted(endings.items())))
    if endings["ended"] < len(seeds) // 3:
        sys.exit("too few programs ran to their end to show much")


if __name__ == "__main__":
    main()
