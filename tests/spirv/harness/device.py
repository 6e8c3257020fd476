"""Runs shaders through the programs in runner/, where runner.h documents the protocol."""

import contextlib
import os
import signal
import struct
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import binary
from .program import Kind, Program, Resource, Run
from .script import EXIT_SKIPPED, Failure, Skip

BUFFER_WORDS = 4096
FEATURES = ("int8", "int16", "int64", "float16", "float64")
STAGE_BITS = {"compute": 0x20, "fragment": 0x10}

# In a workgroup narrower than its SIMD vector, lavapipe 22.3 can compute wrong values for what a
# loop defines and later code uses. A shader avoids that with `local_size_x_id = 1000`: on lavapipe
# alone that constant becomes the vector's width, and the lanes do the same work in lockstep.
WIDTH_ID = 1000

# Each shader runs for microseconds, so lavapipe's time goes into compiling it. Without
# no_quad_lod, an explicit level of detail comes from the quad's first pixel, even an inactive one.
LAVAPIPE_DEFAULTS = {
    "GALLIVM_PERF": "nopt,no_quad_lod",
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


def two_buffers(output_words: int) -> list[Resource]:
    """The input at set 0, binding 0, and the output at binding 1."""
    return [Resource(Kind.STORAGE_BUFFER, 0, 0, BUFFER_WORDS),
            Resource(Kind.STORAGE_BUFFER, 0, 1, BUFFER_WORDS, output_words)]


class Device:
    """A runner process, started again whenever a shader kills it."""

    def __init__(self, runner: Path | None, stage: str = "compute") -> None:
        if runner is None:
            raise Skip("no shader was run: there is no --runner, which needs libvulkan-dev")
        self._runner = runner
        self._reply_bytes: list[int] = []
        self._start()
        if self._stage != STAGE_BITS[stage]:
            self._stop()
            raise Failure(f"{runner} is not a current build of spirv-run-{stage}")

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def load(self, module: Path, program: Program) -> None:
        """If the driver refuses the module, the next execute() may be the one to fail."""
        if self._process.returncode is not None:
            self._start()
        self._reply_bytes = [4 * each.reply_words for each in program.resources]
        code = binary.to_bytes(without_unrolling(binary.read_words(module)))
        self._exchange(program.message(code), [])

    def execute(self, run: Run) -> list[bytes]:
        """What each resource holds afterwards."""
        return self._exchange(run.message(), self._reply_bytes)

    def run_all(self, module: Path, program: Program, runs: Iterable[Run]) -> Outputs:
        self.load(module, program)
        return [binary.to_words(b"".join(self.execute(run))) for run in runs]

    def run(self, module: Path, inputs: Sequence[Sequence[int]], output_words: int) -> Outputs:
        """One workgroup for each input, with two_buffers() that are otherwise zero."""
        program = Program(two_buffers(output_words), {WIDTH_ID: binary.to_bytes([self.width])})
        return self.run_all(module, program, (Run([binary.to_bytes(each), b""]) for each in inputs))

    def _start(self) -> None:
        self._log = tempfile.TemporaryFile()
        self._process = subprocess.Popen(
            [self._runner], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log,
            env={**LAVAPIPE_DEFAULTS, **os.environ})
        bits, self._stage, width = struct.unpack("BBH", self._exchange(b"", [4])[0])
        self.width: int = width
        self.features = frozenset(name for bit, name in enumerate(FEATURES) if bits >> bit & 1)

    def _stop(self) -> str:
        """Returns the end of what the runner printed."""
        if self._log.closed:
            return ""
        self._process.communicate()
        with self._log:
            self._log.seek(0)
            return self._log.read().decode(errors="replace").strip()[-1000:]

    def _exchange(self, request: bytes, reply_bytes: list[int]) -> list[bytes]:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(request)
            self._process.stdin.flush()
            reply = [self._process.stdout.read(size) for size in reply_bytes]
            if list(map(len, reply)) == reply_bytes:
                return reply
        log = self._stop()
        if self._process.returncode == EXIT_SKIPPED:
            raise Skip(f"no shader was run: {log}")
        if self._process.returncode == -signal.SIGALRM:
            raise Failure("the runner hangs")
        raise Failure(f"the runner ended with status {self._process.returncode}: {log}")


def require_same(expected: Outputs, actual: Outputs) -> None:
    for number, (wanted, got) in enumerate(zip(expected, actual, strict=True)):
        for at, (left, right) in enumerate(zip(wanted, got, strict=True)):
            if left != right:
                raise Failure(f"input {number}: output word {at} is {right:#010x}, "
                              f"not {left:#010x}")
