"""Interprets Whitespace and ETA straight from their source, as docs/stack.md defines them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from assemble import ETA_DIGITS, TAKES_LABEL, TAKES_NUMBER, WHITESPACE

MOST_STEPS = 20_000
MOST_BITS = 3_000
NUMERAL = re.compile(rb"([\s(]*)(-?)\s*(0[xX][0-9a-fA-F]+|0[oO][0-7]+|[0-9]+)([\s)]*)")


class Fault(Exception):
    """Its argument is how pinhole's message must end."""


class TooLong(Exception):
    """The program takes too many steps, or its numbers get too large."""


@dataclass
class Options:
    floors: bool
    uses_utf8: bool
    eof: int | None

    @staticmethod
    def of(language: str) -> "Options":
        return Options(False, False, -1) if language == "eta" else Options(True, True, None)

    def flags(self) -> list[str]:
        return [f"--division={'floor' if self.floors else 'truncate'}",
                f"--encoding={'utf-8' if self.uses_utf8 else 'bytes'}",
                f"--eof={'error' if self.eof is None else self.eof}"]


@dataclass
class Machine:
    options: Options
    unread: bytes
    output: bytes = b""
    stack: list[int] = field(default_factory=list)
    steps: int = 0
    # Of the instruction that is running, and in the end of the one that failed.
    offset: int = 0
    fault: str | None = None

    def start(self, offset: int) -> None:
        self.offset = offset
        self.steps += 1
        if self.steps > MOST_STEPS or (self.stack and self.stack[-1].bit_length() > MOST_BITS):
            raise TooLong

    def item(self, depth: int) -> int:
        if depth >= len(self.stack):
            raise Fault("stack underflow")
        return self.stack[-1 - depth]

    def pop(self, depth: int = 0) -> int:
        self.item(depth)
        return self.stack.pop(-1 - depth)

    def pop_two(self) -> tuple[int, int]:
        return self.pop(1), self.pop()

    def divide(self) -> tuple[int, int]:
        a, b = self.pop_two()
        if b == 0:
            raise Fault("division by zero")
        quotient = a // b if self.options.floors or (a < 0) == (b < 0) else -(-a // b)
        return quotient, a - quotient * b

    def write_character(self) -> None:
        code = wrapped(self.pop())
        try:
            self.output += chr(code).encode() if self.options.uses_utf8 else bytes([code])
        except (ValueError, OverflowError):
            raise Fault("the value is not a character") from None

    def value_at_end(self) -> int:
        if self.options.eof is None:
            raise Fault("end of input")
        return self.options.eof

    def read_character(self) -> int:
        if not self.unread:
            return self.value_at_end()
        for length in range(1, 5):
            try:
                character = self.unread[:length].decode("utf-8" if self.options.uses_utf8
                                                        else "latin-1")
            except UnicodeDecodeError:
                continue
            self.unread = self.unread[length:]
            return ord(character)
        raise Fault("the input is not UTF-8")

    def read_number(self) -> int:
        if not self.unread:
            return self.value_at_end()
        line, _, self.unread = self.unread.partition(b"\n")
        match = NUMERAL.fullmatch(line)
        if not match or match[1].count(b"(") != match[4].count(b")"):
            raise Fault("the input is not a number")
        magnitude = int(match[3]) if match[3].isdigit() else int(match[3], 0)
        return -magnitude if match[2] else magnitude


