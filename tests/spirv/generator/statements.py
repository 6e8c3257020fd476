"""Random statements and control flow.

Every variable is mixed into `digest` as its scope ends, and the digest reaches the output."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from . import exact
from .context import Context, Variable
from .expressions import Expressions
from .glsl_types import BOOL, INT, UINT, Scalar, Type, Vector, parts, scalars

Lines = list[str]

# Loops make at most 4 trips, which keeps a shader far below the 65,535 where lavapipe stops.
DEEPEST_NESTING = 3
COUNTED_LOOPS = (  # Type, start, condition and step of the counter @.
    (INT, "0", "@ < {trips}", "@++"),
    (INT, "0", "{trips} > @", "++@"),
    (INT, "1", "@ <= {trips}", "@++"),
    (INT, "{trips}", "@ > 0", "@--"),
    (INT, "{trips} - 1", "@ >= 0", "@ -= 1"),
    (INT, "-2", "@ < 2 * {trips} - 3", "@ += 2"),
    (INT, "0", "@ != 3 * {trips}", "@ += 3"),
    (INT, "2147483647 - {trips}", "@ < 2147483647", "@++"),
    (UINT, "0u", "@ < {trips}u", "@++"),
    (UINT, "{trips}u - 1u", "@ < 9u", "@--"),
    (UINT, "1u", "@ < 1u << {trips}", "@ *= 2u"),
    (UINT, "(1u << {trips}) - 1u", "@ != 0u", "@ >>= 1"),
)


@dataclass(frozen=True)
class Position:
    make_return: Callable[[], Lines] | None  # None where the function must go on.
    nesting: int = 0
    in_loop: bool = False
    can_break: bool = False

    def inside(self, loop: bool = False, switch: bool = False) -> "Position":
        return replace(self, nesting=self.nesting + 1, in_loop=self.in_loop or loop,
                       can_break=self.can_break or loop or switch)


def indented(lines: Lines) -> Lines:
    return ["    " + line for line in lines]


def braced(head: str, body: Lines, tail: str = "") -> Lines:
    return [f"{head} {{".lstrip(), *indented(body), f"}} {tail}".rstrip()]


def as_word(text: str, scalar: Scalar) -> str:
    if scalar.kind == "float":
        # Not its bits: the sign of a zero may change.
        return f"uint(int({text} * {exact.number(4, scalar)}))"
    if scalar.width == 64:
        return f"(uint({text}) + 5u * uint({text} >> 32))"
    return text if scalar == UINT else f"uint({text})"


def digest_of(variable: Variable, start: str = "digest") -> str:
    text = start
    for path, scalar in scalars(variable.type, variable.name):
        text = f"({text}) * 31u + {as_word(path, scalar)}" if text else as_word(path, scalar)
    return text


class Statements:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.expressions = Expressions(context)
        # More kinds of statement, with their weights.
        self.extras: list[tuple[float, Callable[[Position], Lines]]] = []

    def depth(self) -> int:
        return self.context.pick((1, 1, 2, 2, 2, 3))

    def sequence(self, at: Position, most: int) -> Lines:
        context = self.context
        lines: Lines = []
        for _ in range(most):
            context.budget -= 1
            nests = at.nesting < DEEPEST_NESTING and context.budget > 0
            make = context.weighted(
                (4, self.declaration), (7, self.assignment), (2, self.observation),
                (1.5, self.buffer_write), (3, self.call),
                (2.5 * at.can_break + 0.5 * (at.nesting > 0), self.guarded_exit),
                (3 * nests, self.branch), (1.2 * nests, self.switch),
                (2.2 * nests, self.counted_loop), (1 * nests, self.open_loop), *self.extras)
            lines += make(at)
            if context.budget <= 0:
                break
        return lines

    def block(self, at: Position, may_exit: bool = False) -> Lines:
        context = self.context
        with context.scope():
            outer = len(context.variables)
            lines = self.sequence(at, context.pick((1, 1, 2, 2, 3)))
            lines += [f"digest = {digest_of(each)};" for each in context.variables[outer:]]
            return lines + (self.exit(at) if may_exit and context.chance(0.2) else [])

    def declare(self, kind: Type, value: str) -> Lines:
        name = self.context.new_name("v")
        self.context.variables.append(Variable(name, kind))
        return [f"{kind} {name} = {value};"]

    def declaration(self, _: Position) -> Lines:
        kind = self.context.any_type()
        return self.declare(kind, self.expressions.value(kind, self.depth()))

    def assignment(self, at: Position) -> Lines:
        context = self.context
        writable = [each for each in context.variables if each.writable]
        if not writable:
            return self.declaration(at)
        variable = context.pick(writable)
        kind = variable.type
        while parts(kind) and context.chance(0.6):
            if isinstance(kind, Vector):
                kind = Vector(kind.scalar, context.random.randrange(1, kind.lanes))
            else:
                kind = context.pick(parts(kind))[1]
        target = self.expressions.part_of(variable, kind, writing=True)
        operator = "="
        if isinstance(kind, Vector) and kind.scalar.is_integer:
            if context.chance(0.05):
                return [f"{target}{context.pick(('++', '--'))};"]
            operator = context.pick(("=", "=", "+=", "+=", "-=", "^="))
        lines = [f"{target} {operator} {self.expressions.value(kind, self.depth())};"]
        if operator == "=" and context.chance(0.6):
            # Most old values are seen before they go; the rest make dead stores.
            lines.insert(0, f"digest = {digest_of(Variable(target, kind))};")
        return lines

    def observation(self, _: Position) -> Lines:
        kind = Vector(self.context.pick([each for each in self.context.scalars
                                         if each.width <= 32]))
        value = self.expressions.value(kind, self.depth())
        return [f"digest = digest * 31u + {as_word(value, kind.scalar)};"]

    def buffer_write(self, _: Position) -> Lines:
        target = self.expressions.scratch_word()
        value = self.expressions.value(Vector(UINT), self.depth())
        if self.context.has_atomics and self.context.chance(0.1):
            # These give the same result however many lanes repeat them.
            return [f"{self.context.pick(('atomicOr', 'atomicMax'))}({target}, {value});"]
        return [f"{target} {self.context.pick(('=', '+=', '^='))} {value};"]

    def any_call(self) -> str | None:
        function = self.expressions.affordable(lambda _: True)
        if not function or not (call := self.expressions.call(function)):
            return None
        return f"digest += {call}" if function.result == Vector(UINT) else call

    def call(self, at: Position) -> Lines:
        function = self.expressions.affordable(lambda _: True)
        if not function or not (call := self.expressions.call(function)):
            return self.assignment(at)
        return self.declare(function.result, call) if function.result else [f"{call};"]

    def exit(self, at: Position) -> Lines:
        word = self.context.weighted((2 * at.can_break, "break"), (2 * at.in_loop, "continue"),
                                     (1.5, "return"))
        if word != "return":
            return [f"{word};"]
        return at.make_return() if at.make_return else []

    def guarded_exit(self, at: Position) -> Lines:
        return braced(f"if ({self.expressions.condition()})", self.exit(at))

    def branch(self, at: Position) -> Lines:
        hint = self.context.weighted((8, ""), (1, "[[flatten]] "), (1, "[[dont_flatten]] "))
        lines = braced(f"{hint}if ({self.expressions.condition()})",
                       self.block(at.inside(), may_exit=True))
        if self.context.chance(0.5):
            lines[-1:] = braced("} else", self.block(at.inside(), may_exit=at.nesting > 0))
        return lines

    def switch(self, at: Position) -> Lines:
        context = self.context
        with context.constants_only(context.chance(0.12)):
            selector = self.expressions.value(Vector(INT), context.pick((0, 0, 1)))
            if not context.only_constants and context.chance(0.6):
                selector = f"({selector} + int({self.expressions.input_word()}))"
        labels = [f"case {value}:"
                  for value in context.random.sample(range(-1, 3), context.random.randint(1, 3))]
        if context.chance(0.7):
            labels.insert(context.random.randint(0, len(labels)), "default:")
        body: Lines = []
        for label in labels:
            if label != labels[-1] and context.chance(0.15):
                body.append(label)
                continue
            lines = self.block(at.inside(switch=True), may_exit=True)
            body += braced(label, lines + (["break;"] if context.chance(0.6) else []))
        return braced(f"switch (({selector} & 3) - 1)", body)

    def loop_condition(self, bounded: str) -> str:
        context = self.context
        if context.chance(0.3) and (call := self.expressions.call_returning(Vector(BOOL))):
            return f"{bounded} && {call}" if context.chance(0.5) else f"{call} && {bounded}"
        return f"{bounded} && {self.expressions.condition()}" if context.chance(0.1) else bounded

    def counted_loop(self, at: Position) -> Lines:
        context = self.context
        scalar, *clauses = context.pick(COUNTED_LOOPS)
        name, trips = context.new_name("i"), context.pick((0, 1, 1, *[2, 3] * 5, 4, 4))
        count = str(trips)
        if context.trip_counts and context.chance(0.6):
            count = context.pick(context.trip_counts)
            clauses = [each.replace("{trips}u", "uint({trips})") for each in clauses]
        start, condition, step = (each.format(trips=count).replace("@", name) for each in clauses)
        hint = context.weighted((5, "[[unroll]] "), (2, ""), (2, "[[dont_unroll]] "))
        if context.chance(0.25):
            scalar, start, step = INT, "0", f"{name}++"
            condition = f"{name} <= ({self.expressions.value(Vector(INT), 0)} & 3)"
        with context.scope():
            context.variables.append(Variable(name, Vector(scalar), writable=False))
            before = context.budget
            condition = self.loop_condition(condition)
            if context.chance(0.25) and (call := self.any_call()):
                step = f"{step}, {call}"
            body = self.block(at.inside(loop=True), may_exit=context.chance(0.3))
            # The body will be copied if anything unrolls it.
            context.budget -= (before - context.budget) * max(trips - 1, 0) // 2
        return braced(f"{hint}for ({scalar.name} {name} = {start}; {condition}; {step})", body)

    def open_loop(self, at: Position) -> Lines:
        """Its counter outlives it, and advances where `continue` cannot skip it."""
        context = self.context
        name, trips = context.new_name("i"), context.random.randint(1, 3)
        context.variables.append(Variable(name, Vector(INT), writable=False))
        hint = context.pick(("", "[[dont_unroll]] ", "[[unroll]] "))
        condition = self.loop_condition(f"{name}++ < {trips}")
        body = self.block(at.inside(loop=True))
        context.budget -= 1
        return [f"int {name} = 0;", *context.weighted(
            (3, braced(f"{hint}while ({condition})", body)),
            (3, braced(f"{hint}do", body, f"while ({condition});")),
            (1, braced("do", body, "while (false);")),
            (2, braced(f"{hint}while (true)", [f"if (!({condition})) break;", *body])))]
