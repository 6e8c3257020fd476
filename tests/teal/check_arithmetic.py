"""Runs the opcodes that compute on random arguments, against Python's integers and hashlib."""

import hashlib
import json
import math
import operator
import random
from collections.abc import Callable
from typing import Any

from opcodes import OPCODES
from harness import finish, output_of, program, sweep_options

WORD = 2**64
Value = int | bytes


def big(text: bytes) -> int:
    if len(text) > 64:
        raise ValueError
    return int.from_bytes(text)


def shortest(number: int) -> bytes:
    return number.to_bytes((number.bit_length() + 7) // 8)


def part(text: bytes, start: int, end: int) -> bytes:
    if not start <= end <= len(text):
        raise ValueError
    return text[start:end]


def power(base: int, exponent: int) -> int:
    if base == exponent == 0:
        raise ValueError
    return int(base ** min(exponent, 200))


def shifted(shift: Callable[[int, int], int]) -> Callable[[int, int], int]:
    return lambda a, b: shift(a, b) % WORD if b < 64 else -1


def on_big(function: Callable[[int, int], Any]) -> Callable[[bytes, bytes], Value]:
    def apply(a: bytes, b: bytes) -> Value:
        result = function(big(a), big(b))
        return result if isinstance(result, bool) else shortest(result)
    return apply


def on_bits(function: Callable[[int, int], int]) -> Callable[[bytes, bytes], bytes]:
    return lambda a, b: function(int.from_bytes(a), int.from_bytes(b)).to_bytes(max(len(a), len(b)))


def number_of(size: int) -> Callable[[bytes, int], int]:
    return lambda text, start: int.from_bytes(part(text, start, start + size))


def replace(text: bytes, start: int, new: bytes) -> bytes:
    return part(text, 0, start) + new + part(text, start + len(new), len(text))


def divmodw(a: int, b: int, c: int, d: int) -> tuple[int, ...]:
    quotient, remainder = divmod(a * WORD + b, c * WORD + d)
    return divmod(quotient, WORD) + divmod(remainder, WORD)


BINARY: dict[str, Callable[[int, int], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv,
    "%": operator.mod, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne}
BITWISE = {"|": operator.or_, "&": operator.and_, "^": operator.xor}
# A result that is no uint64, or an exception, stands for a failure.
MODELS: dict[str, Callable[..., Any]] = {
    **BINARY, **BITWISE,
    **{f"b{name}": on_big(function) for name, function in BINARY.items()},
    **{f"b{name}": on_bits(function) for name, function in BITWISE.items()},
    "&&": lambda a, b: bool(a and b), "||": lambda a, b: bool(a or b), "!": operator.not_,
    "~": lambda a: WORD - 1 - a, "shl": shifted(operator.lshift), "shr": shifted(operator.rshift),
    "sqrt": math.isqrt, "exp": power, "expw": lambda a, b: divmod(power(a, b), WORD),
    "mulw": lambda a, b: divmod(a * b, WORD), "addw": lambda a, b: divmod(a + b, WORD),
    "divw": lambda a, b, c: (a * WORD + b) // c, "divmodw": divmodw, "bitlen": int.bit_length,
    "bsqrt": lambda a: shortest(math.isqrt(big(a))), "b~": lambda a: bytes(255 - x for x in a),
    "len": len, "itob": lambda a: a.to_bytes(8), "concat": operator.add, "substring3": part,
    "btoi": lambda a: int.from_bytes(a) if len(a) <= 8 else -1, "replace3": replace,
    "extract3": lambda a, b, c: part(a, b, b + c), "getbyte": number_of(1),
    "extract_uint16": number_of(2), "extract_uint32": number_of(4), "extract_uint64": number_of(8),
    "setbyte": lambda a, b, c: replace(a, b, bytes([c])),
    "getbit": lambda a, b: a >> b & 1 if b < 64 else -1,
    **{name: lambda a, name=name: hashlib.new(name, a).digest()
       for name in ("sha256", "sha512", "sha3_256", "sha512_256")},
}


def expected_results(name: str, arguments: list[Value]) -> list[Value] | None:
    try:
        result = MODELS[name](*arguments)
    except (ValueError, ZeroDivisionError, OverflowError):
        return None
    results = list(result) if isinstance(result, tuple) else [result]
    return results if all(isinstance(x, bytes) or 0 <= x < WORD for x in results) else None


def some_value(choices: random.Random, letter: str) -> Value:
    if letter != "b":
        return choices.choice([0, 1, 2, choices.randrange(10), choices.randrange(70), WORD - 1,
                               choices.getrandbits(choices.randint(1, 64))])
    size = choices.choice([0, 1, 2, 8, 8, 9, 20, 64, 65, 135, 136, 137])
    return choices.randbytes(choices.choice([size, size // 2])).rjust(size, b"\0")


def fault(name: str, arguments: list[Value]) -> str | None:
    lines = [f"byte 0x{x.hex()}" if isinstance(x, bytes) else f"int {x}" for x in arguments]
    lines += [name, *("log" if letter in "bh" else "itob; log"
                      for letter in reversed(OPCODES[name].results)), "int 1"]
    outcome = json.loads(output_of("run", "--json", "--target=teal", "-",
                                   stdin=program("\n".join(lines), 13)))
    results = expected_results(name, arguments)
    logs = [(x if isinstance(x, bytes) else x.to_bytes(8)).hex() for x in reversed(results or [])]
    if outcome["approved"] == (results is not None) and outcome["logs"] == logs:
        return None
    return f"{'; '.join(lines)}: expected {results}, got {outcome}"


def main() -> None:
    options = sweep_options(__doc__, 2000).parse_args()
    choices = random.Random(options.seed)
    faults = []
    for n in range(options.count):
        name = list(MODELS)[n % len(MODELS)]
        if found := fault(name, [some_value(choices, x) for x in OPCODES[name].arguments]):
            faults.append(found)
    finish(faults, f"{options.count} computations")


if __name__ == "__main__":
    main()
