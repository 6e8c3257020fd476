"""Seeded inputs for a module that is known only by its interface, and how results are compared."""

import math
import random
import statistics
import struct
from collections.abc import Callable, Iterator, Sequence

from . import binary
from .interface import CHANNEL_OF_8_BITS, Binding, Fields, Interface, is_float
from .program import PUSH_BYTES, Kind, Run
from .script import Failure

# Parameters are mostly sizes, strides, offsets and flags, and a shader does nothing unless they
# suit one another. Each input draws them from one of these.
PARAMETER_SETS = ((256,), (1, 256), (0, 1, 256, 256, 256), (1, 2, 4, 32, 64, 256), (32,), (1, 64),
                  (2, 3, 4, 8), (0, 1, 1, 32, 512), (1, 1, 1, 512), (4,))
GROUP_COUNTS = ((1, 1, 1), (2, 1, 1), (2, 2, 1))
TOLERANCES = {"e": 2.0 ** -7, "f": 2.0 ** -14, "d": 2.0 ** -30}


def struct_code(code: str) -> str:
    return "B" if code == CHANNEL_OF_8_BITS else code


def filled(size: int, fields: Fields, rng: random.Random, integer: Callable[[str], int],
           lowest_float: float) -> bytes:
    data = bytearray(size)
    for offset, code in fields:
        if is_float(code):
            struct.pack_into(code, data, offset, rng.uniform(lowest_float, 1))
        else:
            code = struct_code(code).upper()
            struct.pack_into(code, data, offset, integer(code) % 256 ** struct.calcsize(code))
    return bytes(data)


def data_of(binding: Binding, rng: random.Random, lowest_float: float) -> bytes:
    """Narrow integers and those beside floats are taken for packed data, the rest for indices."""
    packed = any(is_float(code) for _, code in binding.fields)

    def integer(code: str) -> int:
        return rng.getrandbits(64 if packed or code in "BH" else 2)

    return filled(4 * binding.resource.words, binding.fields, rng, integer, lowest_float)


def generate_runs(interface: Interface, seed: int) -> Iterator[Run]:
    """Endless. Buffers are slow to fill, so the runs share two sets of them."""
    rng = random.Random(seed)
    data = [[data_of(each, rng, lowest) for each in interface.bindings] for lowest in (-1, 1 / 16)]
    while True:
        for choices in PARAMETER_SETS:
            def parameters(size: int, fields: Fields) -> bytes:
                return filled(size, fields, rng, lambda _: rng.choice(choices), 1 / 16)

            contents = [parameters(len(shared), each.fields)
                        if each.resource.kind == Kind.UNIFORM_BUFFER else shared
                        for each, shared in zip(interface.bindings, rng.choice(data))]
            yield Run(contents, parameters(PUSH_BYTES, interface.push_fields),
                      rng.choice(GROUP_COUNTS))


def new_values(run: Run, results: Sequence[bytes]) -> int:
    """How many different words a run wrote: a shader that only clears memory scores little."""
    return sum(len({new for old, new in zip(binary.to_words(before), binary.to_words(after))
                    if old != new})
               for before, after in zip(run.contents, results) if before != after)


def values_in(data: bytes, fields: Fields) -> list[float]:
    return [struct.unpack_from(struct_code(code), data, offset)[0] for offset, code in fields]


def is_close(code: str, expected: float, actual: float, typical: float) -> bool:
    if not is_float(code):
        return abs(expected - actual) <= (code == CHANNEL_OF_8_BITS)
    if not math.isfinite(expected):
        return not math.isfinite(actual)
    return abs(expected - actual) <= TOLERANCES[code] * max(abs(expected), typical)


def without_fields(data: bytes, fields: Fields) -> bytearray:
    rest = bytearray(data)
    for offset, code in fields:
        struct.pack_into(struct_code(code), rest, offset, 0)
    return rest


def require_close(binding: Binding, initial: bytes, expected: bytes, actual: bytes) -> None:
    """A sum that cancels has the error of its terms, so the typical result also sets the scale."""
    if expected == actual:
        return
    where = f"set {binding.resource.set}, binding {binding.resource.binding}"
    old, wanted, got = (values_in(data, binding.fields) for data in (initial, expected, actual))
    written = [abs(new) for (_, code), before, new in zip(binding.fields, old, wanted)
               if is_float(code) and new != before and math.isfinite(new)]
    typical = statistics.median(written or [0])
    for (offset, code), left, right in zip(binding.fields, wanted, got):
        if not is_close(code, left, right, typical):
            raise Failure(f"{where}, byte {offset} holds {right}, not {left}")
    if without_fields(expected, binding.fields) != without_fields(actual, binding.fields):
        raise Failure(f"{where} differs between its members")
