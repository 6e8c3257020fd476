"""Runs compute shaders through run_compute.c, which documents the protocol."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from . import binary, tools
from .script import EXIT_SKIPPED, Failure, Skip

BUFFER_WORDS = 4096
FEATURES = ("int8", "int16", "int64", "float16", "float64")

# Each shader runs for microseconds, so lavapipe's time goes into compiling it.
LAVAPIPE_DEFAULTS = {
    "GALLIVM_PERF": "nopt",
    "LP_NUM_THREADS": "0",
    "MESA_SHADER_CACHE_DISABLE": "true",
}

OP_LOOP_MERGE = 246
UNROLL, DONT_UNROLL = 1, 2

Outputs = list[list[int]]


def without_unrolling(words: list[int]) -> list[int]:
    """lavapipe 22.3 miscompiles some loops that it unrolls. The hint changes no result."""
    words = list(words)
    for at, opcode, _ in binary.instruction_spans(words):
        if opcode == OP_LOOP_MERGE and words[at + 3] in (0, UNROLL):
            words[at + 3] = DONT_UNROLL
    return words


class Device:
    """A runner process, started again whenever a shader kills it."""

    def __init__(self, runner: Path | None) -> None:
        if runner is None:
            raise Skip("no shader was run: there is no --runner, which needs libvulkan-dev")
        self._runner = runner
        self._start()

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def run(self, module: Path, inputs: Sequence[Sequence[int]], output_words: int) -> Outputs:
        """The inputs must be equally long."""
        if self._process.returncode is not None:
            self._start()
        code = binary.to_bytes(without_unrolling(binary.read_words(module)))
        request = (binary.to_bytes([len(code) // 4, len(inputs), len(inputs[0]), output_words])
                   + code + b"".join(map(binary.to_bytes, inputs)))
        words = self._exchange(request, len(inputs) * output_words)
        return [words[at:at + output_words] for at in range(0, len(words), output_words)]

    def _start(self) -> None:
        self._log = tempfile.TemporaryFile()
        self._process = subprocess.Popen(
            [self._runner], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log,
            env={**LAVAPIPE_DEFAULTS, **os.environ})
        bits, = self._exchange(b"", 1)
        self.features = frozenset(name for bit, name in enumerate(FEATURES) if bits >> bit & 1)

    def _stop(self) -> str:
        """Returns the end of what the runner printed."""
        if self._log.closed:
            return ""
        self._process.communicate()
        with self._log:
            self._log.seek(0)
            return self._log.read().decode(errors="replace").strip()[-1000:]

    def _exchange(self, request: bytes, reply_words: int) -> list[int]:
        assert self._process.stdin and self._process.stdout
        watchdog = threading.Timer(tools.HANG_SECONDS, self._process.kill)
        watchdog.start()
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
            reply = self._process.stdout.read(4 * reply_words)
        except BrokenPipeError:
            reply = b""
        finally:
            watchdog.cancel()
        if len(reply) == 4 * reply_words:
            return binary.to_words(reply)
        log = self._stop()
        if self._process.returncode == EXIT_SKIPPED:
            raise Skip(f"no shader was run: {log}")
        raise Failure(f"the runner ended with status {self._process.returncode}: {log}")


def require_same(expected: Outputs, actual: Outputs) -> None:
    for number, (wanted, got) in enumerate(zip(expected, actual, strict=True)):
        for at, (left, right) in enumerate(zip(wanted, got, strict=True)):
            if left != right:
                raise Failure(f"input {number}: output word {at} is {right:#010x}, "
                              f"not {left:#010x}")
