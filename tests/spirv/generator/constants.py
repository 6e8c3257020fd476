"""Constants, drawn mostly from the values that folds look for."""

from collections.abc import Callable

from . import exact
from .context import Context
from .glsl_types import Scalar, Type, Vector, parts


def integer_text(value: int, scalar: Scalar) -> str:
    """Wraps the value into the type."""
    value %= 1 << scalar.width
    long = "l" if scalar.width == 64 else ""
    if scalar.width < 32 or value > scalar.largest:
        return f"{scalar.name}({value:#x}u{long})"
    return f"{value}{'u' if scalar.kind == 'uint' else ''}{long}"


def interesting_integer(context: Context, width: int) -> int:
    power = 1 << context.random.randrange(width)
    sign = 1 << width - 1
    return context.weighted(
        (3, context.pick((0, 1, -1, 2))),
        (5, context.random.randint(-9, 17)),
        (3, context.pick((power, power - 1, -power, power + 1))),
        (1, context.pick((sign, sign - 1, sign + 1))),
        (2, context.random.getrandbits(width)))


def lanes_text(context: Context, wanted: Vector, lane: Callable[[], str]) -> str:
    if wanted.lanes == 1:
        return lane()
    count = 1 if context.chance(0.3) else wanted.lanes
    return f"{wanted}({', '.join(lane() for _ in range(count))})"


def integers(context: Context, wanted: Vector, lane: Callable[[], int]) -> str:
    return lanes_text(context, wanted, lambda: integer_text(lane(), wanted.scalar))


def floats(context: Context, wanted: Vector, choices: tuple[float, ...]) -> exact.Exact:
    values = []

    def lane() -> str:
        values.append(float(context.pick(choices)))
        return exact.number(values[-1], wanted.scalar)

    text = lanes_text(context, wanted, lane)
    return exact.Exact(text, max(abs(value) for value in values),
                       min(1 / value.as_integer_ratio()[1] for value in values))


def any_floats(context: Context, wanted: Vector) -> exact.Exact:
    """Always storable."""
    return floats(context, wanted, (0, 0, -0.0, 1, 1, 1, -1, 2, -2, 0.5, -0.5, 1.5, 2.5, 3, -5, 8))


def constant(context: Context, wanted: Type) -> str:
    if not isinstance(wanted, Vector):
        return f"{wanted}({', '.join(constant(context, part) for _, part in parts(wanted))})"
    if wanted.scalar.kind == "bool":
        return lanes_text(context, wanted, lambda: context.pick(("true", "false")))
    if wanted.scalar.kind == "float":
        return any_floats(context, wanted).text
    width = wanted.scalar.width
    return integers(context, wanted, lambda: interesting_integer(context, width))
