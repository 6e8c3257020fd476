"""Generated shaders as modules, built and checked many at a time to spare process starts."""

import argparse
import multiprocessing
import shutil
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from generator.shader import DEFAULT_SIZE

from . import subjects, tools
from .device import FEATURES, STAGE_BITS, Device, Outputs
from .script import Failure, absolute_path, positive

BATCH_SIZE = 100

# By turns: SPIR-V 1.3, and 1.6, where selects take aggregates and entry points list all globals.
ENVS = ("vulkan1.1", "vulkan1.3")
# glslang converts unsigned specialization constants in a way that needs SPIR-V 1.4.
SPECIALIZED_ENVS = ("vulkan1.2", "vulkan1.3")
VALIDATOR_FLAGS = ("--target-env", "vulkan1.3")

# By turns, what spirv-opt does first, so that pinhole also meets phis and merged blocks.
PREPARATIONS: tuple[tuple[str, ...], ...] = (
    (), (), (), (), ("--ssa-rewrite",), ("--ssa-rewrite", "--merge-blocks"), ("-O",))

Result = TypeVar("Result")


@dataclass
class Trial:
    seed: int
    subject: subjects.Subject
    source: Path
    original: Path
    optimized: Path
    failure: Failure | None = None
    freezing_flags: tuple[str, ...] = ()

    def run(self, device: Device, module: Path) -> Outputs:
        """A frozen module gets no values, so that it must have them in it."""
        is_frozen = self.freezing_flags and module != self.original
        return self.subject.run(device, module,
                                [] if is_frozen else self.subject.settings_for(device.width))

    def freeze(self, width: int) -> None:
        values = " ".join(map(str, self.subject.settings_for(width)))
        self.freezing_flags = (*(("--set-spec-const-default-value", values) if values else ()),
                               "--freeze-spec-const", "--fold-spec-const-op-composite")

    def keep(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for path in (self.source, self.original, self.optimized):
            if path.exists():
                shutil.copy(path, folder)
        inputs = (" ".join(map(hex, words)) for words in self.subject.inputs)
        (folder / f"{self.seed}.txt").write_text(
            f"{self.failure}\nconstants: {' '.join(map(str, self.subject.settings))}\n"
            + "".join(f"input: {line}\n" for line in inputs))


def add_options(parser: argparse.ArgumentParser, count: int) -> None:
    parser.add_argument("--seed", type=int, default=1,
                        help="the first shader's; `--seed N --count 1` repeats shader N")
    parser.add_argument("--count", type=positive, default=count, help="how many shaders")
    parser.add_argument("--size", type=positive, default=DEFAULT_SIZE,
                        help="about how many statements in each")
    parser.add_argument("--stage", choices=list(STAGE_BITS), default="compute",
                        help="the --runner must be that stage's")
    parser.add_argument("--constants", choices=("frozen", "open"),
                        help="use specialization constants: pinhole sets and freezes them, "
                             "or leaves them open for the driver")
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


def new_trial(seed: int, subject: subjects.Subject, folder: Path) -> Trial:
    return Trial(seed, subject, folder / "source" / f"{seed}.{subject.suffix}",
                 folder / "original" / f"{seed}.spv", folder / "optimized" / f"{seed}.opt.spv")


def build_originals(seeds: range, features: Collection[str], size: int, folder: Path,
                    stage: str = "compute", specialized: bool = False) -> list[Trial]:
    trials = [new_trial(seed, subjects.generate(seed, stage, features, size, specialized), folder)
              for seed in seeds]
    for name in ("source", "original", "optimized"):
        (folder / name).mkdir()
    for trial in trials:
        trial.source.write_text(trial.subject.text)
    envs = SPECIALIZED_ENVS if specialized else ENVS
    for turn, env in enumerate(envs):
        if sources := [trial.source for trial in trials if trial.seed % len(envs) == turn]:
            tools.compile_together(sources, env)
    for trial in trials:
        if not compiled(trial).exists():
            # Alone, for the compiler's message.
            tools.run_checked([tools.find("glslc"), f"--target-env={envs[trial.seed % len(envs)]}",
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
            try:
                tools.validate(trial.original, VALIDATOR_FLAGS)
            except Failure as failure:
                raise Failure(f"seed {trial.seed}, before optimizing: {failure}") from None
    return trials


def compiled(trial: Trial) -> Path:
    return Path(f"{trial.source}.spv")


def build_and_optimize(options: argparse.Namespace, seeds: range, device: Device | None,
                       folder: Path) -> list[Trial]:
    """A trial has a failure if pinhole failed on it or wrote an invalid module."""
    trials = build_originals(seeds, device.features if device else FEATURES, options.size, folder,
                             options.stage, specialized=options.constants is not None)
    for trial in trials:
        if options.constants == "frozen":
            trial.freeze(device.width if device else 1)
        try:
            tools.optimize(options.pinhole, trial.original, trial.optimized,
                           [*options.flag, *trial.freezing_flags])
        except Failure as failure:
            trial.failure = failure
    invalid = tools.invalid_modules(folder / "optimized", VALIDATOR_FLAGS)
    for trial in trials:
        trial.failure = trial.failure or invalid.get(trial.optimized)
    return trials
