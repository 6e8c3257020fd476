"""Collections of modules: a corpus of sources with a modules.tsv, or a folder of .spv files."""

import csv
import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import tools
from .script import Failure

GLSLC_FLAGS = ("-fauto-map-locations", "-fauto-bind-uniforms")
BUILDERS = {"glsl": "glslc", "assembly": "spirv-as"}
FILES_PER_COMPILER_RUN = 100


@dataclass(frozen=True)
class Entry:
    name: str
    source: Path
    module: Path
    validator_flags: list[str]
    builder: str | None = None
    env: str = ""

    def build(self) -> None:
        if self.builder is None or self.module.exists():
            return
        flags = ([f"--target-env={self.env}", *GLSLC_FLAGS] if self.builder == "glslc"
                 else ["--target-env", self.env])
        # An interrupted build must leave nothing under the cached name.
        with tempfile.TemporaryDirectory(dir=self.module.parent) as folder:
            partial = Path(folder) / "partial"
            tools.run_checked([tools.find(self.builder), *flags, self.source, "-o", partial])
            partial.rename(self.module)


def read_corpus(folder: Path, cache: Path) -> list[Entry]:
    entries = []
    with (folder / "modules.tsv").open(newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            source = module = folder / row["file"]
            builder = None if row["form"] == "binary" else BUILDERS[row["form"]]
            if builder:
                recipe = f"{tools.version_text(builder)} {row['env']} {GLSLC_FLAGS} {source.name}"
                key = hashlib.sha256(recipe.encode() + source.read_bytes()).hexdigest()[:12]
                module = cache / f"{source.name}.{key}.spv"
            entries.append(Entry(row["file"], source, module, row["validator_flags"].split(),
                                 builder, row["env"]))
    return entries


def read_plain_folder(folder: Path) -> list[Entry]:
    table = folder / "flags.tsv"
    lines = table.read_text().splitlines() if table.exists() else []
    flags = {name: text for name, _, text in (line.partition("\t") for line in lines)}
    entries = []
    for module in sorted(folder.rglob("*.spv")):
        name = module.relative_to(folder).as_posix()
        text = flags.get(name if name in flags else name.removesuffix(".spv"), "")
        entries.append(Entry(str(module), module, module, text.split()))
    return entries


def read_entries(folder: Path, cache: Path) -> list[Entry]:
    is_corpus = (folder / "modules.tsv").exists()
    entries = read_corpus(folder, cache) if is_corpus else read_plain_folder(folder)
    if not entries:
        raise Failure(f"{folder} holds no modules")
    return entries


def compile_glsl_ahead(entries: list[Entry], cache: Path) -> None:
    """Only saves time: Entry.build() does whatever this leaves undone, and reports errors."""
    missing = [each for each in entries if each.builder == "glslc" and not each.module.exists()]
    for env in {each.env for each in missing}:
        pending = [each for each in missing if each.env == env]
        for at in range(0, len(pending), FILES_PER_COMPILER_RUN):
            with tempfile.TemporaryDirectory(dir=cache) as folder:
                copies = {Path(folder) / (each.module.stem + each.source.suffix): each
                          for each in pending[at:at + FILES_PER_COMPILER_RUN]}
                for copy, entry in copies.items():
                    shutil.copy(entry.source, copy)
                tools.compile_together(list(copies), env, GLSLC_FLAGS)
                for copy, entry in copies.items():
                    if (module := Path(f"{copy}.spv")).exists():
                        module.rename(entry.module)
