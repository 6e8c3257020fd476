#!/usr/bin/env python3
"""Runs random assembly before and after optimizing: what no compiler would leave unfolded, and
loops whose registers have anything in their upper halves."""

import argparse
import collections
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

from harness import GCC, HERE, QEMU, optimize, output_of, run
from support import SKIPPED

FUNCTIONS_IN_A_FILE = 400
REGISTERS = ["a0", "a1", "a2", "a3", "a4", "a5"]
BRANCHES = "beq bne blt bge bltu bgeu bgt ble bgtu bleu".split()
BINARY = ("add add addw sub subw and or xor mul mulw sll srl sra sllw srlw sraw slt sltu sgt "
          "min maxu add.uw sh1add sh2add.uw sh3add andn divu remw rol bext").split()
UNARY = "mv mv sext.w sext.w zext.w zext.w neg negw not seqz snez sext.b sext.h zext.h clzw".split()
NUMBERS = [0, 0, 1, -1, 2, 3, 8, 255, 2047, -2048]
EXPECTED = ["trunc-sext-back", "simplify", "unread-extensions", "copy-propagation", "dead-code",
            "thread-jumps", "guard-nests", "guard-loops", "split-loops", "prove-no-wrap"]


def instruction(chance: random.Random, last: list[str]) -> str:
    """It often reads what the last one wrote."""
    pick = chance.choice
    a, b = chance.sample([pick([*last * 8, *REGISTERS]), pick([*REGISTERS, "zero"])], 2)
    a, b = (b, a) if chance.random() < 0.7 and a != last[0] else (a, b)
    last[0] = d = pick([*REGISTERS, *REGISTERS[3:] * 2])
    return pick([
        *[f"{pick(BINARY)} {d},{a},{b}"] * 4, *[f"{pick(UNARY)} {d},{a}"] * 4,
        *[f"{pick('addi addiw andi ori xori slti sltiu'.split())} {d},{a},{pick(NUMBERS)}"] * 2,
        *[f"{pick('slli slli srli srai slli.uw'.split())} {d},{a},"
          f"{pick([0, 1, 2, 3, 16, 30, 31, 32, 32, 32, 33, 48, 56, 63])}"] * 3,
        f"{pick('slliw srliw sraiw'.split())} {d},{a},{pick([0, 1, 2, 16, 24, 31])}",
        f"li {d},{pick([*NUMBERS, 33, 65, 0xffff, 2**31 - 1, 2**31, -2**31, 2**32 - 1, 2**32])}",
        f"{pick('lb lbu lh lhu lw lwu ld'.split())} {d},{8 * chance.randrange(4)}(a6)",
        f"{pick('sb sh sw sd'.split())} {a},{8 * chance.randrange(4)}(a6)"])


def blocks(chance: random.Random, name: str) -> list[str]:
    """Control goes back only while t6 lasts."""
    count, last, lines = chance.randint(1, 6), ["a0"], ["li t6,7"]
    for n in range(count):
        lines.append(f".L{name}_{n}:")
        lines += [instruction(chance, last) for _ in range(chance.randrange(7))]
        ahead, behind = (f".L{name}_{chance.randint(*ends)}" for ends in ((n + 1, count), (0, n)))
        lines.append(chance.choice([
            "", f"j {ahead}", f"srli t6,t6,1; bnez t6,{behind}",
            f"{chance.choice(BRANCHES)} {last[0]},{chance.choice(REGISTERS)},{ahead}"]))
    return [*lines, f".L{name}_{count}:"]


