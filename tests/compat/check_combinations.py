"""Runs pinhole-spirv-opt with many combinations of flags. Each result must be valid, and agree with
its input under `spirv-cross --reflect`.

A folder's GLSL sources are built without debug information, with -g and with -gVS. A folder of .spv
files may have a flags.tsv (name, tab, spirv-val flags)."""

import argparse
import json
import random
import tempfile
from pathlib import Path
from typing import Any

from harness import corpus, tools
from harness.script import Failure, Skip, absolute_path, option_parser, positive, run_test

PRESERVE = ["--preserve-bindings", "--preserve-interface", "--preserve-spec-constants"]
EXTRAS = ["--strip-debug", "--strip-nonsemantic", "--compact-ids", "--canonicalize-ids",
          "--trim-capabilities", "--remove-unused-interface-variables", "--remove-duplicates",
          "--flatten-decorations", "--freeze-spec-const", "--fold-spec-const-op-composite",
          "--legalize-hlsl", "--merge-return", "--eliminate-dead-members", *PRESERVE]
SINGLE_PASSES = ["--ssa-rewrite", "--inline-entry-points-exhaustive", "--private-to-local", "--ccp",
                 "--eliminate-dead-code-aggressive", "--eliminate-dead-const", "--merge-blocks",
                 "--simplify-instructions", "--if-conversion", "--loop-unroll", "--vector-dce",
                 "--eliminate-dead-branches", "--scalar-replacement", "--redundancy-elimination"]
BUILDS: list[tuple[list[str], str]] = [([], "vulkan1.0"), (["-g"], "vulkan1.2"),
                                       (["-gVS"], "vulkan1.3")]
STAGES = (".vert", ".frag", ".comp")
# These flags change or remove, on purpose, what reflection shows.
UNREFLECTABLE = {"--strip-debug", "--freeze-spec-const", "--eliminate-dead-members"}


def combinations(generator: random.Random, count: int) -> list[list[str]]:
    def some(flags: list[str]) -> list[str]:
        return [flag for flag in flags if generator.random() < 0.3]

    found = [["--strip-debug", "-Os", "--trim-capabilities"], ["-Os", "--compact-ids", *PRESERVE]]
    for _ in range(count):
        levels: list[list[str]] = [["-O"], ["-Os"], [], some(SINGLE_PASSES)]
        found.append(generator.choice(levels) + some(EXTRAS))
    return found


def reflect(module: Path) -> set[str] | None:
    """Each thing that spirv-cross reports, with its types spelt out in place of their ids."""
    finished = tools.run([tools.find("spirv-cross"), module, "--reflect"])
    try:
        report = json.loads(finished.stdout)
    except json.JSONDecodeError:
        return None
    types = report.pop("types", {})

    def spell(item: Any, open_types: tuple[str, ...]) -> Any:
        if isinstance(item, list):
            return [spell(each, open_types) for each in item]
        if not isinstance(item, dict):
            if isinstance(item, str) and item in types and item not in open_types:
                return spell(types[item], (*open_types, item))
            # What has no name is called by its id.
            return "" if isinstance(item, str) and item.strip("_0123456789") == "" else item
        if False in item.get("array_size_is_literal", []):
            item = {**item, "array": len(item["array"])}
        return {key: spell(value, open_types) for key, value in item.items()
                if key != "variable_id"}

    return {f"{kind}: {spell(item, ())}" for kind, items in report.items() for item in items}


def check_reflection(before: set[str], result: Path, flags: list[str]) -> None:
    after = reflect(result)
    if after is None:
        raise Failure("spirv-cross cannot reflect on the result")
    if changed := after - before:
        raise Failure(f"reflection changed: {min(changed)[:1500]}")
    if set(PRESERVE) <= set(flags) and "--remove-unused-interface-variables" not in flags:
        if lost := before - after:
            raise Failure(f"reflection lost: {min(lost)[:1500]}")


def build_sources(folder: Path, scratch: Path) -> list[corpus.Entry]:
    entries = []
    for source in sorted(path for path in folder.iterdir() if path.suffix in STAGES):
        for debug, env in BUILDS:
            if debug == ["-gVS"] and not tools.is_current("glslangValidator"):
                print(f"skipped {source.name} -gVS: too new for this glslangValidator")
                continue
            module = scratch / f"{source.name}{''.join(debug)}.spv"
            tools.run_checked([tools.find("glslangValidator"), "--target-env", env, *debug, source,
                               "-o", module])
            entries.append(corpus.Entry(module.name, source, module, ["--target-env", env]))
    return entries


def failures_of(options: argparse.Namespace, entry: corpus.Entry, result: Path) -> int:
    before = reflect(entry.module)
    failures = 0
    for flags in combinations(random.Random(f"{options.seed} {entry.module.name}"), options.count):
        try:
            tools.run_checked([options.pinhole, *flags, entry.module, "-o", result])
            tools.validate(result, entry.validator_flags)
            if before is not None and not UNREFLECTABLE & set(flags):
                check_reflection(before, result, flags)
        except Failure as failure:
            print(f"FAILED {' '.join(flags)} {entry.name}: {failure}", flush=True)
            failures += 1
    return failures


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("folders", nargs="+", type=absolute_path)
    parser.add_argument("--count", type=positive, default=6, help="random combinations a module")
    parser.add_argument("--step", type=positive, default=1, help="take every n-th module")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        entries = [entry for folder in options.folders
                   for entry in build_sources(folder, scratch) or corpus.read_plain_folder(folder)]
        entries = entries[options.seed % options.step::options.step]
        if not entries:
            raise Skip("there are no modules")
        failures = sum(failures_of(options, entry, scratch / "result.spv") for entry in entries)
    print(f"{len(entries)} modules, {options.count + 2} combinations each")
    if failures:
        raise Failure(f"{failures} combinations")


if __name__ == "__main__":
    run_test(main)
