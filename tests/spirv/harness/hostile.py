"""Feeds pinhole input that may be malformed, and checks that it ends in an orderly way."""

import argparse
import os
import re
import tempfile
from pathlib import Path

from . import batch, tools
from .device import FEATURES
from .script import Failure, absolute_path

OLD_OUTPUT = b"the output of an earlier run"
STAGES = {".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"}
SAMPLE_ENV = "vulkan1.3"

# A sanitizer would otherwise exit with 1, like a clean rejection. The limits catch a table whose
# size comes from a word of the input, even if it is never touched.
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "exitcode=99:max_allocation_size_mb=64:hard_rss_limit_mb=1024",
    "UBSAN_OPTIONS": "exitcode=99:halt_on_error=1:print_stacktrace=1",
}


def optimize_or_reject(pinhole: Path, data: bytes) -> bytes | None:
    """Returns the output, or None after a proper rejection."""
    environment = dict(os.environ)
    for name, value in SANITIZER_OPTIONS.items():
        environment[name] = f"{value}:{os.environ.get(name, '')}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in.spv").write_bytes(data)
        output = folder / "out.spv"
        output.write_bytes(OLD_OUTPUT)
        finished = tools.run([pinhole, "opt", "-O", "in.spv", "-o", "out.spv"], cwd=folder,
                             environment=environment)
        if finished.returncode not in (0, 1) or re.search("Sanitizer|runtime error:",
                                                          finished.stderr):
            raise Failure(tools.describe(finished))
        if sorted(path.name for path in folder.iterdir()) != ["in.spv", "out.spv"]:
            raise Failure(f"the folder now holds {sorted(os.listdir(folder))}")
        written = output.read_bytes()
    if finished.returncode == 0:
        if written == OLD_OUTPUT:
            raise Failure("pinhole succeeded but wrote no output")
        return written
    position = re.search(r"\bword (\d+)", finished.stderr)
    if not position or int(position[1]) > len(data) // 4:
        raise Failure(f"the message names no word of the input: {tools.describe(finished)}")
    if written != OLD_OUTPUT:
        raise Failure("pinhole failed and changed the old output")
    return None


def add_sample_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", type=absolute_path,
                        help=".spv, .spvasm or GLSL files, or folders of them")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--generated", type=int, default=7, metavar="N",
                        help="how many generated shaders to use as well")


def build_samples(options: argparse.Namespace, folder: Path) -> dict[str, Path]:
    """The modules to start from, by name."""
    seeds = range(options.seed, options.seed + options.generated)
    samples = {f"generated-{trial.seed}": trial.original
               for trial in batch.build_originals(seeds, FEATURES, 10, folder)}
    sources = [each for path in options.inputs
               for each in (sorted(path.rglob("*")) if path.is_dir() else [path])
               if each == path or each.suffix in {".spv", ".spvasm", *STAGES}]
    for number, source in enumerate(sources):
        module = source if source.suffix == ".spv" else folder / f"{number}.spv"
        if module == source or tools.build_sample(source, SAMPLE_ENV, module):
            samples[f"{number}-{source.name}"] = module
    if not samples:
        raise Failure("there are no modules to start from")
    return samples
