"""Float expressions that never round, however fast math regroups, fuses or distributes them.

Each carries a bound and a step: its value is a multiple of the step, and the bound is what it
would come to if every term had the same sign. While bound / step fits the significand, the same
holds for every intermediate result of any regrouping."""

from dataclasses import dataclass

from .glsl_types import Scalar

SUFFIXES = {16: "hf", 32: "", 64: "lf"}
# Doubles get less than they could hold, so that they convert to 32-bit integers.
PRECISION = {16: 2.0 ** 10, 32: 2.0 ** 23, 64: 2.0 ** 30}


@dataclass(frozen=True)
class Exact:
    text: str
    bound: float
    step: float

    def fits(self, scalar: Scalar) -> bool:
        # Counting both as at least 1 also rules out overflow and denormals.
        return max(self.bound, 1) / min(self.step, 1) <= PRECISION[scalar.width]


def number(value: float, scalar: Scalar) -> str:
    text = f"{float(value)}{SUFFIXES[scalar.width]}"
    return f"({text})" if text[0] == "-" else text


def stored(text: str, scalar: Scalar) -> Exact:
    """What holds for every float in a variable, a parameter or a function's result."""
    return Exact(text, 8, 0.5) if scalar.width == 16 else Exact(text, 64, 0.25)


def storable(value: Exact, scalar: Scalar, destination: Scalar | None = None) -> Exact:
    """Brings a value onto the grid and into the range of stored(), without converting it."""
    limits = stored("", destination or scalar)
    text, bound = value.text, value.bound
    if value.step < limits.step:
        text, bound = f"floor({text})", bound + 1
    if bound > limits.bound:
        text = f"clamp({text}, {number(-limits.bound, scalar)}, {number(limits.bound, scalar)})"
    return Exact(text, min(bound, limits.bound), max(value.step, limits.step))


def either(text: str, *values: Exact) -> Exact:
    return Exact(text, max(value.bound for value in values), min(value.step for value in values))


def total(text: str, *values: Exact) -> Exact:
    return Exact(text, sum(value.bound for value in values), min(value.step for value in values))


def product(text: str, left: Exact, right: Exact, terms: int = 1) -> Exact:
    """A sum of `terms` products. No factor counts as making room, as it may be applied last."""
    return Exact(text, terms * max(left.bound, 1) * max(right.bound, 1),
                 min(left.step, 1) * min(right.step, 1))
