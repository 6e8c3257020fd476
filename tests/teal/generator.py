"""Random TEAL programs that are hard on an optimizer.

They are built from statements over a stack whose types are tracked, so that most can approve, and
they log or store what they compute. A little is wrong on purpose: a type, a height, a range.
"""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

from opcodes import FIELDS, OPCODES

NUMBERS = [0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 7, 8, 10, 32, 63, 64, 127, 128, 255, 256, 1000, 2**32,
           2**63, 2**64 - 1]
STRINGS = ["0x", "0x00", "0x01", '"a"', '"key"', "0x0000000000000001", "0x0102030405060708",
           "0x00ff00ff00ff00ff00", '"a longer string than most"']
KEYS = ['"k"', '"j"', '"n"']
PLAIN_OPERATORS = ["+", "+", "<", ">", "<=", ">=", "==", "==", "!=", "&&", "||", "|", "&", "^", "!",
                   "!", "len", "itob", "concat", "sqrt", "bitlen", "b|", "b&", "b^", "b~"]
RISKY_OPERATORS = ["-", "*", "/", "%", "~", "btoi", "shl", "shr", "exp", "divw", "getbit",
                   "getbyte", "setbyte", "extract3", "substring3", "extract_uint16",
                   "extract_uint32", "extract_uint64", "replace3", "bzero", "b+", "b-", "b*", "b/",
                   "b%", "b<", "b>", "b<=", "b>=", "b==", "b!=", "bsqrt", "sha256"]
NUMBER_READS = ["txn Amount", "txn Fee", "txn AssetAmount", "txn OnCompletion", "txn NumAppArgs",
                "txn ApplicationID", "global GroupSize", "txn GroupIndex", "gtxn 1 Amount",
                "txn TypeEnum", "global Round"]
STRING_READS = ["txn Note", "txna ApplicationArgs 0", "txna ApplicationArgs 1", "txn Sender",
                "txn Type", "global ZeroAddress"]
STATE_READS = [*(f"byte {key}; app_global_get" for key in KEYS * 2), "int 0; balance",
               'byte "box"; box_len; pop', 'int 0; byte "k"; app_local_get',
               'int 0; byte "k"; app_global_get_ex; swap; pop',
               "global CurrentApplicationAddress; min_balance",
               "global CurrentApplicationAddress; balance"]
# Forms that look as if they could be simplified, and sometimes can. X and Y are new expressions.
NUMBER_IDIOMS = [
    "X; int 0; +", "int 0; X; +", "X; int 1; *", "X; int 0; *", "X; int 1; /", "X; dup; -",
    "X; dup; /", "X; dup; ==", "X; dup; &&", "X; dup; ^", "X; !; !", "X; int 0; ==", "X; int 0; !=",
    "X; int 0; >", "X; int 1; ==", "X; int 1; >=", "X; int 1; &&", "X; int 0; ||", "X; int 0; &&",
    "X; itob; btoi", "X; itob; len", "X; Y; <; !", "X; Y; ==; !", "X; Y; swap; -", "X; Y; swap; <",
    "X; int 5; +; int 5; -", "X; int 5; -; int 5; +", "X; int 2; +; int 3; +", "X; int 4; %",
    "X; int 2; *; int 2; /", "X; int 3; shl; int 3; shr", "X; int 255; &; int 256; <",
    "X; itob; int 0; extract_uint64", "X; itob; int 7; getbyte", "int 0; int 1; X; select",
    "int 1; int 0; X; select", "X; dup; Y; select", "X; Y; mulw; swap; pop", "X; Y; addw; pop",
    "X; int 0; shl", "X; int 0; exp", "X; itob; Y; itob; ==", "X; itob; Y; itob; b<",
    "X; Y; dup2; <; select", "S; len; int 0; ==", "S; byte 0x; ==", "S; T; concat; len",
    "S; int 0; int 8; extract3; btoi", "S; extract 1 2; btoi", "S; dup; ==", "X; ~; ~",
    "X; Y; int 0; X; divmodw; pop; pop; swap; !; assert", "S; extract 2 0; int 1; getbyte",
    "S; X; int 2; extract3; btoi", "int 0; txnas Accounts; len", "X; int 1; %; gtxns Amount",
    "S; int 4090; bzero; concat; len", "S; T; b+; byte 0x01; b==", "X; int 9; getbit",
    'int 0; byte "k"; app_global_get_ex; pop', "X; Y; expw; swap; pop", "S; bitlen",
    "X; int 3; *; int 7; +; int 100; <", "int 5; X; -; int 5; <=", "X; Y; &; X; <="]
