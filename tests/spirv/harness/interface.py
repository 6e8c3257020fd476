"""What a compute module needs to run, read from the module itself."""

import operator
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count, takewhile

from .listing import Instruction, decorations_by_id
from .program import FORMATS, PUSH_BYTES, Kind, Program, Resource

BUFFER_BYTES = 1 << 17
UNIFORM_BYTES = 1 << 14
IMAGE_SIDE = 40
NARROWEST_GROUP = 32
INTEGER_CODES = {"8": "B", "16": "H", "32": "I", "64": "Q"}
FLOAT_CODES = {"16": "e", "32": "f", "64": "d"}
PLAIN_FORMATS = {"f": "Rgba32f", "i": "Rgba32i", "I": "Rgba32ui"}
CHANNEL_OF_8_BITS = "unorm"
LENGTH_OPERATIONS = {"IAdd": operator.add, "ISub": operator.sub, "IMul": operator.mul}

# The offset of each scalar, and its code for the struct module or CHANNEL_OF_8_BITS.
Fields = list[tuple[int, str]]


class CannotRun(Exception):
    """The runner or the device lacks something that the module needs."""


def is_float(code: str) -> bool:
    return code in FLOAT_CODES.values()


@dataclass(frozen=True)
class Binding:
    resource: Resource
    fields: Fields


