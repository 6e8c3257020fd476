"""Specialization constants: in arithmetic, in conditions, as loop bounds and as array lengths."""

import struct
from dataclasses import dataclass

from . import constants, exact
from .context import Context, Variable
from .glsl_types import BOOL, INT, UINT, Scalar, Vector
from .statements import Lines, Position, Statements, as_word, braced

FLOAT_VALUES = (0, 1, -1, 2, 0.5, -1.5, 3, 8)
FLOAT_CODES = {16: "e", 32: "f", 64: "d"}

# What glslang turns into OpSpecConstantOp. A, B: operands; P, Q: booleans; T: the type; ONE, SEVEN
# and TOP: 1, 7 and the largest value.
INTEGER_SHAPES = (
    "A + B", "A - B", "A * B", "A & B", "A | B", "A ^ B", "-A", "~A", "P ? A : B", "T(P)",
    "A << (B & SEVEN)", "A >> (B & SEVEN)", "A / ((B & SEVEN) + ONE)",
    "(A & TOP) % ((B & SEVEN) + ONE)")
BOOLEAN_SHAPES = ("!P", "P && Q", "P || Q", "P == Q", "P != Q")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


@dataclass(frozen=True)
class Setting:
    """The value that an application gives to a constant."""
    spec_id: int
    scalar: Scalar
    value: float

    def __str__(self) -> str:
        """As --set-spec-const-default-value takes it."""
        return f"{self.spec_id}:{str(self.value).lower()}"

    def to_bytes(self) -> bytes:
        if self.scalar.kind == "float":
            return struct.pack(FLOAT_CODES[self.scalar.width], self.value)
        width = 32 if self.scalar == BOOL else self.scalar.width
        return (int(self.value) % (1 << width)).to_bytes(width // 8, "little")


def literal(value: float, scalar: Scalar) -> str:
    if scalar.kind == "float":
        return exact.number(value, scalar)
    return str(value).lower() if scalar == BOOL else constants.integer_text(int(value), scalar)


class Specialization:
    def __init__(self, statements: Statements) -> None:
        self.context: Context = statements.context
        self.expressions = statements.expressions
        self.lines: Lines = []  # Global declarations.
        self.settings: list[Setting] = []
        self.lengths: list[str] = []
        context = self.context
        for scalar in (INT, UINT, BOOL, *context.random.choices(context.scalars, k=3)):
            name = self.declare(scalar, self.any_value(scalar), self.any_value(scalar))
            context.specialized.append(Variable(name, Vector(scalar), writable=False))
        for _ in range(context.random.randint(2, 8)):
            self.derive()
        for _ in range(2):
            context.trip_counts.append(self.declare(INT, *context.random.sample(range(5), 2)))
            count = self.declare(context.pick((INT, UINT)), *context.random.sample(range(1, 4), 2))
            self.lengths += [count, context.pick((f"{count} + 1", f"{count} * 2 - 1", "2"))]
        statements.extras.append((2, self.array))

    def any_value(self, scalar: Scalar) -> float:
        if scalar.kind == "float":
            return float(self.context.pick(FLOAT_VALUES))
        if scalar == BOOL:
            return self.context.chance(0.5)
        value = constants.interesting_integer(self.context, scalar.width) % (1 << scalar.width)
        return value - (1 << scalar.width) if value > scalar.largest else value

    def declare(self, scalar: Scalar, default: float, value: float) -> str:
        name, spec_id = self.context.new_name("c"), self.context.names_made
        self.lines.append(f"layout(constant_id = {spec_id}) const {scalar.name} {name}"
                          f" = {literal(default, scalar)};")
        if self.context.chance(0.85):
            self.settings.append(Setting(spec_id, scalar, value))
        return name

    def operand(self, scalar: Scalar) -> str:
        """Never a literal. Converts from another integer type at times."""
        context = self.context
        converts = scalar.is_integer and context.chance(0.2)
        kind, name = context.pick([
            (each.type, each.name) for each in context.specialized if isinstance(each.type, Vector)
            and (each.type.scalar.is_integer if converts else each.type.scalar == scalar)])
        lane = self.expressions.swizzle(kind.lanes, 1) if kind.lanes > 1 else ""
        return f"{scalar.name}({name}{lane})" if converts else name + lane

    def filled(self, shape: str, scalar: Scalar) -> str:
        for word, value in (("ONE", 1), ("SEVEN", 7), ("TOP", scalar.largest)):
            shape = shape.replace(word, literal(value, scalar))
        second = (literal(self.any_value(scalar), scalar) if self.context.chance(0.3)
                  else self.operand(scalar))
        texts = {"A": self.operand(scalar), "B": second, "T": scalar.name,
                 "P": self.operand(BOOL), "Q": self.operand(BOOL)}
        return "".join(texts.get(letter, letter) for letter in shape)

    def derive(self) -> None:
        context = self.context
        scalar = context.pick([each.type.scalar for each in context.specialized
                               if isinstance(each.type, Vector) and each.type.scalar.is_integer])
        lanes = Vector(scalar, context.random.randint(2, 4))
        vector = f"{lanes}({', '.join(self.operand(scalar) for _ in range(lanes.lanes))})"
        shuffled = vector + self.expressions.swizzle(lanes.lanes, lanes.lanes)
        kind, shape = context.weighted(
            (6, (Vector(scalar), context.pick(INTEGER_SHAPES))),
            (2, (Vector(BOOL), f"A {context.pick(COMPARISONS)} B")),
            (1, (Vector(BOOL), context.pick(BOOLEAN_SHAPES))),
            (1, (lanes, vector)), (1, (lanes, f"{vector} {context.pick('+-*^')} {shuffled}")))
        name = context.new_name("c")
        self.lines.append(f"const {kind} {name} = {self.filled(shape, scalar)};")
        context.specialized.append(Variable(name, kind, writable=False))

    def array(self, _: Position) -> Lines:
        """Two lengths may come out equal, which makes two types one."""
        context = self.context
        scalar, length = context.pick((INT, UINT)), context.pick(self.lengths)
        name, counter = context.new_name("a"), context.new_name("n")
        declaration = f"{scalar.name} {name}[{length}];"
        home = context.pick(("local", "local", "global", "struct"))
        if home == "global":
            self.lines.append(declaration)
            declaration = ""
        elif home == "struct":
            self.lines.append(f"struct S{name} {{ bool unused; {declaration} }};")
            declaration, name = f"S{name} s{name};", f"s{name}.{name}"
        hint = context.pick(("", "[[unroll]] "))
        loop = f"{hint}for (int {counter} = 0; {counter} < int({length}); {counter}++)"
        first, second = (self.expressions.value(Vector(scalar), 0) for _ in range(2))
        index = context.pick(("0", f"({length}) - 1",
                              f"{self.expressions.input_word()} % uint({length})"))
        return braced("", [
            declaration, f"{loop} {name}[{counter}] = {first} + {scalar.name}({counter});",
            f"{name}[{index}] ^= {second};",
            f"{loop} digest = digest * 31u + {as_word(f'{name}[{counter}]', scalar)};"])
