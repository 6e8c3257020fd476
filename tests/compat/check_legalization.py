"""Builds an HLSL or .spvasm file without optimizing it, which must give a module that spirv-val
rejects, and legalizes that with several flags. Each result must be valid.

These comment lines say what else to check:

  input: W...           the first words at binding 0 of a compute shader
  expect-output: W...   the first words at binding 1 after it has run
  CHECK...: PATTERN     for FileCheck, over spirv-dis of the result
  enough: F...          these flags legalize it too, without --legalize-hlsl
  too-new: WHAT         older tools cannot judge the result, for lack of WHAT
  stays-illegal: TEXT   the result is not valid, and a warning contains TEXT"""

import argparse
import re
import tempfile
from pathlib import Path

from harness import tools
from harness.device import BUFFER_WORDS, Device, require_same
from harness.script import Failure, Skip, absolute_path, option_parser, run_test

ENVIRONMENT = "vulkan1.1"
FLAG_SETS = [["--legalize-hlsl"], ["--legalize-hlsl", "-O"],
             ["--legalize-hlsl", "-Os", "--compact-ids", "--trim-capabilities"]]


def header(source: Path, name: str) -> str:
    found = re.search(rf"^(?:;|//) {name}: (.*)$", source.read_text(), re.M)
    return found[1] if found else ""


def build(source: Path, debug: list[str], module: Path) -> None:
    if source.suffix == ".spvasm":
        tools.build(source, ENVIRONMENT, module)
        return
    # Without -Od, glslang would legalize the module itself.
    tools.run_checked([tools.find("glslangValidator"), "-D", "-Od", "-e", "main", *debug,
                       "--target-env", ENVIRONMENT, source, "-o", module])


def is_valid(module: Path) -> bool:
    return tools.run([tools.find("spirv-val"), "--target-env", ENVIRONMENT, module]).returncode == 0


def check_result(options: argparse.Namespace, result: Path, warnings: str) -> None:
    source = options.source
    if expected := header(source, "stays-illegal"):
        if expected not in warnings or is_valid(result):
            raise Failure(f"expected an invalid result and a warning, but got {warnings!r}")
        return
    if warnings:
        raise Failure(f"unexpected warnings: {warnings}")
    tools.validate(result, ["--target-env", ENVIRONMENT])
    if "CHECK" in source.read_text():
        tools.run_checked([tools.find("FileCheck", "FileCheck-14"), source],
                          stdin=tools.disassemble(result))
    if words := [int(word) for word in header(source, "expect-output").split()]:
        with Device(options.runner) as device:
            inputs = [int(word) for word in header(source, "input").split()]
            require_same([words], [device.run(result, [inputs], BUFFER_WORDS)[0][:len(words)]])


def check(options: argparse.Namespace, folder: Path) -> None:
    original, result = folder / "in.spv", folder / "out.spv"
    if (lack := header(options.source, "too-new")) and not tools.is_current("spirv-val"):
        raise Skip(f"this spirv-val lacks {lack}")
    build(options.source, [], original)
    if is_valid(original):
        if not tools.is_current("spirv-val"):
            raise Skip("this spirv-val does not see that the input is illegal")
        raise Failure("the input is legal already")
    enough = header(options.source, "enough").split()
    for flags in FLAG_SETS + ([enough] if enough else []):
        run = tools.run_checked([options.pinhole, *flags, original, "-o", result])
        try:
            check_result(options, result, run.stderr)
        except Failure:
            print(flags, tools.run([tools.find("spirv-dis"), result]).stdout)
            raise
    if (options.source.suffix == ".hlsl" and not header(options.source, "stays-illegal")
            and tools.is_current("glslangValidator")):
        build(options.source, ["-gVS"], original)
        tools.run_checked([options.pinhole, "--legalize-hlsl", "-O", original, "-o", result])
        tools.validate(result, ["--target-env", ENVIRONMENT])


def main() -> None:
    parser = option_parser(__doc__, runs_shaders=True)
    parser.add_argument("source", type=absolute_path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        check(options, Path(folder))


if __name__ == "__main__":
    run_test(main)