def wrapped(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


def parse_whitespace(source: bytes) -> Iterator[tuple[int, str, str]]:
    """Offsets, names and arguments. The last is named `fail`, and its argument says why."""
    offsets = [offset for offset, byte in enumerate(source) if byte in b" \t\n"]
    tokens = "".join("STL"[b" \t\n".index(source[offset])] for offset in offsets)
    at = 0
    while at < len(tokens):
        start = tokens[at:at + 4]
        name = next((name for name, code in WHITESPACE.items() if start.startswith(code)), None)
        if name is None and not any(code.startswith(start) for code in WHITESPACE.values()):
            yield offsets[at], "fail", "invalid instruction"
            return
        first = end = at + len(WHITESPACE[name]) if name else 0
        if name in TAKES_NUMBER + TAKES_LABEL:
            end = tokens.find("L", first) + 1
        if name is None or end == 0:
            yield offsets[at], "fail", "the source ends inside an instruction"
            return
        yield offsets[at], name, tokens[first:end - 1]
        at = end
    yield len(source), "fail", "ran past the last instruction"


def number_from(tokens: str) -> int:
    if not tokens:
        raise Fault("the number has no sign")
    magnitude = int("0" + tokens[1:].translate(str.maketrans("ST", "01")), 2)
    return -magnitude if tokens[0] == "T" else magnitude


def run_data_command(machine: Machine, heap: dict[int, int], name: str, argument: str) -> None:
    stack = machine.stack
    match name:
        case "push":
            stack.append(number_from(argument))
        case "dup":
            stack.append(machine.item(0))
        case "copy":
            if wrapped(number_from(argument)) < 0:
                raise Fault("negative index")
            stack.append(machine.item(wrapped(number_from(argument))))
        case "swap":
            stack.append(machine.pop(1))
        case "drop":
            machine.pop()
        case "slide":
            count, top = max(wrapped(number_from(argument)), 0), machine.pop()
            stack[max(len(stack) - count, 0):] = [top]
        case "add" | "sub" | "mul":
            a, b = machine.pop_two()
            stack.append(a + b if name == "add" else a - b if name == "sub" else a * b)
        case "div" | "mod":
            stack.append(machine.divide()[name == "mod"])
        case "store":
            address, value = machine.pop_two()
            heap[address] = value
        case "load":
            stack.append(heap.get(machine.pop(), 0))
        case "outc":
            machine.write_character()
        case "outi":
            machine.output += str(machine.pop()).encode()
        case "readc" | "readi":
            address = machine.pop()
            heap[address] = machine.read_character() if name == "readc" else machine.read_number()


def run_whitespace(machine: Machine, source: bytes) -> None:
    code = list(parse_whitespace(source))
    labels = {label: at for at, (_, name, label) in reversed(list(enumerate(code)))
              if name == "label"}
    heap: dict[int, int] = {}
    calls: list[int] = []
    at = 0
    while True:
        offset, name, argument = code[at]
        at += 1
        if name == "fail":
            machine.offset = offset
            raise Fault(argument)
        if name == "label":
            continue
        machine.start(offset)
        if name == "end":
            return
        if name == "ret":
            if not calls:
                raise Fault("no call to return from")
            at = calls.pop()
        elif name not in TAKES_LABEL:
            run_data_command(machine, heap, name, argument)
        elif machine.pop() == 0 if name == "jz" else machine.pop() < 0 if name == "jn" else True:
            if argument not in labels and code[-1][2] != "invalid instruction":
                raise Fault("undefined label")
            calls += [at] * (name == "call")
            at = labels.get(argument, len(code) - 1)


def line_starts(source: bytes) -> list[int]:
    return [0] + [match.end() for match in re.finditer(rb"\r\n|\n\r|\n|\r", source)]


def eta_line_starts(source: bytes) -> list[int]:
    """It ends with the line after the last."""
    starts = line_starts(source)
    return starts if starts[-1] == len(source) else starts + [len(source)]


def run_eta(machine: Machine, source: bytes) -> None:
    starts = eta_line_starts(source)
    text, stack = source.lower().decode("latin-1"), machine.stack
    at = 0
    while at < len(text):
        letter = text[at]
        if letter in "etaoinsh":
            machine.start(at)
        at += 1
        match letter:
            case "e":
                stack += machine.divide()
            case "t":
                condition, line = machine.pop_two()
                if condition and not 0 <= line <= len(starts):
                    raise Fault("there is no such line")
                at = starts[line - 1] if condition else at
            case "a":
                stack.append(sum(start < at for start in starts) + 1)
            case "o":
                machine.write_character()
            case "i":
                stack.append(machine.read_character())
            case "n":
                if (end := text.find("e", at)) < 0:
                    return
                digits = [str(ETA_DIGITS.index(c)) for c in text[at:end] if c in ETA_DIGITS]
                stack.append(int("0" + "".join(digits), 7))
                at = end + 1
            case "s":
                a, b = machine.pop_two()
                stack.append(a - b)
            case "h":
                index = machine.pop()
                stack.append(machine.pop(index) if index > 0 else machine.item(-index))


def run(language: str, source: bytes, stdin: bytes = b"",
        options: Options | None = None) -> Machine:
    """`language` is `ws` or `eta`."""
    machine = Machine(options or Options.of(language), stdin)
    try:
        (run_eta if language == "eta" else run_whitespace)(machine, source)
    except Fault as fault:
        machine.fault = str(fault)
    return machine


def line_and_column(source: bytes, offset: int) -> tuple[int, int]:
    starts = [start for start in line_starts(source) if start <= offset]
    return len(starts), offset - starts[-1] + 1