def loop(chance: random.Random, name: str, depth: int) -> list[str]:
    """Each level has an index and a counter. The addresses are summed in t5, and not used."""
    pick = chance.choice
    index, counter = f"t{2 * depth}", f"t{2 * depth + 1}"
    inputs = [*REGISTERS, *(["t0", "t0", "t1"] * 2 if depth else []), "zero"]

    def start(register: str) -> str:
        operands = f"{register},{pick(inputs)}"
        return pick([f"{pick(['mv', 'sext.w', 'zext.w'])} {operands}",
                     f"{pick(['add', 'addw', 'subw', 'mul'])} {operands},{pick(inputs)}"])

    def step(register: str) -> str:
        by = pick([1, 1, 1, -1, -1, 2, -4])
        return pick([*[f"{pick(['addi', 'addiw'])} {register},{register},{by}"] * 4,
                     f"{pick(['add', 'addw', 'subw'])} {register},{register},{pick(inputs)}"])

    def address() -> str:
        offset = pick([f"{pick(['addi', 'addiw'])} t4,{index},{pick([1, -1, 5])};",
                       f"{pick(['add', 'addw', 'subw'])} t4,{index},{pick(inputs)};"])
        scaled = f"{pick('add.uw sh1add.uw sh3add.uw'.split())} t4,{{}},{pick(REGISTERS)};"
        return pick([offset + scaled.format("t4"), scaled.format(index)]) + \
            "rori t5,t5,7; xor t5,t5,t4"

    tested = [pick([index, counter]), pick(inputs)]
    chance.shuffle(tested)
    body = [[address()] for _ in range(chance.randint(1, 2))] + [[step(index)], [step(counter)]]
    if depth == 0 and chance.random() < 0.5:
        body.append(loop(chance, f"{name}i", 1))
    chance.shuffle(body)
    # A loop with no other exit could run for ever, so it counts up to a small number.
    if chance.random() < 0.25:
        lines = [line for part in body for line in part if f" {counter},{counter}," not in line]
        return [start(index), f"andi {counter},{pick(inputs)},7; not {counter},{counter}",
                f".L{name}:", *lines, f"addi {counter},{counter},1; bnez {counter},.L{name}"]
    return [start(index), start(counter), f".L{name}:", *sum(body, []),
            f"srli t6,t6,1; beqz t6,.L{name}_out",
            f"{pick(['bne'] * 5 + BRANCHES)} {','.join(tested)},.L{name}", f".L{name}_out:"]


def function(chance: random.Random, name: str) -> str:
    if chance.random() < 0.5:
        lines = blocks(chance, name)
    else:
        masks = [f"andi {each},{each},1023" for each in REGISTERS if chance.random() < 0.8]
        lines = masks if chance.random() < 0.3 else []
        lines += ["li t5,0; li t6,-1", *loop(chance, name, 0),
                  f"mv a0,t5; mv a1,{chance.choice(['zero', 't0', 't1'])}"]
    return "\n".join([f".type {name},@function", f"{name}:", *lines, "ret\n"])


def check(seed: int, folder: Path, used: collections.Counter[str]) -> None:
    names = [f"f{n}" for n in range(FUNCTIONS_IN_A_FILE)]
    assembly = folder / "random.s"
    assembly.write_text("".join([
        '.attribute arch, "rv64gc_zba_zbb_zbs"\n',
        *(function(random.Random(f"{seed} {name}"), name) for name in names),
        f".data\n.globl functions\nfunctions: .dword {','.join(names)},0\n"]))
    expected = output_of(GCC, assembly, folder / "driver.o").splitlines()
    for level in ("-O", "-Os"):
        optimized, messages = optimize(assembly, "-fopt-info", level)
        if "left alone" in messages:
            raise AssertionError(messages)
        used.update(re.findall(r"rewrite \d+: ([\w-]+)", messages))
        found = output_of(GCC, optimized, folder / "driver.o").splitlines()
        for wanted, line in zip(expected, found, strict=True):
            if wanted != line:
                raise AssertionError(f"{wanted.split()[0]} differs at {level}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="that of the first file")
    parser.add_argument("--count", type=int, default=5,
                        help=f"files of {FUNCTIONS_IN_A_FILE} functions")
    parser.add_argument("--keep", type=Path, help="a folder to work in")
    options = parser.parse_args()
    if not shutil.which(GCC[0]) or not shutil.which(QEMU[0]):
        print("skipped: this needs gcc for RISC-V, and qemu")
        return SKIPPED
    used: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        run([*GCC, "-O1", "-c", HERE / "programs/assembly_driver.c", "-o", folder / "driver.o"])
        for seed in range(options.seed, options.seed + options.count):
            try:
                check(seed, folder, used)
            except AssertionError as error:
                print(f"seed {seed}: {error}")
                return 1
    print(f"rewrites: {dict(used.most_common())}")
    return 0 if all(used[name] for name in EXPECTED) else 1


if __name__ == "__main__":
    sys.exit(main())
