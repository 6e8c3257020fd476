"""Finds shader sources whose header limits the CPU time that optimizing them may take."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

LIMIT_LINE = re.compile(rb"^(?://|;) *expect-cpu-seconds: *(\d*\.?\d+)\s*$", re.MULTILINE)
ENVIRONMENT_LINE = re.compile(rb"^(?://|;) *env: *([\w.]+)", re.MULTILINE)
DEFAULT_ENVIRONMENT = "vulkan1.1"


@dataclass(frozen=True)
class LimitedSource:
    path: Path
    environment: str
    cpu_seconds: float


def find_limited_sources(places: Sequence[Path]) -> Iterator[LimitedSource]:
    for place in places:
        files = sorted(filter(Path.is_file, place.rglob("*"))) if place.is_dir() else [place]
        for path in files:
            text = path.read_bytes()
            if limit := LIMIT_LINE.search(text):
                line = ENVIRONMENT_LINE.search(text)
                environment = line[1].decode() if line else DEFAULT_ENVIRONMENT
                yield LimitedSource(path, environment, float(limit[1]))
