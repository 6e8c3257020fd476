"""The programs that the tests run: pinhole, and the Khronos tools found on PATH."""

import functools
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from .script import Failure, Skip

# Only there so that a hang ends the test; nothing is judged by its speed.
HANG_SECONDS = 120

# The releases that can build and judge every test input.
CURRENT_VERSIONS = {
    "spirv-as": (2026, 2),
    "spirv-val": (2026, 2),
    "glslc": (2026, 0),
    "glslangValidator": (16, 0),
}

Command = Sequence[str | Path]
Finished = subprocess.CompletedProcess[str]


@functools.cache
def find(*names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise Skip(f"{names[0]} is not on PATH")


def run(command: Command, stdin: str = "", cwd: Path | None = None,
        environment: Mapping[str, str] | None = None) -> Finished:
    try:
        return subprocess.run(command, input=stdin, cwd=cwd, env=environment, capture_output=True,
                              encoding="utf-8", errors="replace", timeout=HANG_SECONDS)
    except subprocess.TimeoutExpired:
        raise Failure(f"{Path(command[0]).name} hangs") from None


def describe(finished: Finished) -> str:
    status = finished.returncode
    ending = f"died of signal {-status}" if status < 0 else f"exited with {status}"
    text = (finished.stdout + finished.stderr).strip()
    return f"{Path(finished.args[0]).name} {ending}: {text[:3000]}"


def run_checked(command: Command, stdin: str = "") -> Finished:
    finished = run(command, stdin)
    if finished.returncode != 0:
        raise Failure(describe(finished))
    return finished


@functools.cache
def version_text(tool: str) -> str:
    return run_checked([find(tool), "--version"]).stdout


def is_current(tool: str) -> bool:
    found = re.search(r"(\d+)\.(\d+)", version_text(tool))
    # An unreadable version counts as current, so that it excuses nothing.
    return not found or (int(found[1]), int(found[2])) >= CURRENT_VERSIONS[tool]


def unusable_input(reason: Failure, *tools: str) -> Failure | Skip:
    """What it means that `tools` could not build or accept a test's input."""
    if old := [tool for tool in tools if not is_current(tool)]:
        return Skip(f"too new for this {' and '.join(old)}: {' '.join(str(reason).split())[:160]}")
    return Failure(f"the input is unusable: {reason}")


def builder_of(source: Path) -> str:
    return "spirv-as" if source.suffix == ".spvasm" else "glslangValidator"


def build(source: Path, env: str, module: Path, flags: Sequence[str] = ()) -> None:
    run_checked([find(builder_of(source)), "--target-env", env, *flags, source, "-o", module])


def build_sample(source: Path, env: str, module: Path) -> bool:
    """For one of many inputs. If it is too new for the tools, this says so and returns False."""
    try:
        build(source, env, module)
    except Failure as failure:
        outcome = unusable_input(failure, builder_of(source))
        if isinstance(outcome, Failure):
            raise outcome from None
        print(f"skipped {source.name}: {outcome}")
        return False
    return True


def compile_together(sources: Sequence[Path], env: str, flags: Sequence[str] = ()) -> None:
    """Compiles the GLSL files of one folder, each to NAME.spv; one that fails gets no module.

    Starting glslc costs as much as compiling dozens of shaders."""
    run([find("glslc"), f"--target-env={env}", *flags, "-c", *(path.name for path in sources)],
        cwd=sources[0].parent)


def validate(module: Path, flags: Sequence[str]) -> None:
    run_checked([find("spirv-val"), *flags, module])


def invalid_modules(folder: Path, flags: Sequence[str]) -> dict[Path, Failure]:
    # Only a current spirv-val takes a whole folder.
    if is_current("spirv-val") and run([find("spirv-val"), *flags, folder]).returncode == 0:
        return {}
    invalid = {}
    for module in folder.glob("*.spv"):
        try:
            validate(module, flags)
        except Failure as failure:
            invalid[module] = failure
    return invalid


def disassemble(module: Path, *flags: str) -> str:
    return run_checked([find("spirv-dis"), "--no-color", *flags, module]).stdout


def optimize(pinhole: Path, module: Path, output: Path, flags: Sequence[str] = ()) -> list[str]:
    """Returns the remarks, which are all that a successful run may print."""
    finished = run_checked([pinhole, "opt", "-O", *flags, module, "-o", output])
    remarks = finished.stderr.splitlines()
    if finished.stdout or not all("remark:" in line for line in remarks):
        raise Failure(f"success should be silent, but {describe(finished)}")
    if not output.exists():
        raise Failure("pinhole succeeded but wrote no output")
    return remarks