STRING_IDIOMS = [
    "S; byte 0x; concat", "byte 0x; S; concat", "S; extract 0 0", "S; extract 1 0; extract 1 0",
    "S; int 0; int 0; extract3", "S; int 1; int 2; extract3", "S; int 1; int 0; extract3",
    "S; substring 1 1", "S; int 1; int 3; substring3", "S; dup; len; int 1; swap; substring3",
    'S; byte "a"; concat; byte "b"; concat', "S; btoi; itob", "X; itob; extract 6 2",
    "X; itob; extract 0 8", "S; byte 0x; b+", "S; byte 0x01; b*", "S; b~; b~", "int 0; bzero",
    "S; int 1; T; replace3", "S; T; concat; extract 0 1", "byte 0x00; int 0; X; setbit",
    "S; extract 2 4; extract 1 2", "int 3; bzero; S; b|", "S; T; X; select",
    "S; extract 250 0; extract 10 0; len; itob", "S; int 1; dig 1; len; substring3",
    "S; int 0; X; setbyte", "S; T; replace2 1", "S; extract 1 3; extract 2 0", "S; sha256"]
INNER_CALL = ("itxn_begin; int 6; itxn_field TypeEnum; txna Applications 1; "
              "itxn_field ApplicationID; itxn_submit")
NOISE = ["pop", "dup", "swap", "dig 1", "dig 3", "cover 2", "uncover 2", "bury 1", "popn 2", "+",
         "frame_dig -1", "frame_dig 0", "frame_bury 0", "retsub", "int 1", "byte 0x01", "assert",
         "store 0", "load 0", "return", "proto 1 1", "err", "dupn 2", "!", "len", "bury 0"]


@dataclass
class Subroutine:
    name: str
    arguments: list[str]
    results: list[str]
    has_proto: bool
    # Its last argument counts down.
    is_recursive: bool


