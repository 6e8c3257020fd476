"""Random float expressions, kept exact by the bookkeeping of exact.py."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from . import constants, exact
from .context import Context
from .exact import Exact
from .glsl_types import BOOL, FLOAT, INT, Matrix, Vector

if TYPE_CHECKING:
    from .expressions import Expressions

POWERS_OF_TWO = (1, -1, 2, -2, 4, 0.5)


class Floats:
    def __init__(self, context: Context, expressions: "Expressions") -> None:
        self.context = context
        self.expressions = expressions

    def value(self, wanted: Vector, depth: int) -> Exact:
        context = self.context
        if depth <= 0:
            return self.leaf(wanted)
        make = context.weighted(
            (8, self.with_constants), (6, self.arithmetic), (3, self.unary), (3, self.selection),
            (1, self.blend), (1, self.remainder), (2, self.moved), (2, self.converted),
            (1.5 * (wanted.lanes == 1), self.dot),
            (4 * (wanted.lanes > 1 and wanted.scalar == FLOAT), self.transformed))
        result = make(wanted, depth - 1)
        if not result.fits(wanted.scalar):
            return self.value(wanted, depth - 1)
        if "call" not in result.text and depth == 1:
            context.seen.append((wanted, result))
        return result

    def operand(self, wanted: Vector, depth: int) -> Exact:
        return self.value(wanted, depth if self.context.chance(0.6) else 0)

    def leaf(self, wanted: Vector) -> Exact:
        context = self.context
        if special := self.expressions.specialized(wanted):
            return exact.stored(special, wanted.scalar)
        if context.only_constants or context.chance(0.06):
            literal = constants.any_floats(context, wanted)
            return replace(literal, text=context.hidden(wanted, literal.text))
        repeats = [each for kind, each in context.seen
                   if kind == wanted and isinstance(each, Exact)]
        if repeats and context.chance(0.15):
            return context.pick(repeats)
        if place := self.expressions.place(wanted):
            return exact.stored(place, wanted.scalar)
        return self.from_integer(wanted, 0)

    def from_integer(self, wanted: Vector, depth: int) -> Exact:
        source = self.expressions.value(Vector(INT, wanted.lanes), depth)
        return Exact(f"{wanted}(({source} & 15) - 7)", 8, 1)

    def converted(self, wanted: Vector, depth: int) -> Exact:
        source = Vector(self.context.pick(self.context.scalars), wanted.lanes)
        if source.scalar.kind == "float":
            value = exact.storable(self.value(source, depth), source.scalar, wanted.scalar)
            return replace(value, text=f"{wanted}({value.text})")
        text = self.expressions.value(source, depth)
        if source.scalar == BOOL:
            return Exact(f"{wanted}({text})", 1, 1)
        # The top three bits, with the sign if there is one.
        return Exact(f"{wanted}({text} >> {source.scalar.width - 3})", 8, 1)

    def moved(self, wanted: Vector, depth: int) -> Exact:
        text = self.expressions.call_returning(wanted) or self.expressions.rearranged(wanted, depth)
        return exact.stored(text, wanted.scalar)

    def with_constants(self, wanted: Vector, depth: int) -> Exact:
        """A chain such as -(x * 3) / 2, which is what the merging rules look for."""
        context = self.context
        value = self.operand(wanted, depth)
        family = context.pick(("+-n", "*/n", "+-*/n"))
        for _ in range(context.pick((1, 2, 2, 3))):
            operator = context.pick(family)
            if operator == "n":
                value = replace(value, text=f"(-{value.text})")
            elif operator == "/":
                divisor = constants.floats(context, wanted, POWERS_OF_TWO)
                value = exact.product(f"({value.text} / {divisor.text})", value,
                                      Exact("", 1 / divisor.step, 1 / divisor.bound))
            else:
                sides = [value, constants.any_floats(context, wanted)]
                context.random.shuffle(sides)
                value = self.combined(operator, *sides)
        return value

    @staticmethod
    def combined(operator: str, left: Exact, right: Exact) -> Exact:
        text = f"({left.text} {operator} {right.text})"
        if operator == "*":
            return exact.product(text, left, right)
        return exact.total(text, left, right)

    def arithmetic(self, wanted: Vector, depth: int) -> Exact:
        context = self.context
        left = self.operand(wanted, depth)
        if context.chance(0.15):
            # The only divisors with an exact reciprocal are powers of two.
            first, second = (constants.floats(context, wanted, (2, -2, 0.5, 1)) for _ in range(2))
            divisor = f"({self.expressions.selector(wanted, 0)} ? {first.text} : {second.text})"
            return exact.product(f"({left.text} / {divisor})", left, Exact("", 2, 0.5))
        right = left if context.chance(0.15) else self.operand(
            Vector(wanted.scalar) if context.chance(0.25) else wanted, depth)
        result = self.combined(context.pick("+-*"), left, right)
        if context.chance(0.25):
            return self.combined(context.pick("+-"), result, context.pick((left, right)))
        return result

    def unary(self, wanted: Vector, depth: int) -> Exact:
        value = self.operand(wanted, depth)
        for _ in range(self.context.pick((1, 1, 2))):
            name = self.context.pick(("-", "abs", "sign", "floor", "ceil", "trunc", "roundEven",
                                      "fract"))
            # fract(x) may be rewritten as x - floor(x).
            bound = {"-": value.bound, "abs": value.bound,
                     "fract": 2 * value.bound + 1}.get(name, value.bound + 1)
            value = Exact(f"({name}({value.text}))", bound, value.step)
        return value

    def selection(self, wanted: Vector, depth: int) -> Exact:
        context = self.context
        x = self.operand(wanted, depth)
        y = context.weighted((1, x), (3, constants.any_floats(context, wanted)),
                             (5, self.leaf(wanted)))
        low, high = (constants.floats(context, wanted, ends) for ends in ((0, -1, -2.5), (0, 1, 3)))
        texts: tuple[Callable[[], str], ...] = (
            lambda: f"min({x.text}, {y.text})",
            lambda: f"max({x.text}, {y.text})",
            lambda: f"step({x.text}, {y.text})",
            lambda: f"clamp({x.text}, {low.text}, {high.text})",
            lambda: f"mix({x.text}, {y.text}, "
                    f"{self.expressions.value(Vector(BOOL, wanted.lanes), depth)})")
        return exact.either(context.pick(texts)(), x, y, low, high, Exact("", 1, 1))

    def blend(self, wanted: Vector, depth: int) -> Exact:
        x, y = self.operand(wanted, depth), self.leaf(wanted)
        weight = constants.floats(self.context, wanted, (0, 1, 0, 1, 0.5))
        if self.context.chance(0.4):
            text = f"fma({y.text}, {weight.text}, {x.text})"
            return exact.total(text, exact.product("", y, weight), x)
        return exact.product(f"mix({x.text}, {y.text}, {weight.text})",
                             exact.total("", x, x, y), weight)

    def remainder(self, wanted: Vector, depth: int) -> Exact:
        x = self.operand(wanted, depth)
        divisor = constants.floats(self.context, wanted, (1, 1, 2, 4))
        return Exact(f"mod({x.text}, {divisor.text})", 2 * x.bound + 4, x.step / 4)

    def dot(self, wanted: Vector, depth: int) -> Exact:
        kind = Vector(wanted.scalar, self.context.random.randint(2, 4))
        x = self.operand(kind, depth)
        y = self.context.pick((self.leaf(kind), constants.floats(self.context, kind, (0, 0, 1, 2))))
        return exact.product(f"dot({x.text}, {y.text})", x, y, kind.lanes)

    def matrix(self, wanted: Matrix) -> Exact:
        def plain(kind: Matrix) -> Exact:
            return exact.stored(self.expressions.value(kind, 0), FLOAT)

        form = self.context.weighted((6, "plain"), (1, "scaled"), (1, "sum"), (1, "outer"),
                                     (1, "product"), (1, "diagonal"))
        if form == "outer":
            column, row = (self.leaf(Vector(FLOAT, n)) for n in (wanted.rows, wanted.columns))
            return exact.product(f"outerProduct({column.text}, {row.text})", column, row)
        factor = constants.any_floats(self.context, Vector(FLOAT))
        if form == "diagonal":
            return replace(factor, text=f"{wanted}({factor.text})")
        value = plain(wanted)
        if form == "product":
            square = constants.constant(self.context, Matrix(wanted.columns, wanted.columns))
            return exact.product(f"({value.text} * {square})", value, Exact("", 8, 0.5),
                                 wanted.columns)
        if form == "sum":
            return self.combined(self.context.pick("+-"), value, plain(wanted))
        return self.combined("*", value, factor) if form == "scaled" else value

    def transformed(self, wanted: Vector, depth: int) -> Exact:
        inner = self.context.pick((2, 2, 3))
        vector = self.operand(Vector(FLOAT, inner), depth)
        if self.context.chance(0.5):
            left, right = self.matrix(Matrix(inner, wanted.lanes)), vector
        else:
            left, right = vector, self.matrix(Matrix(wanted.lanes, inner))
        return exact.product(f"({left.text} * {right.text})", left, right, inner)
