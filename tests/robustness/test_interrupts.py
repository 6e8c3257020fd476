"""An interrupt ends a command by that signal. Each output is then the old one or the whole new one,
and no temporary file is left."""

import fcntl
import os
import select
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from programs import PROGRAMS, WRITERS, SampleCase
from support import HANG_SECONDS, PINHOLE, main, tool

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
COPIES = 20


def reset_signals() -> None:
    """A shell ignores some for the jobs that it puts in the background."""
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)


def signal_on_first_file(folder: Path, number: int) -> None:
    """The kernel sends it the moment that a file is made there, which is the worst moment."""
    descriptor = os.open(folder, os.O_RDONLY)
    os.set_inheritable(descriptor, True)
    fcntl.fcntl(descriptor, fcntl.F_SETSIG, number)
    fcntl.fcntl(descriptor, fcntl.F_NOTIFY, fcntl.DN_CREATE)


class Interrupts(SampleCase):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "out").mkdir()
        (self.folder / "tmp").mkdir()
        self.environment = os.environ | {"TMPDIR": str(self.folder / "tmp")}

    def interrupted(self, command: list[str], number: int, watched: str = "out",
                    ignored: bool = False) -> int:
        def prepare() -> None:
            reset_signals()
            if ignored:
                signal.signal(number, signal.SIG_IGN)
            signal_on_first_file(self.folder / watched, number)

        try:
            process = subprocess.Popen(command, cwd=self.folder, env=self.environment,
                                       preexec_fn=prepare, close_fds=False)
        except subprocess.SubprocessError:
            raise unittest.SkipTest("this kernel cannot send a signal when a file is made")
        return process.wait(HANG_SECONDS)

    def test_while_a_file_is_written(self) -> None:
        for turn, writer in enumerate(WRITERS):
            output = f"out/file{writer.suffix}"
            subprocess.run(writer.command(output), cwd=self.folder, check=True)
            new = self.read(output)
            for number in SIGNALS if turn == 0 else SIGNALS[turn % 2:][:1]:
                self.write(output, "old")
                self.assertEqual(self.interrupted(writer.command(output), number), -number, writer)
                self.assertIn(self.read(output), (b"old", new), writer)
                self.assertEqual(self.files("out") + self.files("tmp"), [Path(output).name], writer)
            (self.folder / output).unlink()

    def test_while_the_input_is_awaited(self) -> None:
        os.mkfifo(self.folder / "slow.spv")
        self.write("out/slow.spv", "old")
        for number in SIGNALS:
            for output in (["-o", "out/slow.spv"], ["--out-dir", "out"]):
                process = subprocess.Popen([PINHOLE, "opt", "slow.spv", *output], cwd=self.folder,
                                           preexec_fn=reset_signals)
                with open(self.folder / "slow.spv", "wb"):
                    process.send_signal(number)
                    self.assertEqual(process.wait(HANG_SECONDS), -number)
                self.assertEqual(self.files("out"), ["slow.spv"])
                self.assertEqual(self.read("out/slow.spv"), b"old")

    def batch(self) -> tuple[list[str], dict[str, bytes]]:
        """The command, and the outputs that it should make."""
        expected = {}
        for name in PROGRAMS:
            output = self.optimized(name)
            for copy in range(COPIES):
                shutil.copy(self.folder / name, self.folder / f"{copy}{name}")
                expected[f"{copy}{name}"] = output
        return [str(PINHOLE), "opt", "-j8", *expected, "--out-dir", "out"], expected

    def test_in_a_batch(self) -> None:
        command, expected = self.batch()
        for number in SIGNALS * 3:
            for name in expected:
                self.write(f"out/{name}", "old")
            self.assertEqual(self.interrupted(command, number), -number)
            self.assertEqual(self.files("out"), sorted(expected))
            for name, new in expected.items():
                self.assertIn(self.read(f"out/{name}"), (b"old", new))

    def test_an_ignored_signal_stays_ignored(self) -> None:
        command, expected = self.batch()
        self.assertEqual(self.interrupted(command, signal.SIGHUP, ignored=True), 0)
        self.assertEqual({name: self.read(f"out/{name}") for name in self.files("out")}, expected)

    def test_bisect_removes_its_folder(self) -> None:
        for number in SIGNALS:
            command = [str(PINHOLE), "bisect", "shader.spv", "--test"]
            self.assertEqual(self.interrupted([*command, "cmp {} shader.spv"], number, "tmp"),
                             -number)
            self.assertEqual(self.files("tmp"), [])
            self.assertEqual(self.interrupted([*command, "mktemp -p out; false"], number), -number)
            self.assertEqual(self.files("tmp"), [])

    def test_compiling_removes_its_folder_and_stops_clang(self) -> None:
        """This clang outwaits the test, and holds the pipe open for as long as it lives."""
        self.write("bin/clang", "#!/bin/sh\nexec 3>pipe\ntouch $5 out/started\nexec sleep 200\n")
        (self.folder / "bin/clang").chmod(0o755)
        self.environment["PATH"] = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        os.mkfifo(self.folder / "pipe")
        command = [str(PINHOLE), "compile", "countdown.ws", "-o", self.write("program", "old")]
        for number in SIGNALS:
            (self.folder / "out/started").unlink(missing_ok=True)
            with open(os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
                self.assertEqual(self.interrupted(command, number), -number)
                self.assertTrue(select.select([pipe], [], [], HANG_SECONDS)[0])
            self.assertEqual((self.files("tmp"), self.read("program")), ([], b"old"))

    def test_cc_removes_its_folder(self) -> None:
        """This compiler writes nothing of use, and is still at work when the signal comes."""
        self.write("riscv64-gcc", "#!/bin/sh\ntouch out/started\nexec sleep 200\n")
        (self.folder / "riscv64-gcc").chmod(0o755)
        command = [str(PINHOLE), "cc", "./riscv64-gcc", "-S", self.write("a.c", ""), "-oout/a.s"]
        for number in SIGNALS:
            self.assertEqual(self.interrupted(command, number), -number)
            self.assertEqual(self.files("tmp") + self.files("out"), ["started"])
            (self.folder / "out/started").unlink()

    def test_an_executable_is_one_from_the_start(self) -> None:
        tool("clang")
        command = [str(PINHOLE), "compile", "countdown.ws", "-o", self.write("out/program", "old")]
        self.assertEqual(self.interrupted(command, signal.SIGINT), -signal.SIGINT)
        self.assertEqual(subprocess.check_output(self.folder / "out/program"), b"321\n")
        self.assertEqual(self.files("out") + self.files("tmp"), ["program"])


if __name__ == "__main__":
    main()