class Generator:
    def __init__(self, seed: int, names_slots: bool) -> None:
        self.random = random.Random(seed)
        self.version = self.random.choice([*range(1, 14), 5, 6, 8, 8, 8, 10, 10, 11, 11, 13])
        self.is_signature = self.version == 1 or self.chance(0.08)
        self.risk = self.random.choice([0, 0.01, 0.03, 0.12])
        self.noise = self.random.choice([0, 0, 0, 0, 0.003, 0.015])
        self.is_uneven = self.chance(0.25)
        self.is_indirect = self.chance(0.15) and not names_slots
        # With few inputs, values recur and what is known of them matters.
        self.input_count = self.random.choice([1, 2, 3, 3])
        self.has_templates = self.chance(0.1)
        self.pushes = self.version >= 3 and self.chance(0.3)
        self.slots = {f"@s{n}" if names_slots and self.chance(0.8) else str(n): self.some_type()
                      for n in range(self.random.randint(1, 12 if names_slots else 7))}
        self.lines: list[str] = []
        # The types of the values on top of the stack, as far down as they are known.
        self.stack: list[str] = []
        # The types of the places in the frame, from the first argument's.
        self.frame: list[str] = []
        self.current: Subroutine | None = None
        self.callable: list[Subroutine] = []
        self.snippets: list[list[str]] = []
        # Labels that a jump is waiting for, with the stack that it brings.
        self.open_jumps: list[tuple[str, list[str]]] = []
        self.serial = 0
        self.nesting = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some_type(self) -> str:
        return self.random.choice("iiib")

    def has(self, code: str) -> bool:
        opcodes = [OPCODES[part.split()[0]] for part in code.split("; ") if part not in "XYST"]
        if any(FIELDS[word].version > self.version
               or (self.is_signature and word.startswith(("Round", "Current")))
               for word in re.findall(r"\w+", code) if word in FIELDS):
            return False
        return all(opcode.version <= self.version
                   and not (self.is_signature and "APP" in opcode.traits) for opcode in opcodes)

    def pick(self, choices: list[str]) -> str:
        return self.random.choice([code for code in choices if self.has(code)] or ["int 1"])

    def emit(self, code: str) -> None:
        for line in code.split("; "):
            if self.pushes and line.startswith(("int ", "byte ")):
                line = "push" + line.replace("byte ", "bytes ", 1)
            self.lines.append(line)
            if self.chance(self.noise):
                self.lines.append(self.pick(NOISE))

    def label(self) -> str:
        self.serial += 1
        return f"l{self.serial}"

    def jump(self, label: str) -> None:
        self.emit(f"b {label}" if self.version > 1 else f"int 1; bnz {label}")

    # Each expression pushes one value, which the caller records in `stack` if it stays.

    def expression(self, wanted: str, depth: int = 0) -> None:
        if self.chance(self.risk / 4):
            wanted = self.random.choice("ib")
        if depth >= 3 or self.chance(0.3 + 0.15 * depth):
            self.leaf(wanted)
            return
        makers = [self.operation, self.operation, self.idiom, self.idiom, self.call,
                  self.conditional_value, self.passing_store]
        if not self.random.choice(makers)(wanted, depth + 1):
            self.leaf(wanted)

    def input(self, wanted: str) -> str:
        return self.pick((NUMBER_READS if wanted == "i" else STRING_READS)[:self.input_count])

    def operand(self, wanted: str, depth: int, may_fail: bool) -> None:
        """What may fail mostly gets an input, so that some scenario gets past it."""
        if may_fail and not self.chance(2 * self.risk):
            self.emit(self.input(wanted))
        else:
            self.expression(wanted, depth)

    def operands(self, types: list[str], depth: int, may_fail: bool = False) -> None:
        for wanted in types:
            self.operand(wanted, depth, may_fail)
            self.stack.append(wanted)
        del self.stack[len(self.stack) - len(types):]

    def constant(self, wanted: str) -> str:
        if self.has_templates and self.chance(0.2):
            return f"int TMPL_{self.random.choice('AB')}" if wanted == "i" else "byte TMPL_S"
        if wanted == "b":
            return f"byte {self.random.choice(STRINGS)}"
        numbers = NUMBERS if self.chance(0.2 + self.risk) else NUMBERS[:12]
        return f"int {self.random.choice(numbers)}"

    def leaf(self, wanted: str) -> None:
        choices = [self.constant(wanted)] * 2
        choices += [self.input(wanted), self.pick(NUMBER_READS if wanted == "i" else STRING_READS)]
        slots = [slot for slot, held in self.slots.items() if held == wanted]
        if slots:
            slot = self.random.choice(slots)
            choices += [f"load {slot}"] * 3 + [f"int {slot}; loads"] * self.is_indirect
        depths = [n for n, held in enumerate(reversed(self.stack)) if held == wanted]
        if depths:
            choices += [f"dig {n}" if n else "dup" for n in self.random.choices(depths, k=2)]
        places = [n for n, held in enumerate(self.frame) if held == wanted]
        if places and self.current:
            choices += [f"frame_dig {self.random.choice(places) - len(self.current.arguments)}"] * 4
        if wanted == "i":
            choices.append(self.pick(STATE_READS))
        self.emit(self.pick(choices))

    def operation(self, wanted: str, depth: int) -> bool:
        names = RISKY_OPERATORS if self.chance(0.25) else PLAIN_OPERATORS
        names = [name for name in names
                 if self.has(name) and (OPCODES[name].results in "bh") == (wanted == "b")]
        if not names:
            return False
        name = self.random.choice(names)
        self.operands(list(OPCODES[name].arguments.replace("a", self.some_type())), depth,
                      name in RISKY_OPERATORS)
        self.emit(name)
        return True

    def idiom(self, wanted: str, depth: int) -> bool:
        code = self.random.choice(NUMBER_IDIOMS if wanted == "i" else STRING_IDIOMS)
        if not self.has(code):
            return False
        known = self.stack
        may_fail = re.search(r"[-/]|extract|substring|replace|S; btoi|exp|setbit", code) is not None
        for n, part in enumerate(code.split("; ")):
            self.stack = known if n == 0 else []
            if part in "XYST":
                self.operand("i" if part in "XY" else "b", depth + 1, may_fail)
            else:
                self.emit(part)
        self.stack = known
        return True

    def call_with_arguments(self, callee: Subroutine, depth: int) -> None:
        self.operands(callee.arguments[:-1] if callee.is_recursive else callee.arguments, depth)
        if callee.is_recursive:
            self.emit(f"int {self.random.randint(0, 3)}")
        self.emit(f"callsub {callee.name}")

    def call(self, wanted: str, depth: int) -> bool:
        callees = [callee for callee in self.callable if callee.results == [wanted]]
        if callees:
            self.call_with_arguments(self.random.choice(callees), depth)
        return bool(callees)

    def branch_on_condition(self, label: str, depth: int = 1) -> None:
        self.expression("i", depth)
        self.emit(self.pick([f"bz {label}", f"bnz {label}"]))

    def conditional_value(self, wanted: str, depth: int) -> bool:
        other, end = self.label(), self.label()
        self.branch_on_condition(other, depth)
        self.expression(wanted, depth + 1)
        self.jump(end)
        self.lines.append(f"{other}:")
        self.expression(wanted, depth + 1)
        self.lines.append(f"{end}:")
        return True

    def passing_store(self, wanted: str, depth: int) -> bool:
        slots = [slot for slot, held in self.slots.items() if held == wanted]
        if slots:
            slot = self.random.choice(slots)
            self.expression(wanted, depth)
            self.emit(self.pick([f"dup; store {slot}", f"store {slot}; load {slot}"]))
        return bool(slots)

    # Statements keep `stack` up to date.

    def push(self) -> None:
        wanted = self.some_type()
        self.expression(wanted)
        self.stack.append(wanted)

    def consume(self) -> None:
        """Takes the top value, mostly in a way that can be seen."""
        if not self.stack or self.chance(0.3):
            self.push()
        self.drop()

    def drop(self) -> None:
        held = self.stack.pop()
        self.serial += 1
        key = f'byte "o{self.serial % 40}"'
        choices = ["pop", *[f"{key}; swap; app_global_put"] * 5,
                   "itob; log" if held == "i" else "log"]
        choices += [f"store {slot}" for slot, kind in self.slots.items() if kind == held][:3]
        if not self.has("swap; app_global_put"):
            # The result depends on this slot.
            choices += [("" if held == "i" else "len; ") + "load 100; ^; store 100"] * 3
        self.emit(self.pick(choices))

    def settle(self, types: list[str]) -> None:
        """Leaves values of these types where the known part of the stack was."""
        while self.stack != types[:len(self.stack)]:
            self.drop()
        for wanted in types[len(self.stack):]:
            self.expression(wanted, 1)
            self.stack.append(wanted)

    def assign(self) -> None:
        slot, held = self.random.choice(list(self.slots.items()))
        if self.is_indirect and self.has("stores") and self.chance(0.4):
            self.emit(self.pick([f"int {slot}", f"int {slot}", "txn Amount; int 3; %", "txn Fee"]))
            self.stack.append("i")
            self.expression(held)
            self.stack.pop()
            self.emit("stores")
        elif self.frame and self.current and self.chance(0.6):
            place = self.random.randrange(len(self.frame))
            self.expression(self.frame[place])
            self.emit(f"frame_bury {place - len(self.current.arguments)}")
        else:
            self.expression(held)
            self.emit(f"store {slot}")

    def shuffle(self) -> None:
        if len(self.stack) < 2:
            self.push()
            return
        stack, n = self.stack, self.random.randrange(1, len(self.stack))
        effects = {
            "swap": stack[:-2] + [stack[-1], stack[-2]],
            "dup2": stack + stack[-2:],
            "dupn 2": stack + stack[-1:] * 2,
            "dup": stack + stack[-1:],
            f"dig {n}": stack + [stack[-1 - n]],
            f"cover {n}": stack[:-1 - n] + stack[-1:] + stack[-1 - n:-1],
            f"uncover {n}": stack[:-1 - n] + stack[-n:] + [stack[-1 - n]],
            f"bury {n}": stack[:-1 - n] + stack[-1:] + stack[-n:-1],
            f"popn {n}": stack[:-n],
            "pushints 1 2": stack + ["i", "i"]}
        code = self.pick(list(effects))
        self.emit(code)
        self.stack = effects[code]

    def check(self) -> None:
        for n in range(self.random.choice([1, 1, 2, 3])):
            self.expression("i", 2)
            self.stack.append("i")
            self.operand("i", 1, may_fail=True)
            self.emit(self.pick(["||", "||", "!=", "<="]))
            if n > 0:
                self.stack.pop()
                self.emit(self.pick(["&&", "&&", "||"]))
        self.stack.pop()
        label = self.label()
        code = self.pick(["assert", "assert", f"bnz {label}; err", f"bnz {label}; int 0; return",
                          "bz rejected", "bz failed", "!; bnz failed",
                          f"!; bz {label}; err"])
        self.emit(code)
        if label in code:
            self.lines.append(f"{label}:")

    def bound(self) -> None:
        """Tells the optimizer a range."""
        subject = self.pick([self.input("i"), f"{self.input('b')}; len"])
        relation, other = self.random.choices(["<", "<=", ">", ">=", "==", "!="], k=2)
        number = self.random.choice([1, 2, 3, 4, 5, 7, 8, 9, 63, 64, 65, 255, 256])
        self.emit(f"{subject}; int {number}; {relation}; {self.pick(['assert', '!; bnz failed'])}")
        near = number + self.random.randint(-1, 1)
        self.emit(self.pick([f"{subject}; int {near}; {other}"] * 4 + [
            f"{subject}; int {near}; -", f"int {near}; {subject}; -"]))
        self.stack.append("i")
        self.drop()

    def read_twice(self) -> None:
        """With something between that may or may not change what is read."""
        read = self.pick(STATE_READS)
        for _ in range(2):
            self.emit(read)
            self.stack.append("i")
            self.drop()
            self.random.choice([self.effect, self.effect, self.call_statement, self.branch])()

    def slice_twice(self) -> None:
        self.emit(self.input("b"))
        for _ in range(2):
            a, b = sorted(self.random.choices(range(6), k=2))
            self.emit(self.pick([f"extract {a} {b}", f"extract {b} {a}", f"substring {a} {b}",
                                 f"int {a}; int {b}; extract3", "dup; pop"]))
        self.stack.append("b")
        self.drop()

    def stray_jump(self) -> None:
        """Starts or ends a jump that ignores the nesting, so that loops get second entries."""
        landing = [jump for jump in self.open_jumps if jump[1] == self.stack]
        if landing and self.chance(0.6):
            self.open_jumps.remove(landing[0])
            self.lines.append(f"{landing[0][0]}:")
        else:
            label = self.label()
            self.branch_on_condition(label, 2)
            self.open_jumps.append((label, list(self.stack)))

    def land_jumps(self) -> None:
        while self.open_jumps:
            label, self.stack = self.open_jumps.pop()
            self.lines.append(f"{label}:")
            self.leave()

    def effect(self) -> None:
        key = self.random.choice(KEYS)
        code = self.pick([
            f"byte {key}; X; app_global_put", f"byte {key}; X; app_global_put",
            f"byte {key}; app_global_del", "S; X; app_global_put", "S; app_global_del",
            'byte "box"; box_del; pop', 'txn Sender; byte "k"; X; app_local_put', "S; box_del; pop",
            'int 0; byte "k"; X; app_local_put', 'byte "box"; int 8; box_create; pop',
            'byte "box"; X; itob; box_put',
            "itxn_begin; int 1; itxn_field TypeEnum; txn Sender; itxn_field Receiver; X; "
            "itxn_field Amount; itxn_submit; itxn Amount; itob; log",
            *[INNER_CALL] * (2 * (self.version >= 6))])
        known, self.stack = self.stack, []
        for part in code.split("; "):
            if part in "XS":
                self.expression("i" if part == "X" else "b", 2)
            else:
                self.emit(part)
        self.stack = known + ["i"] * (code == "int 1")

    def arm(self, start: list[str], end: list[str]) -> None:
        self.stack = list(start)
        self.block(self.random.randint(0, 3))
        if self.chance(0.12):
            self.leave()
        else:
            self.settle(end)

    def choose_among(self, labels: list[str]) -> None:
        """Goes to one of the labels, or falls through."""
        held = self.some_type()
        style = self.random.randrange(3)
        if len(labels) == 1:
            self.branch_on_condition(labels[0])
        elif style == 0 and self.has("switch"):
            self.expression("i", 1)
            self.emit(f"switch {' '.join(labels)}")
        elif style == 1 and self.has("match"):
            self.emit("; ".join(self.constant(held if self.chance(0.9) else "i") for _ in labels))
            self.stack += [held] * len(labels)
            self.expression(held, 2)
            del self.stack[-len(labels):]
            self.emit(f"match {' '.join(labels)}")
        else:
            start = len(self.lines)
            self.leaf(held)
            subject = self.lines[start:]
            for n, label in enumerate(labels):
                self.lines += subject if n else []
                self.emit(f"{self.constant(held) if self.chance(0.6) else f'int {n}'}; ==; "
                          f"bnz {label}")

    def branch(self) -> None:
        labels = [self.label() for _ in range(self.random.choice([1, 1, 1, 1, 2, 3, 5]))]
        end, is_uneven = self.label(), self.is_uneven and self.chance(0.4)
        self.choose_among(labels)
        start = list(self.stack)
        final = start + [self.some_type()] * self.chance(0.2)
        for label in [*labels, end]:
            self.arm(start, final + ["i"] * (is_uneven and self.chance(0.5)))
            if self.snippets and self.chance(0.4):
                self.lines += self.snippets[-1]
            if label != end:
                self.jump(end)
            self.lines.append(f"{label}:")
        self.stack = final
        if is_uneven:
            # What lies below may now be at either of two depths.
            self.stack = ["i"] * min(len(final), 1) if self.chance(0.5) else []

    def loop(self) -> None:
        if self.version < 4:
            return
        top, end, slot = self.label(), self.label(), 20 + self.serial % 200
        limit = self.pick(["int 0", "int 1", "int 3", "txn NumAppArgs", "txn Amount; int 4; %"])
        if self.chance(0.3):
            self.emit(limit)
            self.lines.append(f"{top}:")
            self.emit(f"dup; bz {end}")
            known, self.stack = self.stack, []
            self.arm([], [])
            self.stack = known
            self.emit(f"int 1; -; b {top}")
            self.lines.append(f"{end}:")
            self.emit("pop")
            return
        tests_first, start = self.chance(0.6), list(self.stack)
        self.emit(f"int 0; store {slot}")
        self.lines.append(f"{top}:")
        if tests_first:
            self.emit(f"load {slot}; {limit}; <; bz {end}")
        if self.chance(0.3):
            self.branch_on_condition(end)
        self.arm(start, start + ["i"] * (self.is_uneven and self.chance(0.3)))
        self.emit(f"load {slot}; int 1; +; store {slot}")
        self.emit(f"b {top}" if tests_first else f"load {slot}; {limit}; <; bnz {top}")
        self.lines.append(f"{end}:")
        self.stack = start

    def call_statement(self) -> None:
        if self.callable:
            callee = self.random.choice(self.callable)
            self.call_with_arguments(callee, 1)
            self.stack += callee.results

    def repeat(self) -> None:
        """Code that occurs several times, for outlining and tail merging."""
        if self.snippets and self.chance(0.7):
            self.lines += self.random.choice(self.snippets)
            return
        known, self.stack, start = self.stack, [], len(self.lines)
        for _ in range(self.random.randint(1, 3)):
            self.random.choice([self.consume, self.assign, self.effect])()
        self.settle([])
        self.stack = known
        if not any(line.endswith(":") for line in self.lines[start:]):
            self.snippets.append(self.lines[start:])

    def block(self, count: int) -> None:
        statements: list[Callable[[], None]] = [
            self.push, self.consume, self.consume, self.assign, self.assign, self.assign,
            self.shuffle, self.shuffle, self.effect, self.call_statement, self.repeat]
        statements += [self.bound] * self.chance(0.4) + [self.stray_jump] * self.chance(0.4)
        statements += [self.check] * self.chance(0.6)
        statements += [self.slice_twice] * self.chance(0.4)
        statements += [self.branch, self.branch, self.loop, self.read_twice] * (self.nesting < 2)
        self.nesting += 1
        for _ in range(count):
            self.random.choice(statements)()
        self.nesting -= 1

    def leave(self) -> None:
        if not self.current or self.chance(0.1):
            self.emit(self.pick(["int 1; return"] * 4 + ["int 0; return", "err"]))
            return
        results, count = self.current.results, len(self.current.arguments)
        if self.current.has_proto and len(self.frame) > count:
            for place, wanted in enumerate(results):
                self.expression(wanted, 1)
                self.emit(f"frame_bury {place}")
        else:
            self.settle(results)
        self.emit("retsub")

    def recurse(self, routine: Subroutine) -> None:
        done = self.label()
        counter = "frame_dig -1" if routine.has_proto else "dup"
        self.emit(f"{counter}; bz {done}")
        start = list(self.stack)
        self.operands(routine.arguments[:-1], 1)
        below = len(routine.arguments) - 1
        self.emit(f"{counter if routine.has_proto else f'dig {below}'}; int 1; -; "
                  f"callsub {routine.name}")
        self.stack += routine.results
        self.settle(start)
        self.lines.append(f"{done}:")

    def define(self, routine: Subroutine) -> None:
        self.current, self.snippets = routine, [
            snippet for snippet in self.snippets if not any("frame" in line for line in snippet)]
        self.lines.append(f"{routine.name}:")
        self.stack, self.frame = list(routine.arguments), []
        if routine.has_proto:
            self.lines.append(f"proto {len(routine.arguments)} {len(routine.results)}")
            variables = routine.results + [self.some_type()] * self.random.randint(0, 2)
            variables = variables if self.chance(0.7) else []
            for held in variables:
                self.emit("int 0" if held == "i" and self.chance(0.9) else "byte 0x")
            self.stack, self.frame = [], routine.arguments + variables
        if routine.is_recursive:
            self.recurse(routine)
        elif routine.arguments and self.has("frame_dig") and self.chance(0.1):
            # This works without proto too.
            self.emit("frame_dig -1")
            self.stack.append(routine.arguments[-1])
        self.block(self.random.randint(0, 5))
        twins = [other for other in self.callable if other.results == routine.results
                 and not (other.has_proto or other.is_recursive or routine.has_proto)]
        if twins and self.chance(0.4):
            self.settle(twins[0].arguments)
            self.jump(twins[0].name)
        else:
            self.leave()
        self.land_jumps()

    def declare(self, n: int) -> Subroutine:
        is_recursive = self.chance(0.2)
        arguments = [self.some_type() for _ in range(self.random.randint(0, 3))]
        results = [self.some_type() for _ in range(self.random.choice([0, 1, 1, 1, 2]))]
        return Subroutine(f"sub{n}", arguments + ["i"] * is_recursive, results,
                          self.version >= 8 and self.chance(0.7), is_recursive)

    def write_main(self) -> None:
        if self.has("dupn") and self.chance(0.04):
            self.emit(f"int 0; dupn 255; dupn 255; dupn 255; dupn {self.random.randint(222, 233)}")
            self.is_uneven = True
        for slot, held in self.slots.items():
            if held == "b" or self.chance(0.5):
                self.emit(f"{self.constant(held)}; store {slot}")
        self.block(self.random.randint(1, 12))
        self.settle([])
        for slot, held in self.slots.items():
            if self.chance(0.4):
                self.emit(f"load {slot}")
                self.stack.append(held)
                self.drop()
        self.emit("int 1" if self.has("swap; app_global_put") else "load 100; int 3; %")

    def write_blocks(self) -> None:
        """Pools the constants by hand. Now and then a second block changes what they mean."""
        for kind in ("int", "byte"):
            pool = list(dict.fromkeys(line for line in self.lines if line.startswith(f"{kind} ")))
            self.lines = [f"{kind}c {pool.index(line)}" if line in pool else line
                          for line in self.lines]
            values = [line.split(" ", 1)[1] for line in pool]
            self.lines.insert(0, " ".join([f"{kind}cblock", *values]))
            if self.chance(0.2):
                place = self.random.randrange(1, len(self.lines))
                self.lines.insert(place, " ".join([f"{kind}cblock", *values[:-2], *values[:-3:-1]]))

    def program(self) -> str:
        count = self.random.randint(0, 4) if self.version >= 4 else 0
        routines = [self.declare(n) for n in range(count)]
        self.callable = routines
        self.write_main()
        runs_off_end = self.version == 1 or (not self.is_uneven and self.chance(0.3))
        if runs_off_end:
            self.jump("end")
        else:
            self.emit("return")
        self.land_jumps()
        for n, routine in enumerate(routines):
            self.callable = routines[n + 1:]
            self.define(routine)
        self.lines += ["failed:", "err", "rejected:", "int 0", self.pick(["return", "err"]), "end:"]
        if self.version == 1:
            # It cannot branch to the very end.
            self.emit("dup; pop")
        if not self.pushes and self.chance(0.2):
            self.write_blocks()
        return "\n".join([f"#pragma version {self.version}", "#pragma typetrack false",
                          *self.lines, ""])


def generate(seed: int, names_slots: bool = False) -> str:
    return Generator(seed, names_slots).program()
