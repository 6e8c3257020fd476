"""Cuts modules short and damages their words.

pinhole must give a result, or an error that names a word and leaves the old output alone: never
a signal, a sanitizer report or a hang."""

import argparse
import functools
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from harness import binary, hostile
from harness.script import Failure, absolute_path, option_parser, positive, run_test

EDGE_WORDS = (0, 1, 2, 31, 32, 64, 0xFFFF, 0x10000, 0x3FFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)
# Ids get the most turns: such a module gets past the reader and into the passes.
DAMAGES = ("id", "id", "id", "nearby id", "nearby id", "nearby id", "opcode", "opcode",
           "word count", "literal", "literal", "bit", "header", "dropped", "repeated", "moved",
           "shortened")
RUNS_IN_FLIGHT = 256


def damage(words: list[int], kind: str, rng: random.Random) -> list[int]:
    spans = list(binary.instruction_spans(words))
    number = rng.choice([number for number, span in enumerate(spans) if span[2] > 1])
    at, opcode, length = spans[number]
    operand = rng.randrange(at + 1, at + length)
    bound = words[binary.BOUND_AT]
    words = list(words)
    if kind == "id":
        words[operand] = rng.randrange(1, bound + 1)
    elif kind == "nearby id":
        # Likely to be a value or label of the same function.
        nearby = [word for word in words[max(at - 40, 0):at + 40] if 0 < word < bound]
        words[operand] = rng.choice(nearby or [1])
    elif kind == "opcode":
        alike = rng.choice([other for _, other, size in spans if size == length])
        other = rng.choice((alike, alike, rng.randrange(420), rng.randrange(1 << 16)))
        words[at] = binary.first_word(other, length)
    elif kind == "word count":
        words[at] = binary.first_word(opcode, rng.choice((0, 1, length - 1, length + 1, 0xFFFF)))
    elif kind == "literal":
        words[rng.choice((operand, at + length - 1))] = rng.choice(EDGE_WORDS)
    elif kind == "bit":
        words[rng.randrange(len(words))] ^= 1 << rng.randrange(32)
    elif kind == "header":
        words[rng.randrange(binary.HEADER_WORDS)] = rng.choice((*EDGE_WORDS, bound - 1))
    elif kind == "shortened":
        words[at:at + length] = [binary.first_word(opcode, operand - at), *words[at + 1:operand]]
    else:
        instruction = words[at:at + length]
        if kind != "repeated":
            del words[at:at + length]
        if kind != "dropped":
            before = spans[rng.randint(max(number - 30, 0), number)][0]
            words[before:before] = instruction
    return words


def damaged_inputs(options: argparse.Namespace,
                   modules: dict[str, bytes]) -> Iterator[tuple[str, bytes]]:
    smallest_first = sorted(modules, key=lambda name: len(modules[name]))
    for name in smallest_first[:options.prefixes]:
        data = modules[name]
        # Every whole word, and a ragged end in the header and in the last instruction.
        for size in sorted({*range(0, len(data), 4), *range(24), *range(len(data) - 4, len(data))}):
            yield f"{name}.first-{size}-bytes", data[:size]
    for name, data in modules.items():
        for number in range(options.count):
            rng = random.Random(f"{options.seed} {name} {number}")
            kind = rng.choice(DAMAGES)
            yield (f"{name}.{number}-{kind.replace(' ', '-')}",
                   binary.to_bytes(damage(binary.to_words(data), kind, rng)))


def outcome_of(options: argparse.Namespace, damaged: tuple[str, bytes]) -> str:
    name, data = damaged
    try:
        return "accepted" if hostile.optimize_or_reject(options.pinhole, data) else "rejected"
    except Failure as failure:
        print(f"{name}: {failure}", flush=True)
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
            (options.keep / f"{name}.spv").write_bytes(data)
        return "failed"


def main() -> None:
    parser = option_parser(__doc__)
    hostile.add_sample_options(parser)
    parser.add_argument("--count", type=int, default=100, help="damaged copies of each module")
    parser.add_argument("--prefixes", type=int, default=1, metavar="N",
                        help="try every prefix of the N smallest modules")
    parser.add_argument("--jobs", type=positive, default=1)
    parser.add_argument("--keep", type=absolute_path, metavar="DIR",
                        help="where to save the inputs that fail")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        modules = {name: module.read_bytes()
                   for name, module in hostile.build_samples(options, Path(folder)).items()}
    for name, data in modules.items():
        if not hostile.optimize_or_reject(options.pinhole, data):
            raise Failure(f"{name} is rejected even without damage")
    outcomes: Counter[str] = Counter()
    inputs = damaged_inputs(options, modules)
    with ThreadPoolExecutor(options.jobs) as pool:
        while some := list(islice(inputs, RUNS_IN_FLIGHT)):
            outcomes.update(pool.map(functools.partial(outcome_of, options), some))
    print(f"{outcomes.total()} inputs from {len(modules)} modules: "
          f"{outcomes['accepted']} accepted, {outcomes['rejected']} rejected")
    if outcomes["failed"]:
        raise Failure(f"{outcomes['failed']} inputs")
    if not outcomes["rejected"]:
        raise Failure("nothing was rejected")


if __name__ == "__main__":
    run_test(main)