class Interface:
    def __init__(self, listing: list[Instruction], named_constants: Mapping[str, int]) -> None:
        self.definitions = {each.result: each for each in listing if each.result}
        self.decorations = decorations_by_id(listing)
        self.constants = self._shared_constants() | self._group_width(listing)
        self.constants |= self._by_name(listing, named_constants)
        self.push_fields: Fields = []
        self.bindings = self._read_variables()
        name = compute_entry_points(listing)[0]
        self.program = Program([each.resource for each in self.bindings],
                               {spec_id: struct.pack("I", value)
                                for spec_id, value in self.constants.items()}, name)

    def _decoration(self, target: str, *start: str) -> list[str] | None:
        return next((each[len(start):] for each in self.decorations.get(target, [])
                     if tuple(each[:len(start)]) == start), None)

    def _number(self, target: str, *start: str) -> int:
        return int((self._decoration(target, *start) or ["0"])[0])

    def _integer_defaults(self) -> Iterator[tuple[str, int, int]]:
        """The result, SpecId and value of each 32-bit integer specialization constant."""
        for result, opcode, operands in self.definitions.values():
            if (opcode == "OpSpecConstant" and self._decoration(result, "SpecId")
                    and self._code(operands[0]) in "iI"):
                yield result, self._number(result, "SpecId"), int(operands[1]) % (1 << 32)

    def _shared_constants(self) -> dict[int, int]:
        """Constants with one SpecId are meant to agree, though their defaults often differ."""
        defaults: dict[int, set[int]] = {}
        for _, spec_id, value in self._integer_defaults():
            defaults.setdefault(spec_id, set()).add(value)
        return {spec_id: max(values) for spec_id, values in defaults.items() if len(values) > 1}

    def _group_width(self, listing: list[Instruction]) -> dict[int, int]:
        """A width that is left to the application usually has the placeholder 1 as its default."""
        widths = [operands[2] for _, opcode, operands in listing
                  if opcode == "OpExecutionModeId" and operands[1] == "LocalSizeId"]
        widths += [operands[1] for result, opcode, operands in listing
                   if opcode == "OpSpecConstantComposite"
                   and self._decoration(result, "BuiltIn") == ["WorkgroupSize"]]
        shared = self._shared_constants()
        return {spec_id: NARROWEST_GROUP for result, spec_id, value in self._integer_defaults()
                if result in widths and value == 1 and spec_id not in shared}

    def _by_name(self, listing: list[Instruction], values: Mapping[str, int]) -> dict[int, int]:
        names = {operands[0]: operands[1].strip('"') for _, opcode, operands in listing
                 if opcode == "OpName"}
        return {spec_id: values[names[result]] for result, spec_id, _ in self._integer_defaults()
                if names.get(result) in values}

    def _code(self, scalar: str) -> str:
        _, opcode, operands = self.definitions[scalar]
        if opcode == "OpTypeInt":
            code = INTEGER_CODES[operands[0]]
            return code.lower() if operands[1] == "1" else code
        if opcode == "OpTypeFloat" and len(operands) == 1:
            return FLOAT_CODES[operands[0]]
        raise CannotRun(f"it has an {opcode} {' '.join(operands)} in its interface")

    def _length(self, constant: str) -> int:
        _, opcode, operands = self.definitions[constant]
        if opcode == "OpSpecConstantOp" and operands[1] in LENGTH_OPERATIONS:
            return int(LENGTH_OPERATIONS[operands[1]](*map(self._length, operands[2:])))
        if opcode not in ("OpConstant", "OpSpecConstant"):
            raise CannotRun("the length of an array in its interface is too intricate")
        return int(operands[1])

    def _fields(self, kind: str, at: int, matrix_stride: int = 0,
                row_major: bool = False) -> Iterator[tuple[int, str]]:
        """Endless for a runtime array."""
        _, opcode, operands = self.definitions[kind]
        if opcode == "OpTypeStruct":
            for number, member in enumerate(operands):
                key = ("member", str(number))
                yield from self._fields(member, at + self._number(kind, *key, "Offset"),
                                        self._number(kind, *key, "MatrixStride"),
                                        self._decoration(kind, *key, "RowMajor") is not None)
        elif opcode in ("OpTypeArray", "OpTypeRuntimeArray"):
            stride = self._number(kind, "ArrayStride")
            element = list(self._fields(operands[0], at, matrix_stride, row_major))
            for index in range(self._length(operands[1])) if operands[1:] else count():
                yield from ((offset + index * stride, code) for offset, code in element)
        elif opcode == "OpTypeMatrix":
            scalar, rows = self.definitions[operands[0]].operands
            lines, lanes = (rows, operands[1]) if row_major else (operands[1], rows)
            for line in range(int(lines)):
                yield from self._lanes(scalar, int(lanes), at + line * matrix_stride)
        elif opcode == "OpTypeVector":
            yield from self._lanes(operands[0], int(operands[1]), at)
        else:
            yield at, self._code(kind)

    def _lanes(self, scalar: str, lanes: int, at: int) -> Fields:
        code = self._code(scalar)
        return [(at + lane * struct.calcsize(code), code) for lane in range(lanes)]

    def _buffer(self, place: tuple[int, int], block: str, storage: str) -> Binding:
        writable = storage != "Uniform" or self._decoration(block, "BufferBlock") is not None
        size = BUFFER_BYTES if writable else UNIFORM_BYTES
        fields = takewhile(lambda field: field[0] < size, self._fields(block, 0))
        kind = Kind.STORAGE_BUFFER if writable else Kind.UNIFORM_BUFFER
        return Binding(Resource(kind, *place, size // 4, size // 4), list(fields))

    def _image(self, place: tuple[int, int], image: str, combined: bool) -> Binding:
        scalar, shape, _, arrayed, samples, sampled, name = self.definitions[image].operands[:7]
        if name == "Unknown":
            name = PLAIN_FORMATS.get(self._code(scalar), name)
        if (shape, arrayed, samples) != ("2D", "0", "0") or name not in FORMATS:
            raise CannotRun("it has an image that is not plain 2D in a common format")
        number, code, channels = FORMATS[name]
        kind = (Kind.COMBINED_IMAGE_SAMPLER if combined
                else Kind.STORAGE_IMAGE if sampled == "2" else Kind.SAMPLED_IMAGE)
        step = struct.calcsize(code)
        size = IMAGE_SIDE ** 2 * channels * step
        return Binding(
            Resource(kind, *place, size // 4, size // 4, number, channels * step, IMAGE_SIDE),
            [(at, CHANNEL_OF_8_BITS if name == "Rgba8" else code) for at in range(0, size, step)])

    def _binding(self, place: tuple[int, int], kind: str, storage: str) -> Binding:
        _, opcode, operands = self.definitions[kind]
        if opcode == "OpTypeStruct":
            return self._buffer(place, kind, storage)
        if opcode == "OpTypeSampler":
            return Binding(Resource(Kind.SAMPLER, *place), [])
        if opcode == "OpTypeImage":
            return self._image(place, kind, combined=False)
        if opcode == "OpTypeSampledImage":
            return self._image(place, operands[0], combined=True)
        raise CannotRun(f"one of its descriptors is an {opcode}")

    def _read_variables(self) -> list[Binding]:
        views: dict[tuple[int, int], list[Binding]] = {}
        for result, opcode, operands in self.definitions.values():
            if opcode != "OpVariable":
                continue
            storage, kind = self.definitions[operands[0]].operands
            if storage == "PushConstant":
                self.push_fields = list(self._fields(kind, 0))
                if any(offset >= PUSH_BYTES for offset, _ in self.push_fields):
                    raise CannotRun(f"its push constants exceed {PUSH_BYTES} bytes")
            elif self._decoration(result, "Binding"):
                place = self._number(result, "DescriptorSet"), self._number(result, "Binding")
                views.setdefault(place, []).append(self._binding(place, kind, storage))
        # Of several views of one buffer, the one that knows best where the floats are.
        return [max(found, key=lambda view: sum(is_float(code) for _, code in view.fields))
                for _, found in sorted(views.items())]


def compute_entry_points(listing: list[Instruction]) -> list[str]:
    return [operands[2].strip('"') for _, opcode, operands in listing
            if opcode == "OpEntryPoint" and operands[0] == "GLCompute"]
