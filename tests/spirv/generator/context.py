"""What is known at the point of the shader that is being written."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from .exact import Exact
from .glsl_types import Scalar, Type, Vector

INPUT_WORDS = 8
SCRATCH_WORDS = 4  # The output words that the shader also reads; a power of two.
OUTPUT_WORDS = 8

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    writable: bool = True


@dataclass(frozen=True)
class Function:
    name: str
    result: Type | None
    parameters: tuple[tuple[str, Type], ...]  # Each with "in", "out" or "inout".
    size: int  # In statements, with its calls inlined.
    discards: bool = False


@dataclass
class Context:
    random: random.Random
    scalars: list[Scalar]  # The commoner ones more than once.
    aggregates: list[Type] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    # Expressions in scope, to be repeated for value numbering to find.
    seen: list[tuple[Vector, str | Exact]] = field(default_factory=list)
    # Declarations for the top of the current function.
    prologue: list[str] = field(default_factory=list)
    # Specialization constants, and what is computed from them alone.
    specialized: list[Variable] = field(default_factory=list)
    trip_counts: list[str] = field(default_factory=list)  # Such constants, from 0 to 4.
    has_atomics: bool = True
    budget: int = 0  # Statements left for the current function.
    only_constants: bool = False
    names_made: int = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: Sequence[Choice]) -> Choice:
        return self.random.choice(choices)

    def weighted(self, *choices: tuple[float, Choice]) -> Choice:
        weights, values = zip(*choices)
        chosen: Choice = self.random.choices(values, weights)[0]
        return chosen

    def new_name(self, prefix: str) -> str:
        self.names_made += 1
        return f"{prefix}{self.names_made}"

    def any_vector(self) -> Vector:
        return Vector(self.pick(self.scalars), self.pick((1, 1, 1, 1, 1, 2, 2, 3, 4)))

    def any_type(self) -> Type:
        if self.aggregates and self.chance(0.25):
            return self.pick(self.aggregates)
        return self.any_vector()

    def hidden(self, wanted: Type, constant: str) -> str:
        """Puts a constant in a variable, or glslang would do the folding itself."""
        name = self.new_name("k")
        self.prologue.append(f"{wanted} {name} = {constant};")
        return name

    @contextmanager
    def scope(self) -> Iterator[None]:
        variable_count, seen_count = len(self.variables), len(self.seen)
        yield
        del self.variables[variable_count:], self.seen[seen_count:]

    @contextmanager
    def constants_only(self, wanted: bool) -> Iterator[None]:
        before = self.only_constants
        self.only_constants |= wanted
        yield
        self.only_constants = before
