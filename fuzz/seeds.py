"""Makes a fuzzer's seeds, and its dictionary, from the project's own tests and examples."""

import argparse
import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SKIPPED = 77
LONGEST_SEED = 32 * 1024
RULES_IN_A_SEED = 3
GENERATED = 24
TOKEN = re.compile(rb"[#@.%]?[A-Za-z_][\w.]{1,30}|[^\w\s]{2,3}")

Seeds = Iterator[tuple[str, bytes]]


def own_files(*suffixes: str) -> list[Path]:
    return sorted(path for folder in ("examples", "fuzz", "rules", "tests")
                  for path in (ROOT / folder).rglob("*") if path.suffix in suffixes)


def name_of(path: Path) -> str:
    return "-".join(path.relative_to(ROOT).parts)


def as_they_are(*suffixes: str) -> Seeds:
    for path in own_files(*suffixes):
        yield name_of(path), path.read_bytes()


def tool(name: str) -> str:
    if not (path := shutil.which(name)):
        print(f"skipped: {name} is not on PATH")
        sys.exit(SKIPPED)
    return path


def compiled_together(sources: list[Path], label: str, *flags: str) -> Seeds:
    """Starting glslc costs as much as dozens of shaders. One that is too new for it is left out."""
    with tempfile.TemporaryDirectory() as folder:
        for source in sources:
            shutil.copy(source, Path(folder, name_of(source)))
        subprocess.run([tool("glslc"), "-c", *flags, *map(name_of, sources)], cwd=folder,
                       capture_output=True)
        for module in sorted(Path(folder).glob("*.spv")):
            yield f"{label}-{module.name}", module.read_bytes()


def spirv() -> Seeds:
    shaders = own_files(".comp", ".frag", ".geom", ".tesc", ".vert")
    yield from compiled_together(shaders, "plain", "--target-env=vulkan1.1")
    yield from compiled_together(shaders[::4], "debug", "--target-env=vulkan1.3", "-g")
    for source in own_files(".spvasm"):
        found = re.search(r"^; env: (\S+)", source.read_text(), re.M)
        module = subprocess.run([tool("spirv-as"), "--target-env", found[1] if found else "spv1.3",
                                 source, "-o", "-"], capture_output=True).stdout
        if module:
            yield name_of(source), module


def generator(folder: str, name: str) -> Any:
    """One of the tests' makers of random programs."""
    sys.path.insert(0, str(ROOT / "tests" / folder))
    return importlib.import_module(name)


def stack_programs(language: str, loop_writer: str) -> Seeds:
    yield from as_they_are(f".{language}")
    for seed in range(2 * GENERATED):
        sample = generator("stack", "generate").sample(seed)
        if sample.language == language:
            yield f"random-{seed}", sample.source
    loops = getattr(generator("stack/engine", "loop_programs"), loop_writer)
    for seed in range(GENERATED // 2):
        yield f"loops-{seed}", loops(seed).program().encode()


def whitespace() -> Seeds:
    yield from stack_programs("ws", "WhitespaceWriter")
    for name, letters in as_they_are(".stn"):
        tokens = re.sub(rb"[^STN]", b"", letters)
        yield name, tokens.translate(bytes.maketrans(b"STN", b" \t\n"))


def teal() -> Seeds:
    yield from as_they_are(".teal")
    generate = generator("teal", "generator").generate
    for seed in range(GENERATED):
        yield f"random-{seed}", generate(seed, names_slots=seed % 4 == 0).encode()


def riscv() -> Seeds:
    yield from as_they_are(".s")
    compiler = shutil.which("riscv64-linux-gnu-gcc")
    for turn, kernel in enumerate(sorted((ROOT / "tests/riscv/kernels").glob("*.c"))):
        flags = [["-O1"], ["-O2", "-DINDEX=unsigned"], ["-O0"], ["-Os", "-fno-pic"]][turn % 4]
        if compiler:
            yield name_of(kernel), subprocess.check_output([compiler, "-S", *flags, kernel, "-o-"])


def p4() -> Seeds:
    yield from as_they_are(".p4")
    statements = generator("p4", "statements")
    for seed in range(GENERATED // 2):
        program = statements.Generator(seed, is_parser=seed % 2 == 1).program("p")
        yield f"random-{seed}", (statements.PRELUDE + program).encode()


def rules() -> Seeds:
    for path in own_files(".rules"):
        each = re.split(rb"(?m)^(?=[\w-]+:)", path.read_bytes())
        for first in range(0, len(each), RULES_IN_A_SEED):
            yield f"{name_of(path)}-{first}", b"".join(each[first:first + RULES_IN_A_SEED])
    for page in ("rules.md", "proofs.md"):
        blocks = (ROOT / "docs" / page).read_bytes().split(b"```")[1::2]
        yield from ((f"{page}-{n}", block) for n, block in enumerate(blocks) if b"=>" in block)


# Each reader's seeds, and the tables in src/ that name what the seeds may lack.
READERS: dict[str, tuple[Callable[[], Seeds], list[str]]] = {
    "spirv": (spirv, []),
    "whitespace": (whitespace, []),
    "eta": (lambda: stack_programs("eta", "EtaWriter"), []),
    "teal": (teal, ["targets/teal/opcodes.def", "targets/teal/fields.def"]),
    "scenarios": (lambda: as_they_are(".json"), ["targets/teal/fields.def",
                                                 "cli/teal/read_scenario.c"]),
    "riscv": (riscv, ["targets/riscv/operations.def", "targets/riscv/read/spellings.def"]),
    "p4": (p4, ["targets/p4/tokens.def"]),
    "rules": (rules, ["ir/operators.def", "rules/facts.def"]),
}


def write_seeds(reader: str, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, contents in READERS[reader][0]():
        if len(contents) <= LONGEST_SEED:
            paths.append(folder / name)
            paths[-1].write_bytes(contents)
    if not paths:
        sys.exit(f"there are no seeds for {reader}")
    return paths


def dictionary(reader: str, seeds: list[Path]) -> str:
    """Words that several seeds have, which leaves out most names and comments."""
    seen: set[bytes] = set()
    words = {b"\r\n", b"\xef\xbb\xbf"}
    for seed in seeds:
        found = set(TOKEN.findall(seed.read_bytes()))
        words |= found & seen
        seen |= found
    for table in READERS[reader][1]:
        words |= set(re.findall(rb'"([^"\s]{1,30})"', (ROOT / "src" / table).read_bytes()))
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n'
                   for word in sorted(words))


def replay(reader: str, program: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        seeds = write_seeds(reader, Path(folder))
        finished = subprocess.run([program, *seeds], stderr=subprocess.PIPE, errors="replace",
                                  env=os.environ | {"PINHOLE_FUZZ_FLAGS": "1"})
    if finished.returncode != 0:
        sys.exit(finished.stderr[finished.stderr.rfind(folder):])
    print(f"{len(seeds)} seeds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=READERS)
    jobs = parser.add_mutually_exclusive_group(required=True)
    jobs.add_argument("--into", type=Path, help="write seeds/ and dictionary in this folder")
    jobs.add_argument("--replay", type=Path, help="give the seeds to this program")
    options = parser.parse_args()
    if options.replay:
        replay(options.reader, options.replay)
    else:
        seeds = write_seeds(options.reader, options.into / "seeds")
        (options.into / "dictionary").write_text(dictionary(options.reader, seeds))


if __name__ == "__main__":
    main()
