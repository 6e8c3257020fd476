"""What a runner loads and runs, and its encoding in the messages of runner/runner.h."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from . import binary

MESSAGE_LOAD, MESSAGE_RUN = 0, 1
PUSH_BYTES = 128


class Kind(IntEnum):
    SAMPLER = 0
    COMBINED_IMAGE_SAMPLER = 1
    SAMPLED_IMAGE = 2
    STORAGE_IMAGE = 3
    UNIFORM_BUFFER = 6
    STORAGE_BUFFER = 7
    TARGET = 100


class Format(NamedTuple):
    number: int  # A VkFormat.
    code: str  # Of a channel, for the struct module.
    channels: int = 4


# By their names in SPIR-V.
FORMATS = {
    "Rgba8": Format(37, "B"), "Rgba16f": Format(97, "e"),
    "R32ui": Format(98, "I", 1), "R32i": Format(99, "i", 1), "R32f": Format(100, "f", 1),
    "Rgba32ui": Format(107, "I"), "Rgba32i": Format(108, "i"), "Rgba32f": Format(109, "f"),
}


class Resource(NamedTuple):
    kind: Kind
    set: int
    binding: int
    words: int = 0
    reply_words: int = 0
    format: int = 0
    texel_bytes: int = 0
    side: int = 0
    levels: int = 1
    address_mode: int = 0


def padded(data: bytes, multiple: int) -> bytes:
    return data + bytes(-len(data) % multiple)


@dataclass(frozen=True)
class Program:
    """All that a pipeline needs besides the module under test."""
    resources: Sequence[Resource]
    constants: Mapping[int, bytes] = field(default_factory=dict)  # By SpecId.
    entry_point: str = "main"
    vertex_module: bytes = b""

    def message(self, module: bytes) -> bytes:
        name = padded(self.entry_point.encode(), 4)
        return b"".join([
            binary.to_bytes([MESSAGE_LOAD, len(self.constants), len(self.resources), len(name) // 4,
                             len(module) // 4, len(self.vertex_module) // 4]),
            *(binary.to_bytes([spec_id, len(value)]) + padded(value, 8)
              for spec_id, value in self.constants.items()),
            *map(binary.to_bytes, self.resources), name, module, self.vertex_module])


@dataclass(frozen=True)
class Run:
    contents: Sequence[bytes]  # For each resource.
    push_constants: bytes = b""
    groups: tuple[int, int, int] = (1, 1, 1)

    def message(self) -> bytes:
        return b"".join([
            binary.to_bytes([MESSAGE_RUN, *self.groups]),
            self.push_constants.ljust(PUSH_BYTES, b"\0"),
            *(binary.to_bytes([len(data) // 4]) + data for data in self.contents)])
