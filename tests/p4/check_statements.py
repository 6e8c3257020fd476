"""Runs seeded random controls and parsers, on all their inputs, before and after pinhole. Also
requires that each comment is kept, and that --diff gives `patch` the same result."""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from notation import comments_of
from running import P4C_FORMS, finish, optimize, optimize_to_the_end
from statements import PRELUDE, Generator, behaviour, parse_bodies


def patched(text: str, patch: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.p4")
        path.write_bytes(text.encode())
        subprocess.run(["patch", "--quiet", "--binary", "--fuzz=0", path], input=patch.encode(),
                       check=True)
        return path.read_bytes().decode()


def check(programs: list[str], line_end: str, *flags: str) -> list[str]:
    text = (PRELUDE + "".join(programs)).replace("\n", line_end)
    output = optimize_to_the_end(text, *flags)
    problems = [f"with {flags}, this behaves differently:\n{program}"
                for program, before, after in zip(programs, parse_bodies(text),
                                                  parse_bodies(output), strict=True)
                if any(behaviour(before, n) != behaviour(after, n) for n in range(32))]
    if output == text or comments_of(output) != comments_of(text):
        problems.append(f"with {flags}, nothing changes or comments do")
    if set(re.findall(r"\r?\n", output)) != {line_end}:
        problems.append(f"with {flags}, the line ends change")
    if P4C_FORMS in flags and re.search(r"^parser(?:(?!^\}).)*\bif\b", output, re.M | re.S):
        problems.append("an `if` is left in a parser")
    if shutil.which("patch") and patched(text, optimize(text, *flags, "--diff")) != output:
        problems.append(f"with {flags}, the patch gives another result")
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    programs = [Generator(options.seed + n, is_parser=n % 2 == 1).program(f"p{n}")
                for n in range(options.count)]
    problems = (check(programs, "\n") + check(programs, "\r\n", P4C_FORMS) +
                check(programs, "\n", "-O0", "-fremove-parser-if", "-fswap-negated-if"))
    print(f"{len(programs)} programs")
    finish(sorted(problems, key=len))


if __name__ == "__main__":
    main()
