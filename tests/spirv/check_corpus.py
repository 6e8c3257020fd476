"""Optimizes every module in some folders: each must stay valid and keep its reflection.

A folder has either a modules.tsv that lists sources, or .spv files and optionally a flags.tsv
(name, tab, spirv-val flags)."""

import argparse
import functools
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import corpus, tools
from harness.listing import read_listing
from harness.reflection import check_reflection
from harness.script import Failure, Skip, absolute_path, option_parser, positive, run_test


def check_entry(options: argparse.Namespace, entry: corpus.Entry) -> None:
    try:
        entry.build()
        tools.validate(entry.module, entry.validator_flags)
    except Failure as failure:
        raise tools.unusable_input(failure, *filter(None, (entry.builder, "spirv-val"))) from None
    with tempfile.TemporaryDirectory() as folder:
        optimized = Path(folder) / "out.spv"
        tools.optimize(options.pinhole, entry.module, optimized, options.flag)
        tools.validate(optimized, entry.validator_flags)
        check_reflection(read_listing(entry.module), read_listing(optimized))


def outcome_of(options: argparse.Namespace, entry: corpus.Entry) -> Failure | Skip | None:
    try:
        check_entry(options, entry)
    except (Failure, Skip) as outcome:
        return outcome
    return None


def check_all(options: argparse.Namespace, cache: Path) -> None:
    entries = [entry for folder in options.folders for entry in corpus.read_entries(folder, cache)
               if options.only in entry.name]
    if not entries:
        raise Failure(f"no name contains {options.only!r}")
    corpus.compile_glsl_ahead(entries, cache)
    failed = skipped = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(functools.partial(outcome_of, options), entries)
        for entry, outcome in zip(entries, outcomes):
            if isinstance(outcome, Skip):
                skipped += 1
                print(f"skipped {entry.name}: {outcome}")
            elif outcome:
                failed += 1
                print(f"FAILED {entry.name} ({entry.module}): {outcome}", flush=True)
    print(f"{len(entries) - failed - skipped} of {len(entries)} modules passed, {skipped} skipped")
    if failed:
        raise Failure(f"{failed} modules")
    if skipped == len(entries):
        raise Skip("no module could be judged")


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("folders", nargs="+", type=absolute_path)
    parser.add_argument("--cache", type=absolute_path, help="where built modules stay between runs")
    parser.add_argument("--only", default="", metavar="TEXT", help="only names that contain it")
    parser.add_argument("--flag", action="append", default=[],
                        help="for pinhole, as in --flag=-O0")
    parser.add_argument("--jobs", type=positive, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cache = options.cache or Path(folder)
        cache.mkdir(parents=True, exist_ok=True)
        check_all(options, cache)


if __name__ == "__main__":
    run_test(main)
