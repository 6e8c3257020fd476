"""Runs TEAL through pinhole, and finds the public test files."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn

from support import PINHOLE, SHARED_ROOT, Finished, FolderCase

SHARED = SHARED_ROOT / "teal"

# Only there so that a hang ends the test.
HANG_SECONDS = 300


def pinhole(*arguments: str | Path, stdin: str = "", folder: Path | None = None) -> Finished:
    return subprocess.run([PINHOLE, *arguments], input=stdin.encode(), cwd=folder,
                          capture_output=True, timeout=HANG_SECONDS)


def output_of(*arguments: str | Path, stdin: str = "") -> bytes:
    finished = pinhole(*arguments, stdin=stdin)
    if finished.returncode != 0:
        raise AssertionError(f"{arguments} exited {finished.returncode}: "
                             f"{(finished.stderr + finished.stdout).decode(errors='replace')}")
    return finished.stdout


def template_options(source: str) -> list[str]:
    """One of Puya's tests has a prefix of its own."""
    return ["--template-prefix=PRFX_"] if "PRFX_" in source else []


def shared_programs() -> list[Path]:
    """Tealish's recipes are fragments, with no version."""
    return [path for path in sorted(SHARED.rglob("*.teal"))
            if "#pragma version" in path.read_text()]


def sweep_options(description: str | None, count: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--count", type=int, default=count, help="how many cases to try")
    parser.add_argument("--seed", type=int, default=0, help="which ones")
    return parser


def finish(faults: list[str], summary: str) -> NoReturn:
    print(*faults, f"{summary}; {len(faults)} faults", sep="\n")
    sys.exit(1 if faults else 0)


def program(code: str, version: int = 11) -> str:
    return f"#pragma version {version}\n{code}\n"


class Case(FolderCase):
    def pinhole(self, *arguments: str, status: int = 0) -> Finished:
        finished = pinhole(*arguments, folder=self.folder)
        self.assertEqual(finished.returncode, status,
                         (arguments, finished.stderr, finished.stdout))
        return finished

    def on(self, command: str, source: str | bytes, *options: str, status: int = 0) -> Finished:
        output = ["-o", "-"] if command in ("opt", "compile") else []
        return self.pinhole(command, self.write("in.teal", source), *options, *output,
                            status=status)

    def bytecode(self, source: str | bytes, *options: str) -> str:
        return self.on("compile", source, *options).stdout.hex()

    def optimized(self, source: str | bytes, *options: str) -> str:
        return self.on("opt", source, *options).stdout.decode()

    def evaluate(self, source: str, scenario: Any = None, *options: str) -> Any:
        if scenario is not None:
            options += ("--scenario", self.write("scenario.json", json.dumps(scenario)))
        return json.loads(self.on("run", source, "--json", *options).stdout)

    def compare(self, first: str, second: str, *options: str, status: int = 0) -> Any:
        return json.loads(self.pinhole("compare", self.write("a.teal", first),
                                       self.write("b.teal", second), "--json", *options,
                                       status=status).stdout)
