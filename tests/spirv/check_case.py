"""Builds and optimizes one .spvasm or GLSL file, validates the result and checks the headers.

A header is a comment line (`;` or `//`) of one of these forms:

  env: E                    the target environment; required
  flags: F...               more flags for pinhole
  compile: F...             more flags for glslangValidator or spirv-as
  validate: F...            more flags for spirv-val
  input: W...               the first words at set 0, binding 0; the rest are 0
  expect-output: W...       the first words at binding 1 after one workgroup, bit for bit
  expect-same-output        all of binding 1 is the same before and after, and not all zero
  expect-absent: Op...      none of these opcodes is in any function
  expect-count: Op N        the functions hold exactly N of this opcode
  expect-decorated: Op D    this opcode is in some function, and every result of it has decoration D
  expect-undecorated: Op D  no result of this opcode has decoration D
  expect-remark: TEXT       a remark contains TEXT; with no such header there must be none
  expect-cpu-seconds: S     for benchmarks; ignored here
  CHECK...: PATTERN         for FileCheck, over spirv-dis of the result

A word with a point in it, `nan` or `inf` is a 32-bit float, and any other a 32-bit integer.
Repeated `input` and `expect-output` lines continue one another."""

import re
import struct
import tempfile
from collections import Counter
from pathlib import Path

from harness import binary, listing, tools
from harness.device import BUFFER_WORDS, Device, require_same
from harness.script import Failure, absolute_path, option_parser, run_test

HEADER = re.compile(r"^\s*(?:;|//)\s*((?:env|flags|compile|validate|input):|expect-[\w-]+:?)(.*)$",
                    re.M)
CHECK_LINE = re.compile(r"\bCHECK[-\w{}]*:")
EXPECTATIONS = {"expect-output", "expect-same-output", "expect-absent", "expect-count",
                "expect-decorated", "expect-undecorated", "expect-remark"}
SETTINGS = {"env", "flags", "compile", "validate", "input", "expect-cpu-seconds"}
OUTPUT_HEADERS = {"expect-output", "expect-same-output"}


def parse_word(text: str) -> int:
    if "." in text or text.lstrip("-") in ("nan", "inf"):
        return binary.to_words(struct.pack("f", float(text)))[0]
    return int(text, 0) & binary.WORD_MASK


class Case:
    def __init__(self, source: Path) -> None:
        self.source = source
        text = source.read_text()
        self.headers = [(key.rstrip(":"), value.strip()) for key, value in HEADER.findall(text)]
        self.keys = {key for key, _ in self.headers}
        self.has_check_lines = CHECK_LINE.search(text) is not None
        if unknown := self.keys - EXPECTATIONS - SETTINGS:
            raise Failure(f"unknown header: {', '.join(sorted(unknown))}")
        for key, value in self.headers:
            if bool(value) == (key == "expect-same-output"):
                raise Failure(f"{key} {'takes no' if value else 'needs a'} value")
        if len(self.words("env")) != 1:
            raise Failure("there must be one `env:` header")
        if not (self.keys & EXPECTATIONS or self.has_check_lines):
            raise Failure("the file expects nothing")
        self.env = self.words("env")[0]

    def lines(self, wanted: str) -> list[str]:
        return [value for key, value in self.headers if key == wanted]

    def words(self, wanted: str) -> list[str]:
        return " ".join(self.lines(wanted)).split()


def check_remarks(case: Case, remarks: list[str]) -> None:
    expected = case.lines("expect-remark")
    if remarks and not expected:
        raise Failure(f"unexpected remarks: {remarks}")
    for text in expected:
        if not any(text in remark for remark in remarks):
            raise Failure(f"no remark contains {text!r}: {remarks}")


def require_opcode(name: str) -> None:
    """A misspelt opcode would always be absent."""
    finished = tools.run([tools.find("spirv-as"), "-", "-o", "-"], stdin=name)
    if re.search("Invalid Opcode|Expected <opcode>", finished.stderr):
        raise tools.unusable_input(Failure(f"{name} is not an opcode"), "spirv-as")


def check_instructions(case: Case, optimized: Path) -> None:
    module = listing.read_listing(optimized)
    counts = Counter(each.opcode for each in listing.function_code(module))
    expected = [(opcode, "0") for opcode in case.words("expect-absent")]
    expected += [(opcode, count) for opcode, count in map(str.split, case.lines("expect-count"))]
    for opcode, count in expected:
        require_opcode(opcode)
        if counts[opcode] != int(count):
            raise Failure(f"expected {count} of {opcode}, found {counts[opcode]}")
    check_decorations(case, module)


def check_decorations(case: Case, module: list[listing.Instruction]) -> None:
    decorations = listing.decorations_by_id(module)

    def which_have(opcode: str, name: str) -> list[bool]:
        require_opcode(opcode)
        return [any(decoration[0] == name for decoration in decorations.get(each.result, []))
                for each in module if each.opcode == opcode]

    for opcode, name in map(str.split, case.lines("expect-decorated")):
        if set(which_have(opcode, name)) != {True}:
            raise Failure(f"an {opcode} is not decorated {name}, or there is none")
    for opcode, name in map(str.split, case.lines("expect-undecorated")):
        if any(which_have(opcode, name)):
            raise Failure(f"an {opcode} is decorated {name}")


def check_output(case: Case, device: Device, original: Path, optimized: Path) -> None:
    inputs = [[parse_word(word) for word in case.words("input")]]
    actual = device.run(optimized, inputs, BUFFER_WORDS)
    if expected := [parse_word(word) for word in case.words("expect-output")]:
        require_same([expected], [actual[0][:len(expected)]])
    if "expect-same-output" in case.keys:
        before = device.run(original, inputs, BUFFER_WORDS)
        if not any(before[0]):
            raise Failure("expect-same-output proves nothing: the shader writes only zeros")
        require_same(before, actual)


def validator_flags(case: Case) -> list[str]:
    return ["--target-env", case.env, *case.words("validate")]


def build(case: Case, original: Path) -> None:
    try:
        tools.build(case.source, case.env, original, case.words("compile"))
        tools.validate(original, validator_flags(case))
    except Failure as failure:
        raise tools.unusable_input(failure, tools.builder_of(case.source), "spirv-val") from None


def check_code(case: Case, optimized: Path) -> None:
    check_instructions(case, optimized)
    if case.has_check_lines:
        tools.run_checked([tools.find("FileCheck", "FileCheck-14"), case.source],
                          stdin=tools.disassemble(optimized))


def check_case(case: Case, pinhole: Path, runner: Path | None, folder: Path) -> None:
    original, optimized = folder / "in.spv", folder / "out.spv"
    build(case, original)
    remarks = tools.optimize(pinhole, original, optimized, case.words("flags"))
    try:
        tools.validate(optimized, validator_flags(case))
        check_remarks(case, remarks)
        check_code(case, optimized)
        if case.keys & OUTPUT_HEADERS:
            with Device(runner) as device:
                check_output(case, device, original, optimized)
    except Failure:
        print(tools.run([tools.find("spirv-dis"), optimized]).stdout[:20000])
        raise


def main() -> None:
    parser = option_parser(__doc__, runs_shaders=True)
    parser.add_argument("source", type=absolute_path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        check_case(Case(options.source), options.pinhole, options.runner, Path(folder))


if __name__ == "__main__":
    run_test(main)
