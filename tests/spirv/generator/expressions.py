"""Random expressions of any type. Each is safe to use as an operand without parentheses."""

import functools
from collections.abc import Callable

from . import constants, exact, shapes
from .context import INPUT_WORDS, SCRATCH_WORDS, Context, Function, Variable
from .floats import Floats
from .glsl_types import BOOL, INT, UINT, Array, Matrix, Struct, Type, Vector, parts

COMPARISONS = {"<": "lessThan", "<=": "lessThanEqual", ">": "greaterThan",
               ">=": "greaterThanEqual", "==": "equal", "!=": "notEqual"}
LONGEST_REPEATED = 80  # Characters.


def is_swizzle_of(whole: Type, wanted: Type) -> bool:
    return (isinstance(whole, Vector) and isinstance(wanted, Vector)
            and whole.scalar == wanted.scalar and whole.lanes >= wanted.lanes)


@functools.lru_cache(maxsize=4096)
def contains(whole: Type, wanted: Type) -> bool:
    return (whole == wanted or is_swizzle_of(whole, wanted)
            or any(contains(part, wanted) for _, part in parts(whole)))


class Expressions:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.floats = Floats(context, self)

    def value(self, wanted: Type, depth: int) -> str:
        """An expression that may be stored in a variable."""
        context = self.context
        with context.constants_only(depth > 0 and context.chance(0.05)):
            if not isinstance(wanted, Vector):
                return self.aggregate(wanted, depth)
            if wanted.scalar.kind == "float":
                return exact.storable(self.floats.value(wanted, depth), wanted.scalar).text
            if depth <= 0:
                return self.leaf(wanted)
            if context.chance(0.15) and (call := self.call_returning(wanted)):
                return call
            make = self.boolean if wanted.scalar == BOOL else self.integer
            if wanted.lanes > 1 and context.chance(0.25):
                make = self.rearranged
            text = make(wanted, depth - 1)
            if len(text) <= LONGEST_REPEATED and "call" not in text:
                context.seen.append((wanted, text))
            return text

    def operand(self, wanted: Type, depth: int) -> str:
        return self.value(wanted, depth if self.context.chance(0.6) else 0)

    def condition(self) -> str:
        """Many comparisons come out the same for every input, and would leave code unreached."""
        context = self.context
        if context.chance(0.2):
            return self.coin()
        with context.constants_only(context.chance(0.25 if context.specialized else 0.08)):
            text = self.value(Vector(BOOL), context.pick((1, 1, 2)))
            return text if context.only_constants or context.chance(0.3) else (
                f"({text} != {self.coin()})")

    def coin(self) -> str:
        """True for about half of the inputs."""
        return f"(({self.input_word()} & {self.context.pick((1, 2, 4))}u) == 0u)"

    def input_word(self) -> str:
        return f"data[{self.context.random.randrange(INPUT_WORDS)}]"

    def leaf(self, wanted: Vector) -> str:
        """An integer or boolean."""
        context = self.context
        if special := self.specialized(wanted):
            return special
        if context.only_constants or context.chance(0.04):
            return context.hidden(wanted, constants.constant(context, wanted))
        repeats = [text for kind, text in context.seen if kind == wanted]
        if repeats and context.chance(0.15):
            return str(context.pick(repeats))
        if context.chance(0.92) and (place := self.place(wanted)):
            return place
        if wanted.scalar == BOOL:
            return self.comparison(wanted, 0)
        if wanted.lanes > 1 and context.chance(0.4):
            return self.constructed(wanted, 0)
        if wanted.lanes > 1:
            # Lanes that differ, so that a mix-up between them shows.
            words = context.random.sample(range(INPUT_WORDS), wanted.lanes)
            return f"{wanted}({', '.join(f'data[{at}]' for at in words)})"
        return f"{wanted}({self.word()})"

    def specialized(self, wanted: Vector) -> str | None:
        """At times a specialization constant, if the shader has one of that type."""
        context = self.context
        found = [each for each in context.specialized if contains(each.type, wanted)]
        if not found or not context.chance(0.8 if context.only_constants else 0.2):
            return None
        variable = context.pick(found)
        if not isinstance(variable.type, Vector) or variable.type == wanted:
            return variable.name
        return variable.name + self.swizzle(variable.type.lanes, wanted.lanes)

    def word(self) -> str:
        context = self.context
        if context.chance(0.4) and (place := self.place(Vector(context.pick((INT, UINT))))):
            return place
        if context.chance(0.25):
            # The output starts as zeros, which would hide faults in whatever uses them.
            return f"({self.scratch_word()} + {self.input_word()})"
        return self.input_word()

    def scratch_word(self) -> str:
        return f"result[{self.index(SCRATCH_WORDS)}]"

    def index(self, length: int) -> str:
        context = self.context
        fixed = str(context.random.randrange(length))
        if context.chance(0.7):
            return fixed
        if context.chance(0.3):
            return context.hidden(Vector(INT), fixed)
        counters = [variable.name for variable in context.variables if variable.name[0] == "i"]
        source = context.pick(counters) if counters and context.chance(0.7) else self.word()
        return f"uint({source}) % {length}u"

    def place(self, wanted: Type, writing: bool = False) -> str | None:
        """A variable in scope or a part of one, if any has that type."""
        found = [variable for variable in self.context.variables
                 if (variable.writable or not writing) and contains(variable.type, wanted)]
        return self.part_of(self.context.pick(found), wanted, writing) if found else None

    def part_of(self, variable: Variable, wanted: Type, writing: bool) -> str:
        context = self.context
        text, whole = variable.name, variable.type
        while whole != wanted and not isinstance(whole, Vector):
            choices = parts(whole)
            suffix, part = context.pick([each for each in choices if contains(each[1], wanted)])
            text += suffix if isinstance(whole, Struct) else f"[{self.index(len(choices))}]"
            whole = part
        if not isinstance(whole, Vector) or not isinstance(wanted, Vector) or whole.lanes == 1:
            return text
        if whole == wanted and context.chance(0.7):
            return text
        if wanted.lanes == 1 and context.chance(0.4):
            return f"{text}[{self.index(whole.lanes)}]"
        return text + self.swizzle(whole.lanes, wanted.lanes, distinct=writing)

    def swizzle(self, source_lanes: int, lanes: int, distinct: bool = False) -> str:
        names, random = "xyzw"[:source_lanes], self.context.random
        return "." + "".join(random.sample(names, lanes) if distinct
                             else random.choices(names, k=lanes))

    def constructed(self, wanted: Vector, depth: int) -> str:
        pieces, left = [], wanted.lanes
        if self.context.chance(0.1):
            left = 1  # One value for all lanes.
        while left:
            lanes = self.context.random.randint(1, min(left, wanted.lanes - 1))
            pieces.append(self.operand(Vector(wanted.scalar, lanes), depth))
            left -= lanes
        return f"{wanted}({', '.join(pieces)})"

    def rearranged(self, wanted: Vector, depth: int) -> str:
        """Only moves values, so it suits floats too."""
        context = self.context
        if wanted.lanes > 1 and context.chance(0.5):
            return self.constructed(wanted, depth)
        if context.chance(0.25):
            return self.chosen(wanted, depth)
        source = Vector(wanted.scalar, context.random.randint(2, 4))
        return self.value(source, depth) + self.swizzle(source.lanes, wanted.lanes)

    def chosen(self, wanted: Type, depth: int) -> str:
        return (f"({self.selector(wanted, depth)} ? {self.operand(wanted, depth)}"
                f" : {self.operand(wanted, depth)})")

    def selector(self, chosen: Type, depth: int) -> str:
        """In an OpSpecConstantOp, lavapipe 22.3 applies a scalar condition to the first lane only.

        A variable in the condition keeps the choice from being a constant."""
        context, text = self.context, self.value(Vector(BOOL), depth)
        if context.specialized and parts(chosen):
            return f"({text} ^^ {context.hidden(Vector(BOOL), 'false')})"
        return text

    def aggregate(self, wanted: Matrix | Array | Struct, depth: int) -> str:
        context = self.context
        if context.only_constants or context.chance(0.1):
            return constants.constant(context, wanted)
        if depth > 0:
            if context.chance(0.4) and (call := self.call_returning(wanted)):
                return call
            # glslang turns a choice between arrays into an OpSelect even before SPIR-V 1.4.
            if not isinstance(wanted, Array) and context.chance(0.15):
                return self.chosen(wanted, 0)
            if isinstance(wanted, Matrix) and context.chance(0.3):
                return f"transpose({self.value(Matrix(wanted.rows, wanted.columns), 0)})"
        if context.chance(0.7) and (place := self.place(wanted)):
            return place
        return f"{wanted}({', '.join(self.value(part, 0) for _, part in parts(wanted))})"

    def call_returning(self, wanted: Type) -> str | None:
        """Converts an integer result if need be, so that calls turn up in most positions."""
        def converts(result: Type | None) -> bool:
            return (isinstance(result, Vector) and result.scalar.is_integer and result.lanes == 1
                    and isinstance(wanted, Vector) and wanted.scalar.kind != "float")

        function = self.affordable(lambda each: each.result == wanted or converts(each.result))
        if not function or not (call := self.call(function)):
            return None
        if function.result == wanted:
            return call
        is_boolean = isinstance(wanted, Vector) and wanted.scalar == BOOL
        return f"{wanted}(uint({call}) & 1u)" if is_boolean else f"{wanted}({call})"

    def affordable(self, suits: Callable[[Function], bool]) -> Function | None:
        context = self.context
        found = [each for each in context.functions if each.size <= context.budget and suits(each)]
        return context.pick(found) if found and not context.only_constants else None

    def call(self, function: Function) -> str | None:
        self.context.budget -= function.size
        arguments = []
        for mode, kind in function.parameters:
            argument = self.value(kind, 0) if mode == "in" else self.place(kind, writing=True)
            if argument is None:
                self.context.budget += function.size
                return None
            arguments.append(argument)
        return f"{function.name}({', '.join(arguments)})"

    def fill(self, shape: str, kind: Vector, depth: int) -> str:
        """See shapes.py for the placeholders."""
        context, scalar = self.context, kind.scalar
        lanes: dict[str, Callable[[], int]] = {
            "0": lambda: 0, "1": lambda: 1, "ones": lambda: -1, "top": lambda: scalar.largest,
            "last": lambda: scalar.width - 1,
            "s": lambda: context.random.randrange(context.pick((4, scalar.width))),
            "n": lambda: context.pick((1, 2, 3, 3, 4, 5, 6, 7, 10, 100, scalar.largest)),
            "w": lambda: 1 << context.random.randrange(context.pick((4, scalar.width - 1))),
        }
        lanes["t"] = lanes["s"]

        @functools.cache
        def text_of(name: str) -> str:
            if name in lanes:
                return constants.integers(context, kind, lanes[name])
            if name in "cd":
                return constants.constant(context, kind)
            if name in "pq":
                return self.operand(Vector(BOOL, kind.lanes), depth)
            return str(kind) if name == "T" else self.operand(kind, depth)

        text = shapes.PLACEHOLDER.sub(lambda found: text_of(found[0]), shape)
        # glslang takes a short circuit between specialization constants for a constant, though it
        # writes a phi for it. A variable among the operands prevents that.
        for operator, neutral in (("&&", "true"), ("||", "false")):
            if context.specialized and operator in shape:
                variable = context.hidden(Vector(BOOL), neutral)
                text = text.replace(operator, f"{operator} {variable} {operator}")
        return text

    def integer(self, wanted: Vector, depth: int) -> str:
        context, scalar = self.context, wanted.scalar
        special = context.weighted(
            (80, None), (12, self.converted), (4, self.rearranged),
            (5 * (scalar.width == 32), self.bit_field),
            (2 * (wanted == Vector(UINT)), self.packed))
        if special:
            return special(wanted, depth)
        family = context.weighted(
            (10, shapes.INTEGER_OPERATIONS), (12, shapes.INTEGER_FOLDS),
            (1.5, shapes.SIGNED_ONLY if scalar.kind == "int" else shapes.UNSIGNED_ONLY),
            (2 * (wanted.lanes == 1), shapes.SCALAR_ONLY),
            (1 * (scalar.width == 32), shapes.WORD_ONLY))
        return f"({self.fill(context.pick(family), wanted, depth)})"

    def converted(self, wanted: Vector, depth: int) -> str:
        source = Vector(self.context.pick(self.context.scalars), wanted.lanes)
        if source.scalar.kind == "float":
            # Straight to an unsigned or narrow type, the value could be out of range.
            text = self.floats.value(source, depth + 1).text
            if wanted.scalar == UINT and self.context.chance(0.5):
                return f"{wanted}(abs({text}))"
            return f"{wanted}({Vector(INT, wanted.lanes)}({text}))"
        return f"{wanted}({self.value(source, depth)})"

    def bit_field(self, wanted: Vector, depth: int) -> str:
        context = self.context
        offset = context.pick((0, 0, 8, 16, context.random.randrange(32)))
        field = f"{offset}, {context.pick((32 - offset, context.random.randint(0, 32 - offset)))}"
        if context.chance(0.25):
            field = f"{self.value(Vector(INT), 0)} & 15, {self.value(Vector(INT), 0)} & 15"
        shape = context.pick(("bitfieldExtract(x, @)", "bitfieldInsert(x, y, @)",
                              "bitfieldExtract(bitfieldInsert(x, y, @), @)"))
        return self.fill(shape, wanted, depth).replace("@", field)

    def packed(self, wanted: Vector, depth: int) -> str:
        """Bitcasts between different lane counts."""
        others = [each for each in self.context.scalars if each.is_integer and each.width != 32]
        if not others:
            return self.converted(wanted, depth)
        other = self.context.pick(others)
        if other.width == 64:
            return f"{wanted}(unpack32({self.value(Vector(other), depth)}){self.swizzle(2, 1)})"
        return f"{wanted}(pack32({self.value(Vector(other, 32 // other.width), depth)}))"

    def boolean(self, wanted: Vector, depth: int) -> str:
        context = self.context
        if context.chance(0.55):
            return self.comparison(wanted, depth)
        if wanted.lanes > 1:
            return self.fill(context.pick(shapes.VECTOR_LOGIC), wanted, depth)
        if context.chance(0.2):
            kind = Vector(context.pick([each for each in context.scalars if each.is_integer]))
            return f"({self.fill(context.pick(shapes.COMPARISON_PAIRS), kind, 0)})"
        if context.chance(0.15):
            lanes = Vector(BOOL, context.random.randint(2, 4))
            return f"{context.pick(('any', 'all'))}({self.value(lanes, depth)})"
        if context.chance(0.5) and (call := self.call_returning(wanted)):
            return f"({self.value(wanted, depth)} {context.pick(('&&', '||'))} {call})"
        return f"({self.fill(context.pick(shapes.SCALAR_LOGIC), wanted, depth)})"

    def comparison(self, wanted: Vector, depth: int) -> str:
        context = self.context
        kind = Vector(context.pick([each for each in context.scalars if each != BOOL]),
                      wanted.lanes)
        if kind.scalar.is_integer:
            left, right = self.fill(context.pick(shapes.COMPARED), kind, depth).split(" @ ")
        else:
            left, right = self.floats.value(kind, depth).text, self.floats.value(kind, 0).text
        operator = context.pick(list(COMPARISONS))
        if wanted.lanes == 1:
            return f"({left} {operator} {right})"
        return f"{COMPARISONS[operator]}({left}, {right})"
