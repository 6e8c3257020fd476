#!/usr/bin/env python3
"""Times `pinhole run` against other implementations of Whitespace and ETA, whole process.

NAME.ws or NAME.eta reads NAME.in, if there is one. Its output must be NAME.out, or else what
`pinhole run -O0` writes. A peer that fails on a program, or writes something else, is left out for
that program. The ratio is to the fastest peer that is left.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from meter import Meter, settled_cost
from programs import Command, ProgramError, find_program
from table import print_table
from whitespace_assembler import assemble

HERE = Path(__file__).resolve().parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=Path,
                        help=".ws, .eta and .wsa files, or folders of them (bench/whitespace)")
    parser.add_argument("--pinhole", default=f"{shlex.quote(str(HERE.parent))}/build/pinhole",
                        help="the program, with any options for `run` after it")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND",
                        help="the program's path is added, or put in place of {}; "
                             "without any, the peer is `pinhole run -O0`")
    parser.add_argument("--repeat", type=int, default=3, help="the best of so many runs counts")
    parser.add_argument("--timeout", type=int, default=60, metavar="SECONDS")
    return parser.parse_args()


def parse_peer(text: str) -> tuple[str, list[str]]:
    name, _, command = text.partition("=")
    words = shlex.split(command)
    if not words:
        raise ProgramError(f"--peer takes NAME=COMMAND, not '{text}'")
    return name, [find_program(words[0]), *words[1:]]


def find_inputs(paths: list[Path]) -> list[Path]:
    return [found for path in paths
            for found in (sorted(path.iterdir()) if path.is_dir() else [path])
            if found.suffix in (".ws", ".eta", ".wsa")]


def runnable(source: Path, scratch: Path) -> Path:
    if source.suffix != ".wsa":
        return source
    program = scratch / f"{source.stem}.ws"
    program.write_text(assemble(source.read_text()))
    return program


def with_program(command: list[str], program: Path) -> Command:
    if "{}" in command:
        return [program if word == "{}" else word for word in command]
    return [*command, program]


def output_of(command: Command, stdin: Path, timeout: int) -> bytes | None:
    with stdin.open("rb") as source:
        try:
            result = subprocess.run(command, stdin=source, capture_output=True, timeout=timeout)
        except subprocess.TimeoutExpired:
            return None
    return result.stdout if result.returncode == 0 else None


class Bench:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        program, *options = shlex.split(arguments.pinhole)
        self.pinhole = [find_program(program), "run", *options]
        self.plain = [find_program(program), "run", "-O0"]
        self.peers = dict(map(parse_peer, arguments.peer)) or {"-O0": self.plain}
        self.repeat: int = arguments.repeat
        self.timeout: int = arguments.timeout
        self.scratch = scratch
        self.meter = Meter(scratch, self.timeout)

    def time(self, command: Command, stdin: Path, expected: bytes) -> float | None:
        if output_of(command, stdin, self.timeout) != expected:
            return None
        runs = [self.meter.measure(command, stdin) for _ in range(self.repeat)]
        return settled_cost(runs).cpu_seconds

    def compare(self, source: Path) -> tuple[float, list[float | None]]:
        """Returns pinhole's time and the peers'."""
        program = runnable(source, self.scratch)
        stdin, stdout = source.with_suffix(".in"), source.with_suffix(".out")
        stdin = stdin if stdin.exists() else Path(os.devnull)
        expected = (stdout.read_bytes() if stdout.exists()
                    else output_of([*self.plain, program], stdin, self.timeout))
        if expected is None:
            raise ProgramError(f"{source}: fails or takes too long under -O0")
        own = self.time([*self.pinhole, program], stdin, expected)
        if own is None:
            raise ProgramError(f"{source}: pinhole does not give the expected output")
        return own, [self.time(with_program(command, program), stdin, expected)
                     for command in self.peers.values()]


def report(bench: Bench, sources: list[Path]) -> None:
    rows, ratios = [], []
    for source in sources:
        own, others = bench.compare(source)
        best = min((seconds for seconds in others if seconds is not None), default=None)
        if best is not None:
            ratios.append(best / own)
        rows.append([source.stem,
                     *("-" if seconds is None else f"{seconds:.4f}" for seconds in (own, *others)),
                     "-" if best is None else f"{ratios[-1]:.2f}"])
    print_table("CPU seconds", ["program", "pinhole", *bench.peers, "times faster"], rows)
    if ratios:
        print(f"geometric mean {geometric_mean(ratios):.2f}, least {min(ratios):.2f}")


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            report(Bench(arguments, Path(scratch)),
                   find_inputs(arguments.programs or [HERE / "whitespace"]))
    except (ProgramError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
