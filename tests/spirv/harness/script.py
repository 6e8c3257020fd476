"""How a test script takes its options and ends."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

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
