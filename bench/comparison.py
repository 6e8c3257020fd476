"""The result of running both optimizers on one module, and figures over many such results."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from meter import Cost
from module_size import ModuleSize

LARGE_INSTRUCTIONS = 1000
SLOWEST_COUNT = 10


@dataclass(frozen=True)
class Outcome:
    cost: Cost
    size: ModuleSize


@dataclass(frozen=True)
class Comparison:
    """Ratios are pinhole's figure over spirv-opt's."""

    folder: str
    module: str
    input: ModuleSize
    pinhole: Outcome
    spirv_opt: Outcome

    @property
    def instruction_ratio(self) -> float:
        # A library module may have no functions, and a zero would void the geometric mean.
        return max(self.pinhole.size.instructions, 1) / max(self.spirv_opt.size.instructions, 1)

    @property
    def byte_ratio(self) -> float:
        return self.pinhole.size.bytes / self.spirv_opt.size.bytes

    @property
    def memory_ratio(self) -> float:
        return self.pinhole.cost.peak_kib / self.spirv_opt.cost.peak_kib


@dataclass(frozen=True)
class Failure:
    folder: str
    module: str
    culprit: str
    reason: str


@dataclass(frozen=True)
class Summary:
    modules: int
    pinhole_cpu_seconds: float
    spirv_opt_cpu_seconds: float
    speedup: float
    input_instructions: int
    pinhole_instructions: int
    spirv_opt_instructions: int
    mean_instruction_ratio: float
    worst_instruction_ratio: float
    mean_byte_ratio: float
    mean_memory_ratio_of_slowest: float
    worst_memory_ratio_of_slowest: float


def is_large(size: ModuleSize) -> bool:
    return size.instructions >= LARGE_INSTRUCTIONS


def slowest_for_spirv_opt(comparisons: Sequence[Comparison]) -> list[Comparison]:
    return sorted(comparisons, key=lambda each: -each.spirv_opt.cost.cpu_seconds)[:SLOWEST_COUNT]


def worst_by_instructions(comparisons: Sequence[Comparison], count: int) -> list[Comparison]:
    return sorted(comparisons, key=lambda each: -each.instruction_ratio)[:count]


def summarize(comparisons: Sequence[Comparison]) -> Summary:
    pinhole_seconds = sum(each.pinhole.cost.cpu_seconds for each in comparisons)
    spirv_opt_seconds = sum(each.spirv_opt.cost.cpu_seconds for each in comparisons)
    instruction_ratios = [each.instruction_ratio for each in comparisons]
    memory_ratios = [each.memory_ratio for each in slowest_for_spirv_opt(comparisons)]
    return Summary(
        modules=len(comparisons),
        pinhole_cpu_seconds=pinhole_seconds,
        spirv_opt_cpu_seconds=spirv_opt_seconds,
        speedup=spirv_opt_seconds / pinhole_seconds,
        input_instructions=sum(each.input.instructions for each in comparisons),
        pinhole_instructions=sum(each.pinhole.size.instructions for each in comparisons),
        spirv_opt_instructions=sum(each.spirv_opt.size.instructions for each in comparisons),
        mean_instruction_ratio=geometric_mean(instruction_ratios),
        worst_instruction_ratio=max(instruction_ratios),
        mean_byte_ratio=geometric_mean(each.byte_ratio for each in comparisons),
        mean_memory_ratio_of_slowest=geometric_mean(memory_ratios),
        worst_memory_ratio_of_slowest=max(memory_ratios),
    )
