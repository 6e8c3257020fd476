"""Plants a miscompile in a module: one change that leaves it valid."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from pathlib import Path

from . import binary, tools
from .device import WIDTH_ID
from .script import Failure

ATTEMPTS_PER_KIND = 6


class Op(IntEnum):
    CONSTANT = 43
    FUNCTION = 54
    VARIABLE = 59
    LOAD = 61
    STORE = 62
    ACCESS_CHAIN = 65
    DECORATE = 71
    VECTOR_SHUFFLE = 79
    COMPOSITE_EXTRACT = 81
    COMPOSITE_INSERT = 82
    SAMPLE_IMPLICIT_LOD = 87
    SAMPLE_EXPLICIT_LOD = 88
    IADD = 128
    FADD = 129
    ISUB = 130
    FSUB = 131
    IMUL = 132
    FMUL = 133
    UDIV = 134
    SDIV = 135
    FDIV = 136
    UMOD = 137
    SMOD = 139
    LOGICAL_OR = 166
    LOGICAL_AND = 167
    SELECT = 169
    IEQUAL = 170
    INOT_EQUAL = 171
    UGREATER = 172
    SGREATER = 173
    UGREATER_EQUAL = 174
    SGREATER_EQUAL = 175
    ULESS = 176
    SLESS = 177
    ULESS_EQUAL = 178
    SLESS_EQUAL = 179
    FLESS = 184
    FGREATER = 186
    SHIFT_RIGHT_LOGICAL = 194
    SHIFT_RIGHT_ARITHMETIC = 195
    SHIFT_LEFT = 196
    OR = 197
    XOR = 198
    AND = 199
    DPDX = 207
    DPDY = 208
    FWIDTH = 209
    DPDX_FINE = 210
    DPDY_FINE = 211
    DPDX_COARSE = 213
    DPDY_COARSE = 214
    PHI = 245
    BRANCH_CONDITIONAL = 250
    KILL = 252
    RETURN = 253
    TERMINATE_INVOCATION = 4416
    DEMOTE = 5380


ORDERINGS = range(Op.UGREATER, Op.SLESS_EQUAL + 1)
NOT_COMMUTATIVE = {Op.ISUB, Op.FSUB, Op.UDIV, Op.SDIV, Op.FDIV, Op.UMOD, Op.SMOD, Op.SELECT,
                   Op.FLESS, Op.FGREATER, Op.SHIFT_LEFT, Op.SHIFT_RIGHT_LOGICAL,
                   Op.SHIFT_RIGHT_ARITHMETIC, *ORDERINGS}
CONFUSABLE = (
    (Op.IADD, Op.ISUB, Op.IMUL), (Op.FADD, Op.FSUB, Op.FMUL), (Op.OR, Op.XOR, Op.AND),
    (Op.UDIV, Op.UMOD), (Op.SDIV, Op.SMOD), (Op.LOGICAL_OR, Op.LOGICAL_AND),
    (Op.SHIFT_RIGHT_LOGICAL, Op.SHIFT_RIGHT_ARITHMETIC, Op.SHIFT_LEFT), (Op.IEQUAL, Op.INOT_EQUAL),
    (Op.FLESS, Op.FGREATER), (Op.ULESS, Op.ULESS_EQUAL, Op.SLESS),
    (Op.UGREATER, Op.SGREATER, Op.SGREATER_EQUAL))
DERIVATIVES = ((Op.DPDX, Op.DPDY, Op.FWIDTH), (Op.DPDX_FINE, Op.DPDY_FINE),
               (Op.DPDX_COARSE, Op.DPDY_COARSE))
SPEC_ID, UNIFORM_CONSTANT, OUTPUT = 1, 0, 3
BIAS_OPERAND, LOD_OPERAND = 1, 2
INTEGER_BINARY = {*range(Op.IEQUAL, Op.SLESS_EQUAL + 1), *range(Op.SHIFT_RIGHT_LOGICAL, Op.AND + 1),
                  Op.IADD, Op.ISUB, Op.IMUL, Op.UDIV, Op.SDIV, Op.UMOD, Op.SMOD}

Words = list[int]


class Planter:
    """Each method yields damaged copies in random order. Some may be invalid: check them."""

    def __init__(self, words: Words, rng: random.Random) -> None:
        self.words = words
        self.rng = rng
        self.spans = list(binary.instruction_spans(words))
        self.code_at = next(at for at, opcode, _ in self.spans if opcode == Op.FUNCTION)
        rng.shuffle(self.spans)

    def sites(self, *opcodes: int) -> list[tuple[int, int]]:
        return [(at, length) for at, opcode, length in self.spans if opcode in opcodes]

    def replaced(self, at: int, value: int) -> Words:
        return [*self.words[:at], value, *self.words[at + 1:]]

    def swapped(self, first: int, second: int) -> Iterator[Words]:
        if self.words[first] != self.words[second]:
            words = self.replaced(first, self.words[second])
            words[second] = self.words[first]
            yield words

    def swapped_operands(self) -> Iterator[Words]:
        for at, length in self.sites(*NOT_COMMUTATIVE):
            yield from self.swapped(at + length - 2, at + length - 1)

    def without(self, at: int, length: int) -> Words:
        return self.words[:at] + self.words[at + length:]

    def variables(self, storage: int) -> dict[int, int]:
        """The type of each."""
        return {self.words[at + 2]: self.words[at + 1] for at, _ in self.sites(Op.VARIABLE)
                if self.words[at + 3] == storage}

    def changed_opcode(self, families: Sequence[Sequence[int]] = CONFUSABLE) -> Iterator[Words]:
        for at, opcode, length in self.spans:
            for family in families:
                if opcode in family:
                    other = self.rng.choice([each for each in family if each != opcode])
                    yield self.replaced(at, binary.first_word(other, length))

    def changed_constant(self) -> Iterator[Words]:
        """One use gets a new constant that differs in its lowest bit."""
        constants = {self.words[at + 2]: self.words[at:at + length]
                     for at, length in self.sites(Op.CONSTANT)}
        new_id = self.words[binary.BOUND_AT]
        for at, _ in self.sites(*INTEGER_BINARY):
            for use in (at + 3, at + 4):
                if old := constants.get(self.words[use]):
                    words = self.replaced(use, new_id)
                    words[binary.BOUND_AT] += 1
                    words[self.code_at:self.code_at] = [*old[:2], new_id, old[3] ^ 1, *old[4:]]
                    yield words

    def swapped_targets(self) -> Iterator[Words]:
        for at, _ in self.sites(Op.BRANCH_CONDITIONAL):
            yield from self.swapped(at + 2, at + 3)

    def swapped_phi_values(self) -> Iterator[Words]:
        for at, length in self.sites(Op.PHI):
            if length >= 7:
                yield from self.swapped(*self.rng.sample(range(at + 3, at + length, 2), 2))

    def dropped_store(self) -> Iterator[Words]:
        for at, length in self.sites(Op.STORE):
            yield self.without(at, length)

    def changed_lane(self) -> Iterator[Words]:
        for at, length in self.sites(Op.VECTOR_SHUFFLE, Op.COMPOSITE_EXTRACT, Op.COMPOSITE_INSERT):
            lane = self.words[at + length - 1]
            if lane != binary.WORD_MASK:
                yield self.replaced(at + length - 1, lane - 1 if lane else 1)

    def changed_derivative(self) -> Iterator[Words]:
        return self.changed_opcode(DERIVATIVES)

    def changed_level(self) -> Iterator[Words]:
        """An explicit level of detail becomes implicit, or a bias goes."""
        for at, length in self.sites(Op.SAMPLE_IMPLICIT_LOD, Op.SAMPLE_EXPLICIT_LOD):
            if length == 7 and self.words[at + 5] in (BIAS_OPERAND, LOD_OPERAND):
                words = self.without(at + 5, 2)
                words[at] = binary.first_word(Op.SAMPLE_IMPLICIT_LOD, 5)
                yield words

    def changed_handle(self) -> Iterator[Words]:
        handles = self.variables(UNIFORM_CONSTANT)
        for at, _ in self.sites(Op.LOAD):
            loaded = self.words[at + 3]
            for other, kind in handles.items():
                if other != loaded and kind == handles.get(loaded):
                    yield self.replaced(at + 3, other)

    def dropped_kill(self) -> Iterator[Words]:
        for at, _ in self.sites(Op.KILL, Op.TERMINATE_INVOCATION):
            yield self.replaced(at, binary.first_word(Op.RETURN, 1))

    def dropped_demote(self) -> Iterator[Words]:
        for at, length in self.sites(Op.DEMOTE):
            yield self.without(at, length)

    def dropped_output_store(self) -> Iterator[Words]:
        pointers = set(self.variables(OUTPUT))
        pointers |= {self.words[at + 2] for at, _ in self.sites(Op.ACCESS_CHAIN)
                     if self.words[at + 3] in pointers}
        for at, length in self.sites(Op.STORE):
            if self.words[at + 1] in pointers:
                yield self.without(at, length)

    def frozen_default(self) -> Iterator[Words]:
        for at, length in self.sites(Op.DECORATE):
            if self.words[at + 2] == SPEC_ID and self.words[at + 3] != WIDTH_ID:
                yield self.without(at, length)


Faults = dict[str, Callable[[Planter], Iterator[Words]]]

FAULTS: Faults = {
    "swapped operands": Planter.swapped_operands,
    "changed opcode": Planter.changed_opcode,
    "changed constant": Planter.changed_constant,
    "swapped branch targets": Planter.swapped_targets,
    "swapped phi values": Planter.swapped_phi_values,
    "dropped store": Planter.dropped_store,
    "changed lane": Planter.changed_lane,
}
FRAGMENT_FAULTS: Faults = {
    "changed derivative": Planter.changed_derivative,
    "changed level": Planter.changed_level,
    "other image or sampler": Planter.changed_handle,
    "dropped discard": Planter.dropped_kill,
    "dropped demote": Planter.dropped_demote,
    "dropped output store": Planter.dropped_output_store,
}
OPEN_CONSTANT_FAULTS: Faults = {"frozen default": Planter.frozen_default}


def plant(module: Path, faults: Faults, seed: int, validator_flags: Sequence[str]) -> str | None:
    """Overwrites the module, and returns the kind of fault."""
    rng = random.Random(seed)
    planter = Planter(binary.read_words(module), rng)
    for kind in rng.sample(list(faults), len(faults)):
        for words in itertools.islice(faults[kind](planter), ATTEMPTS_PER_KIND):
            module.write_bytes(binary.to_bytes(words))
            try:
                tools.validate(module, validator_flags)
                return kind
            except Failure:
                continue
    return None
