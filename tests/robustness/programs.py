"""A small program in each language, and each command that writes a file."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from support import PINHOLE, Case, compute_shader

SAMPLES = Path(__file__).resolve().parent / "samples"
PROGRAMS = ["shader.spv", "countdown.ws", "countdown.eta", "counter.teal", "scale.s",
            "forward.p4"]
SHADER = compute_shader("u[0] = u[1] + 0u; uint a = u[3], b = u[4]; u[2] = a + b - (a | b);")


@dataclass
class Writer:
    """`{}` among the words stands for the file that it writes."""
    words: str
    suffix: str
    program: Path = PINHOLE

    def command(self, output: str) -> list[str]:
        return [str(self.program), *self.words.replace("{}", output).split()]


# These can also write to standard output.
MAIN_WRITERS = [
    *(Writer(f"opt {name} -o {{}}", Path(name).suffix) for name in PROGRAMS),
    Writer("compile counter.teal -o {}", ".bin"),
    Writer("compile countdown.ws -o {}", ".ll"),
    Writer("-O shader.spv -o {}", ".spv", PINHOLE.with_name("pinhole-spirv-opt")),
]
WRITERS = [
    *MAIN_WRITERS,
    Writer("opt shader.spv -o /dev/null --depfile {}", ".d"),
    Writer("opt shader.spv -o /dev/null --report {}", ".html"),
    Writer("opt counter.teal -o /dev/null --source-map {}", ".json"),
]


class SampleCase(Case):
    """Starts with the samples in its folder."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True)
        self.shader(SHADER, "shader.spv")
