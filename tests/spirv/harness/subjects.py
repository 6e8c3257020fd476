"""A generated shader together with how to run it."""

import functools
import struct
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from generator import fragment
from generator.context import OUTPUT_WORDS
from generator.glsl_types import UINT
from generator.shader import ShaderWriter, generate_inputs
from generator.specialization import Setting

from . import binary, tools
from .device import WIDTH_ID, Device, Outputs, two_buffers
from .program import FORMATS, Kind, Program, Resource, Run

REPEAT, MIRRORED_REPEAT = 0, 1
TEXEL_BYTES = 16
UNTOUCHED = 0xDEADBEEF  # What a discarded pixel keeps.


@dataclass(frozen=True)
class Subject:
    """A compute shader."""
    text: str
    settings: Sequence[Setting]
    inputs: list[list[int]]

    suffix = "comp"

    def settings_for(self, width: int) -> list[Setting]:
        return [*self.settings, Setting(WIDTH_ID, UINT, width)]

    def run(self, device: Device, module: Path, settings: Sequence[Setting]) -> Outputs:
        program = Program(two_buffers(OUTPUT_WORDS), constants_of(settings))
        return device.run_all(module, program,
                              (Run([binary.to_bytes(words), b""]) for words in self.inputs))


class FragmentSubject(Subject):
    suffix = "frag"

    def settings_for(self, width: int) -> list[Setting]:
        return list(self.settings)

    def run(self, device: Device, module: Path, settings: Sequence[Setting]) -> Outputs:
        resources, contents = zip(*scene())
        program = Program([Resource(Kind.UNIFORM_BUFFER, 0, 0, fragment.UNIFORM_WORDS), *resources],
                          constants_of(settings), vertex_module=vertex_module())
        return device.run_all(module, program,
                              (Run([binary.to_bytes(words), *contents]) for words in self.inputs))


def constants_of(settings: Sequence[Setting]) -> dict[int, bytes]:
    return {each.spec_id: each.to_bytes() for each in settings}


@functools.cache
def vertex_module() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source, module = Path(folder) / "triangle.vert", Path(folder) / "triangle.spv"
        source.write_text(fragment.VERTEX_SHADER)
        tools.run_checked([tools.find("glslc"), source, "-o", module])
        return module.read_bytes()


@functools.cache
def scene() -> list[tuple[Resource, bytes]]:
    """The textures, samplers and targets that fragment.PREAMBLE declares, with their contents."""
    def texture(kind: Kind, binding: int) -> tuple[Resource, bytes]:
        texels = fragment.generate_texels(binding)
        return (Resource(kind, 0, binding, len(texels), 0, FORMATS["Rgba32f"].number, TEXEL_BYTES,
                         fragment.TEXTURE_SIDE, fragment.TEXTURE_LEVELS),
                struct.pack(f"{len(texels)}f", *texels))

    def target(location: int) -> tuple[Resource, bytes]:
        words = 4 * fragment.PIXELS
        return (Resource(Kind.TARGET, 0, location, words, words, FORMATS["Rgba32ui"].number,
                         TEXEL_BYTES, fragment.TARGET_SIDE), binary.to_bytes([UNTOUCHED] * words))

    return [texture(Kind.COMBINED_IMAGE_SAMPLER, 1),
            texture(Kind.SAMPLED_IMAGE, 2), texture(Kind.SAMPLED_IMAGE, 3),
            (Resource(Kind.SAMPLER, 0, 4, address_mode=REPEAT), b""),
            (Resource(Kind.SAMPLER, 0, 5, address_mode=MIRRORED_REPEAT), b""),
            target(0), target(1)]


def generate(seed: int, stage: str, features: Collection[str], size: int,
             specialized: bool) -> Subject:
    if stage == "fragment":
        return FragmentSubject(*fragment.FragmentWriter(seed, features).write(size, specialized),
                               fragment.generate_frames(seed))
    return Subject(*ShaderWriter(seed, features).write(size, specialized), generate_inputs(seed))
