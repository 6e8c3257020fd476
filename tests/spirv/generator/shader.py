"""Whole shaders and their inputs, each a function of its seed alone."""

import random
from collections.abc import Callable, Collection

from . import constants
from .context import INPUT_WORDS, OUTPUT_WORDS, SCRATCH_WORDS, Context, Function, Variable
from .glsl_types import (BOOL, FLOAT, INT, OPTIONAL_SCALARS, UINT, Array, Matrix, Struct, Type,
                         Vector, scalar_count)
from .specialization import Setting, Specialization
from .statements import Lines, Position, Statements, braced, digest_of

DEFAULT_SIZE = 20
INPUT_COUNT = 32
LARGEST_AGGREGATE = 9  # Scalars.

EXTENSIONS = """\
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types : require"""

# harness/device.py explains the specialization constant.
PREAMBLE = f"""\
{EXTENSIONS}
layout(local_size_x = 1, local_size_x_id = 1000) in;
layout(binding = 0) readonly buffer In {{ uint data[{INPUT_WORDS}]; }};
layout(binding = 1) buffer Out {{ uint result[{OUTPUT_WORDS}]; }};
uint digest = 1u;"""


class ShaderWriter:
    """Writes a compute shader."""
    preamble = PREAMBLE

    def __init__(self, seed: int, features: Collection[str]) -> None:
        self.context = context = Context(random.Random(seed), [INT, INT, INT, UINT, UINT, BOOL])
        self.statements = Statements(context)
        self.expressions = self.statements.expressions
        if context.chance(0.6):
            context.scalars += [FLOAT] * context.pick((2, 5))
        for _ in range(context.pick((0, 0, 0, 1, 1, 2))):
            if (scalar := context.pick(OPTIONAL_SCALARS)).feature in features:
                context.scalars += [scalar] * 3

    def aggregate_types(self) -> Lines:
        context = self.context
        lines = []

        def part() -> Type:
            if context.aggregates and context.chance(0.5):
                return context.pick(context.aggregates)
            return context.any_vector()

        for _ in range(context.random.randint(0, 4)):
            members = tuple(part() for _ in range(context.random.randint(1, 3)))
            choices: tuple[tuple[float, Type], ...] = (
                (3, Struct(context.new_name("S"), members)),
                (3, Array(members[0], context.pick((1, 2, 2, 3, 4)))),
                (1.5 * (FLOAT in context.scalars),
                 Matrix(context.pick((2, 2, 3)), context.pick((2, 2, 3)))))
            made = context.weighted(*choices)
            if scalar_count(made) > LARGEST_AGGREGATE:
                continue
            context.aggregates.append(made)
            if isinstance(made, Struct):
                fields = " ".join(f"{member} m{at};" for at, member in enumerate(members))
                lines.append(f"struct {made} {{ {fields} }};")
        return lines

    def global_variables(self) -> Lines:
        context = self.context
        lines = []
        for _ in range(context.pick((0, 1, 1, 2))):
            variable = Variable(context.new_name("g"), context.any_type(), context.chance(0.85))
            context.variables.append(variable)
            lines.append(f"{'' if variable.writable else 'const '}{variable.type} {variable.name}"
                         f" = {constants.constant(context, variable.type)};")
        return lines

    def start_function(self, size: int) -> None:
        self.context.budget = size
        self.context.prologue = []

    def function(self, size: int, opening: Callable[[Position], Lines] | None = None) -> Lines:
        context = self.context
        result = context.weighted((1, None), (2, Vector(UINT)), (1, Vector(BOOL)),
                                  (3, context.any_type()))
        # One with a digest of its own may have no side effects at all.
        own_digest = result == Vector(UINT) and context.chance(0.7)
        parameters = tuple((context.pick(("in", "in", "in", "out", "inout", "inout")),
                            context.any_type() if context.chance(0.6) else Vector(INT))
                           for _ in range(context.random.randint(0, 3)))
        names = [context.new_name("p") for _ in parameters]

        def make_return() -> Lines:
            if result is None:
                return ["return;"]
            value = self.expressions.value(result, 1)
            return [f"return digest + {value};" if own_digest else f"return {value};"]

        self.start_function(size)
        with context.scope():
            body = ["uint digest = 7u;"] if own_digest else []
            outer = len(context.variables)
            # An out parameter is written before anything can read it or return.
            for name, (mode, kind) in sorted(zip(names, parameters),
                                             key=lambda each: each[1][0] == "out"):
                if mode == "out":
                    body.append(f"{name} = {self.expressions.value(kind, 1)};")
                context.variables.append(Variable(name, kind))
            at = Position(make_return)
            if opening:
                body += opening(at)
            if context.chance(0.3):
                body += self.statements.guarded_exit(at)
            body += self.statements.sequence(at, size)
            body += [f"digest = {digest_of(each)};" for each in context.variables[outer:]]
            body += make_return()
        function = Function(context.new_name("call"), result, parameters, size - context.budget)
        context.functions.append(function)
        signature = ", ".join(f"{mode} {kind} {name}"
                              for name, (mode, kind) in zip(names, parameters))
        return braced(f"{result or 'void'} {function.name}({signature})", context.prologue + body)

    def functions(self, size: int) -> Lines:
        return [line for _ in range(self.context.pick((0, 1, 1, 2, 2, 3)))
                for line in self.function(self.context.random.randint(1, max(size // 3, 1)))]

    def result_word(self, at: int) -> str:
        return f"result[{SCRATCH_WORDS + at}]"

    def main_opening(self) -> Lines:
        return []

    def main_statements(self, at: Position, size: int) -> Lines:
        return self.statements.sequence(at, size)

    def main(self, size: int) -> Lines:
        context = self.context
        self.start_function(size)
        body = self.main_opening()
        for at, scalar in enumerate((INT, UINT, INT)):
            body += self.statements.declare(Vector(scalar), f"{scalar.name}(data[{at}])")
        needed = [kind for function in context.functions
                  for mode, kind in function.parameters if mode != "in"]
        for kind in [*needed, context.any_type()]:
            if not self.expressions.place(kind, writing=True):
                body += self.statements.declare(kind, self.expressions.value(kind, 0))
        inputs = list(context.variables)

        def write_results(variables: list[Variable]) -> Lines:
            # lavapipe is slow to compile a store, so the variables share a few words.
            words = ["digest", "", ""]
            for at, variable in enumerate(variables):
                words[at % len(words)] = digest_of(variable, words[at % len(words)])
            return [f"{self.result_word(at)} = {word};" for at, word in enumerate(words) if word]

        def make_return() -> Lines:
            return [f"{self.result_word(0)} = {digest_of(context.pick(inputs))};", "return;"]

        body += self.main_statements(Position(make_return), size)
        body += write_results(context.variables)
        return braced("void main()", context.prologue + body)

    def write(self, size: int, specialized: bool) -> tuple[str, list[Setting]]:
        """`size` is about the number of statements once calls are inlined."""
        special = Specialization(self.statements) if specialized else None
        code = [*self.aggregate_types(), *self.global_variables(), *self.functions(size),
                *self.main(size)]
        return ("\n".join([self.preamble, *(special.lines if special else []), *code, ""]),
                special.settings if special else [])


def generate_inputs(seed: int, count: int = INPUT_COUNT) -> list[list[int]]:
    """Small words make comparisons come out equal; the others reach overflow and sign bits."""
    context = Context(random.Random(f"inputs {seed}"), [])

    def word(number: int) -> int:
        if number % 4 == 0:
            return context.random.randint(-2, 5)
        if number % 4 == 1:
            return context.random.getrandbits(32)
        return constants.interesting_integer(context, 32)

    return [[word(number) % (1 << 32) for _ in range(INPUT_WORDS)]
            for number in range(count)]
