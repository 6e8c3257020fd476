"""How a test script takes its options and ends."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn, Protocol, TypeVar

EXIT_SKIPPED = 77


class Failure(Exception):
    """A check did not hold."""


class Skip(Exception):
    """This machine lacks something that the check needs."""


def absolute_path(text: str) -> Path:
    return Path(text).absolute()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def option_parser(description: str | None, runs_shaders: bool = False) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pinhole", type=absolute_path, required=True,
                        help="the program under test")
    if runs_shaders:
        parser.add_argument("--runner", type=absolute_path,
                            help="spirv-run-compute, or spirv-run-fragment")
    return parser


class Named(Protocol):
    @property
    def name(self) -> str: ...


Example = TypeVar("Example", bound=Named)


def check_each(description: str | None, examples: Iterable[Example],
               check: Callable[[Example, Path, Path], None]) -> None:
    """Calls `check` with each example, the program and a folder, and reports all that fail."""
    options = option_parser(description).parse_args()
    failures = []
    with tempfile.TemporaryDirectory() as folder:
        for example in examples:
            try:
                check(example, options.pinhole, Path(folder))
            except Failure as failure:
                failures.append(f"{example.name}: {failure}")
    if failures:
        raise Failure("\n".join(failures))


def run_test(test: Callable[[], None]) -> NoReturn:
    try:
        test()
    except Skip as reason:
        print(f"skipped: {reason}")
        sys.exit(EXIT_SKIPPED)
    except Failure as reason:
        print(f"FAILED: {reason}")
        sys.exit(1)
    sys.exit(0)
