"""Prints the results of compare.py as tables or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from comparison import (LARGE_INSTRUCTIONS, Comparison, Failure, Summary, is_large,
                        slowest_for_spirv_opt, summarize, worst_by_instructions)
from table import print_table


def select_subsets(comparisons: Sequence[Comparison]) -> dict[str, list[Comparison]]:
    large = [each for each in comparisons if is_large(each.input)]
    subsets = {"all": list(comparisons), "large": large}
    return {name: members for name, members in subsets.items() if members}


def split_by_folder(comparisons: Sequence[Comparison]) -> dict[str, list[Comparison]]:
    folders: dict[str, list[Comparison]] = {}
    for each in comparisons:
        folders.setdefault(each.folder, []).append(each)
    return folders


def module_path(result: Comparison | Failure) -> str:
    return f"{result.folder}/{result.module}"


def print_summaries(title: str, comparisons: Sequence[Comparison]) -> None:
    def row(name: str, summary: Summary) -> list[str]:
        return [name, str(summary.modules), f"{summary.pinhole_cpu_seconds:.3f}",
                f"{summary.spirv_opt_cpu_seconds:.3f}", f"{summary.speedup:.1f}",
                f"{summary.mean_instruction_ratio:.3f}", f"{summary.worst_instruction_ratio:.3f}",
                f"{summary.mean_byte_ratio:.3f}", f"{summary.mean_memory_ratio_of_slowest:.3f}",
                f"{summary.worst_memory_ratio_of_slowest:.3f}"]

    groups = [*split_by_folder(comparisons).items(), ("total", list(comparisons))]
    print_table(title, ["folder", "modules", "pinhole s", "spirv-opt s", "speedup",
                        "instructions", "worst", "bytes", "memory", "worst"],
                [row(name, summarize(members)) for name, members in groups])


def print_worst(title: str, comparisons: Sequence[Comparison]) -> None:
    print_table(title, ["module", "input", "pinhole", "spirv-opt", "ratio"],
                [[module_path(each), str(each.input.instructions),
                  str(each.pinhole.size.instructions), str(each.spirv_opt.size.instructions),
                  f"{each.instruction_ratio:.3f}"] for each in comparisons])


def print_slowest(comparisons: Sequence[Comparison]) -> None:
    print_table("Slowest for spirv-opt",
                ["module", "pinhole ms", "spirv-opt ms", "pinhole KiB", "spirv-opt KiB", "memory"],
                [[module_path(each), f"{each.pinhole.cost.cpu_seconds * 1000:.1f}",
                  f"{each.spirv_opt.cost.cpu_seconds * 1000:.1f}", str(each.pinhole.cost.peak_kib),
                  str(each.spirv_opt.cost.peak_kib), f"{each.memory_ratio:.3f}"]
                 for each in slowest_for_spirv_opt(comparisons)])


def print_text(comparisons: Sequence[Comparison], failures: Sequence[Failure],
               worst_count: int) -> None:
    print("Instructions, bytes and memory are geometric means of pinhole over spirv-opt.\n"
          "Memory is the peak on the row's ten modules slowest for spirv-opt.\n"
          f"A large module has at least {LARGE_INSTRUCTIONS} instructions as input.\n")
    subsets = select_subsets(comparisons)
    if len(subsets.get("large", [])) == len(comparisons):
        subsets.pop("all", None)
    for name, members in subsets.items():
        print_summaries(f"{name.capitalize()} modules", members)
    for name, members in subsets.items():
        print_worst(f"Worst instruction ratios, {name} modules",
                    worst_by_instructions(members, worst_count))
    print_slowest(comparisons)
    print_table("Failures, left out of every figure above", ["module", "culprit", "reason"],
                [[module_path(each), each.culprit, each.reason] for each in failures],
                text_columns=3)


def print_json(comparisons: Sequence[Comparison], failures: Sequence[Failure],
               worst_count: int) -> None:
    def describe(group: Sequence[Comparison]) -> dict[str, object]:
        return {name: {**asdict(summarize(members)),
                       "worst_modules": {module_path(each): each.instruction_ratio for each
                                         in worst_by_instructions(members, worst_count)}}
                for name, members in select_subsets(group).items()}

    folders = split_by_folder(comparisons)
    print(json.dumps({"total": describe(comparisons),
                      "folders": {name: describe(members) for name, members in folders.items()},
                      "modules": [asdict(each) for each in comparisons],
                      "failures": [asdict(each) for each in failures]}, indent=1))
