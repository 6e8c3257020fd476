"""How a row of docs/limits.md is tested."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from support import ROOT

MOST_MEMORY = 1 << 30
UNITS = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}


@dataclass
class Run:
    """A file that is given as a number is that many zero bytes, and takes no room on the disk."""
    command: str
    files: Mapping[str, str | bytes | int]


@dataclass
class Limit:
    """`make` gives runs that need this much of what is limited. `sign` is a pattern that a run's
    messages or the output have if, and only if, it needs too much."""
    make: Callable[[int], Run | list[Run]]
    sign: str
    status: int = 1
    status_within: int = 0
    # Where a run just within the limit would take too long, or sizes go up in steps.
    within: int | None = None
    beyond: int | None = None
    # Another size past the limit, at which a missing guard would crash.
    far: int | None = None
    memory: int = MOST_MEMORY


@dataclass
class NoLimit:
    """Each run, at a size that recursion or a quadratic step would not survive."""
    size: int
    makers: list[Callable[[int], Run]]


Rows = dict[str, Limit | NoLimit]


def repeat(template: str, count: int, backwards: bool = False) -> str:
    """{n} counts from 0, and {m} from 1."""
    numbers = reversed(range(count)) if backwards else range(count)
    return "".join(template.format(n=n, m=n + 1) + "\n" for n in numbers)


def documented_rows() -> dict[tuple[str, str], int | None]:
    """The value of each row, by its input and its name. None stands for "No limit"."""
    rows: dict[tuple[str, str], int | None] = {}
    kind = ""
    lines = re.findall(r"^\|(.*?)\|(.*?)\|(.*?)\|", (ROOT / "docs/limits.md").read_text(), re.M)
    for first, name, value in lines[2:]:
        kind = first.strip() or kind
        number = re.match(r" ([\d,]+) ?(\w*)", value)
        rows[kind, name.strip()] = (int(number[1].replace(",", "")) * UNITS.get(number[2], 1)
                                    if number else None)
    return rows
