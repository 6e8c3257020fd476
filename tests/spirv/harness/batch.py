"""Generated shaders as modules, built and checked many at a time to spare process starts."""

import argparse
import multiprocessing
import shutil
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from generator.context import OUTPUT_WORDS
from generator.shader import DEFAULT_SIZE, generate_inputs, generate_shader

from . import tools
from .device import Device, Outputs
from .script import Failure, absolute_path, positive

BATCH_SIZE = 100

# By turns: SPIR-V 1.3, and 1.6, where selects take aggregates and entry points list all globals.
ENVS = ("vulkan1.1", "vulkan1.3")
VALIDATOR_FLAGS = ("--target-env", "vulkan1.3")

# By turns, what spirv-opt does first, so that pinhole also meets phis and merged blocks.
PREPARATIONS: tuple[tuple[str, ...], ...] = (
    (), (), (), (), ("--ssa-rewrite",), ("--ssa-rewrite", "--merge-blocks"), ("-O",))

Result = TypeVar("Result")


@dataclass
class Trial:
    seed: int
    source: Path
    original: Path
    optimized: Path
    failure: Failure | None = None

    def run(self, device: Device, module: Path) -> Outputs:
        return device.run(module, generate_inputs(self.seed), OUTPUT_WORDS)

    def keep(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for path in (self.source, self.original, self.optimized):
            if path.exists():
                shutil.copy(path, folder)
        inputs = (" ".join(map(hex, words)) for words in generate_inputs(self.seed))
        (folder / f"{self.seed}.txt").write_text(
            f"{self.failure}\n" + "".join(f"input: {line}\n" for line in inputs))


def add_options(parser: argparse.ArgumentParser, count: int) -> None:
    parser.add_argument("--seed", type=int, default=1,
                        help="the first shader's; `--seed N --count 1` repeats shader N")
    parser.add_argument("--count", type=positive, default=count, help="how many shaders")
    parser.add_argument("--size", type=positive, default=DEFAULT_SIZE,
                        help="about how many statements in each")
    parser.add_argument("--jobs", type=positive, default=1)
    parser.add_argument("--flag", action="append", default=[],
                        help="for pinhole, as in --flag=-fno-inline")
    parser.add_argument("--keep", type=absolute_path, metavar="DIR",
                        help="where to save the shaders that fail")


def for_each_batch(options: argparse.Namespace,
                   work: Callable[[range], Result]) -> Iterator[Result]:
    seeds = range(options.seed, options.seed + options.count)
    batches = [seeds[at:at + BATCH_SIZE] for at in range(0, len(seeds), BATCH_SIZE)]
    with multiprocessing.Pool(options.jobs) as pool:
        yield from pool.imap(work, batches)


def build_originals(seeds: range, features: Collection[str], size: int,
                    folder: Path) -> list[Trial]:
    trials = [Trial(seed, folder / "source" / f"{seed}.comp", folder / "original" / f"{seed}.spv",
                    folder / "optimized" / f"{seed}.opt.spv") for seed in seeds]
    for name in ("source", "original", "optimized"):
        (folder / name).mkdir()
    for trial in trials:
        trial.source.write_text(generate_shader(trial.seed, features, size))
    for turn, env in enumerate(ENVS):
        if sources := [trial.source for trial in trials if trial.seed % len(ENVS) == turn]:
            tools.compile_together(sources, env)
    for trial in trials:
        if not compiled(trial).exists():
            # Alone, for the compiler's message.
            tools.run_checked([tools.find("glslc"), f"--target-env={ENVS[trial.seed % len(ENVS)]}",
                               trial.source, "-o", compiled(trial)])
        passes = PREPARATIONS[trial.seed % len(PREPARATIONS)]
        command: tools.Command = [tools.find("spirv-opt"), "--skip-validation", *passes,
                                  compiled(trial), "-o", trial.original]
        # Where spirv-opt crashes or writes an invalid module, the plain one serves.
        if not passes or tools.run(command).returncode != 0:
            shutil.copy(compiled(trial), trial.original)
    invalid = tools.invalid_modules(folder / "original", VALIDATOR_FLAGS)
    for trial in trials:
        if trial.original in invalid:
            shutil.copy(compiled(trial), trial.original)
            tools.validate(trial.original, VALIDATOR_FLAGS)
    return trials


def compiled(trial: Trial) -> Path:
    return trial.source.with_suffix(".comp.spv")


def build_and_optimize(options: argparse.Namespace, seeds: range, features: Collection[str],
                       folder: Path) -> list[Trial]:
    """A trial has a failure if pinhole failed on it or wrote an invalid module."""
    trials = build_originals(seeds, features, options.size, folder)
    for trial in trials:
        try:
            tools.optimize(options.pinhole, trial.original, trial.optimized, options.flag)
        except Failure as failure:
            trial.failure = failure
    invalid = tools.invalid_modules(folder / "optimized", VALIDATOR_FLAGS)
    for trial in trials:
        trial.failure = trial.failure or invalid.get(trial.optimized)
    return trials
