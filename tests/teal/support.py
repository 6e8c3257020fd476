"""Runs the program that $PINHOLE names, and finds the public test files."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parents[2]
PINHOLE = Path(os.environ.get("PINHOLE", ROOT / "build" / "pinhole")).resolve()
SHARED = Path(os.environ.get("PINHOLE_SHARED_DIR", ROOT.parent / "shared")) / "teal"
SKIPPED = 77

# Only there so that a hang ends the test.
HANG_SECONDS = 300

# Without this a sanitizer's report would look like bad input.
os.environ["ASAN_OPTIONS"] = os.environ["UBSAN_OPTIONS"] = "exitcode=99"

Finished = subprocess.CompletedProcess[bytes]


def pinhole(*arguments: str | Path, stdin: str = "", folder: Path | None = None) -> Finished:
    return subprocess.run([PINHOLE, *arguments], input=stdin.encode(), cwd=folder,
                          capture_output=True, timeout=HANG_SECONDS)


def output_of(*arguments: str | Path, stdin: str = "") -> bytes:
    finished = pinhole(*arguments, stdin=stdin)
    if finished.returncode != 0:
        raise AssertionError(f"{arguments} exited {finished.returncode}: "
                             f"{(finished.stderr + finished.stdout).decode(errors='replace')}")
    return finished.stdout


def require_shared_files() -> None:
    if not SHARED.is_dir():
        print(f"skipped: {SHARED} is missing")
        sys.exit(SKIPPED)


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


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, contents: str | bytes) -> str:
        (self.folder / name).write_bytes(
            contents.encode() if isinstance(contents, str) else contents)
        return name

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


def main() -> NoReturn:
    result = unittest.main(exit=False).result
    sys.exit(0 if result.wasSuccessful() and result.testsRun else 1)
