"""Measures how an optimizer's cost grows when a generated shader becomes ten times as big."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from meter import Cost, Meter, settled_cost
from optimizers import Optimizer
from table import print_table

SIZE_FACTOR = 10


@dataclass(frozen=True)
class Growth:
    """The net ratios leave out the cost at size 1, which is mostly process start-up.

    A net ratio is None when the cost at N is too close to that floor to divide by.
    """

    shape: str
    optimizer: str
    size: int
    at_1: Cost
    at_n: Cost
    at_10n: Cost
    time_ratio: float
    net_time_ratio: float | None
    memory_ratio: float
    net_memory_ratio: float | None


def net_ratio(floor: float, small: float, big: float) -> float | None:
    return (big - floor) / (small - floor) if small >= 1.5 * floor else None


def measure_growth(optimizer: Optimizer, meter: Meter, repeats: int, shape: str, size: int,
                   modules: Sequence[Path], output: Path) -> Growth:
    """The modules are the shape at sizes 1, N and 10N."""
    # Taking turns spreads a busy spell of the machine over all the sizes.
    rounds = [[optimizer.run(meter, module, output) for module in modules] for _ in range(repeats)]
    floor, small, big = (settled_cost(runs) for runs in zip(*rounds))
    return Growth(shape, optimizer.name, size, floor, small, big,
                  time_ratio=big.cpu_seconds / small.cpu_seconds,
                  net_time_ratio=net_ratio(floor.cpu_seconds, small.cpu_seconds, big.cpu_seconds),
                  memory_ratio=big.peak_kib / small.peak_kib,
                  net_memory_ratio=net_ratio(floor.peak_kib, small.peak_kib, big.peak_kib))


def print_growths(growths: Sequence[Growth]) -> None:
    def ratio(value: float | None) -> str:
        return "-" if value is None else f"{value:.1f}"

    print_table("Growth from N to 10N (net: without the cost at size 1; -: N is too small to tell)",
                ["shape", "program", "N", "ms at N", "at 10N", "ratio", "net",
                 "KiB at N", "at 10N", "ratio", "net"],
                [[each.shape, each.optimizer, str(each.size),
                  f"{each.at_n.cpu_seconds * 1000:.1f}", f"{each.at_10n.cpu_seconds * 1000:.1f}",
                  ratio(each.time_ratio), ratio(each.net_time_ratio),
                  str(each.at_n.peak_kib), str(each.at_10n.peak_kib),
                  ratio(each.memory_ratio), ratio(each.net_memory_ratio)] for each in growths],
                text_columns=2)
