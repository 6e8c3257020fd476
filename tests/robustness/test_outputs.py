"""Each command that writes, when its output cannot be written or is no ordinary file."""

import fcntl
import os
import resource
import shutil
import subprocess
import unittest
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from programs import MAIN_WRITERS, PROGRAMS, WRITERS, SampleCase, Writer
from support import HANG_SECONDS, PINHOLE, Finished, main, tool

NOBODY = 65534
REPORTS = ["rules", "passes", "--help", "stats shader.spv", "opt shader.spv -o /dev/null --json",
           "opt shader.spv counter.teal --out-dir out --json"]


class Outputs(SampleCase):
    def run_here(self, command: list[str], **how: Any) -> Finished:
        how = {"stdout": subprocess.PIPE, "stdin": subprocess.DEVNULL} | how
        return subprocess.run(command, cwd=self.folder, stderr=subprocess.PIPE,
                              timeout=HANG_SECONDS, **how)

    def assert_fails(self, finished: Finished, *parts: str) -> None:
        self.assertEqual(finished.returncode, 1, finished)
        for part in parts:
            self.assertIn(part, finished.stderr.decode(), finished.args)

    def assert_works(self, finished: Finished) -> None:
        self.assertEqual((finished.returncode, finished.stderr), (0, b""), finished.args)

    def with_old_outputs(self) -> Iterator[tuple[Writer, str]]:
        """Afterwards, the old output must be all that its folder holds."""
        for writer in WRITERS:
            output = self.write(f"out/old{writer.suffix}", "old")
            yield writer, output
            self.assertEqual(self.read(output), b"old", writer)
            (self.folder / output).unlink()
            self.assertEqual(self.files("out"), [], writer)

    def usual_output(self, writer: Writer) -> bytes:
        self.assert_works(self.run_here(writer.command(f"usual{writer.suffix}")))
        return self.read(f"usual{writer.suffix}")

    def test_a_full_disk(self) -> None:
        """The disk has one page, which the old output takes. Only this command can see it."""
        private = [tool("unshare"), "--map-root-user", "--mount", "sh", "-c"]
        mount = "mount -t tmpfs -o nr_blocks=1 none disk"
        (self.folder / "disk").mkdir()
        if self.run_here([*private, mount]).returncode != 0:
            raise unittest.SkipTest("this user cannot mount a file system of its own")
        for writer in WRITERS:
            output = f"disk/old{writer.suffix}"
            script = f'{mount}; echo old >{output}; "$@"; s=$?; cat {output}; ls -A disk; exit $s'
            finished = self.run_here([*private, script, "sh", *writer.command(output)])
            self.assert_fails(finished, output, "No space left on device")
            self.assertEqual(finished.stdout.decode(), f"old\nold{writer.suffix}\n")

    def test_a_limit_on_the_size_of_files(self) -> None:
        for writer, output in self.with_old_outputs():
            self.assert_fails(self.run_here(writer.command(output), preexec_fn=lambda: (
                resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)))), "error")

    def test_a_full_device(self) -> None:
        for writer in WRITERS:
            self.assert_fails(self.run_here(writer.command("/dev/full")), "/dev/full", "No space")

    def test_an_unwritable_folder(self) -> None:
        """No mode stops root, so it hands the work, and the programs, to another user."""
        user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        self.folder.chmod(0o755)
        for writer, output in self.with_old_outputs():
            copy = replace(writer, program=Path(shutil.copy(writer.program, self.folder)))
            (self.folder / "out").chmod(0o555)
            try:
                finished = self.run_here(copy.command(output), **user)
            except PermissionError as error:
                raise unittest.SkipTest(f"cannot run as another user: {error}")
            finally:
                (self.folder / "out").chmod(0o755)
            self.assert_fails(finished, output, "Permission denied")

    def test_a_path_that_cannot_be_a_file(self) -> None:
        (self.folder / "loop").symlink_to("loop")
        before = self.files()
        for output, cause in (("missing/out", "No such file or directory"),
                              ("shader.spv/out", "Not a directory"), (".", "Is a directory"),
                              ("loop", "Too many levels"), ("x" * 300, "too long")):
            for writer in WRITERS:
                self.assert_fails(self.run_here(writer.command(output)), output[:100], cause)
        self.assertEqual(self.files(), before)

    def test_the_input_may_be_the_output(self) -> None:
        expected = {name: self.optimized(name) for name in PROGRAMS}
        before = self.files()
        self.pinhole("opt", "-j2", *PROGRAMS, "--out-dir", ".")
        self.assertEqual({name: self.read(name) for name in PROGRAMS}, expected)
        for name in PROGRAMS:
            again = self.optimized(name)
            self.pinhole("opt", name, "-o", name)
            self.assertEqual(self.read(name), again)
        self.assertEqual(self.files(), before)

    def test_nothing_else_may_replace_an_input_or_an_output(self) -> None:
        self.write("flags", "-Os")
        self.write("out.bin", "old")
        before = {name: self.read(name)
                  for name in ("counter.teal", "flags", "mine.rules", "out.bin")}
        for words, status, complaint in (
                ("compile counter.teal -o ./counter.teal", 2, "would replace the input"),
                ("compile counter.teal @flags -o flags", 2, "would replace the input"),
                ("opt counter.teal @flags -o flags", 2, "would replace the input"),
                ("opt counter.teal --trust-rules --rules mine.rules -o mine.rules", 2, "the input"),
                ("bisect counter.teal @flags --test false -o flags", 2, "would replace the input"),
                ("opt counter.teal -o /dev/stdout --json", 2, "cannot share standard output"),
                ("opt counter.teal --report /dev/stdout", 2, "cannot share standard output"),
                ("opt counter.teal --source-map=/dev/stdout", 1, "replace the output"),
                ("opt counter.teal -o out.bin --source-map=- --json", 1, "replace the output"),
                ("opt counter.teal -o out.bin --source-map=d --depfile=d", 1, "replace the output"),
                ("opt counter.teal -o out.bin --source-map=r --report=r", 1, "replace the output"),
                ("opt counter.teal -o new --depfile ./new", 2, "would replace the output"),
                ("compile counter.teal -o out.bin --depfile ./out.bin", 2, "replace the output"),
                ("opt counter.teal @flags -o out.bin --depfile flags", 2, "replace the input"),
                ("opt --depfile counter.teal shader.spv --out-dir out", 2, "such as out.d"),
                ("opt counter.teal --depfile -", 2, "cannot share standard output"),
                ("opt counter.teal -o out.bin --source-map=counter.teal", 1, "replace the input"),
                ("opt counter.teal @flags -o out.bin --source-map=flags", 1, "replace the input"),
                ("opt counter.teal -o new --source-map=./new", 1, "replace the output"),
                ("opt counter.teal -o out.bin --source-map out.bin", 1, "replace the output")):
            self.assertIn(complaint, self.messages(*words.split(), status=status))
        self.assertEqual({name: self.read(name) for name in before}, before)

    def test_nothing_may_replace_an_included_file(self) -> None:
        header = b"const bit<8> A = 1;\n"
        self.write("a.h", header)
        self.write("good.p4", '#include "a.h"\nconst bit<8> B = A + 0;\n')
        self.write("bad.p4", '#include "a.h"\nconst bit<8> B = C;\n')
        for words in ("opt good.p4 -o ./a.h", "opt good.p4 -o new --depfile a.h",
                      "opt good.p4 -o new --report a.h", "opt bad.p4 -o new --report a.h",
                      "opt -j2 scale.s good.p4 --out-dir out --depfile a.h",
                      "opt -j2 scale.s good.p4 --out-dir out --report a.h",
                      "bisect good.p4 --test false -o a.h"):
            self.assertRegex(self.messages(*words.split(), status=1), "would replace .*include")
            self.assertEqual(self.read("a.h"), header, words)

    def test_an_input_that_includes_itself_may_be_the_output(self) -> None:
        self.write("a.p4", '#ifndef A\n#define A\n#include "a.p4"\n#endif\n')
        self.pinhole("opt", "a.p4", "-o", "a.p4")

    def test_each_output_has_a_source_map_of_its_own(self) -> None:
        inputs = ["counter.teal", self.write("copy.teal", self.read("counter.teal"))]
        self.assertIn("every input would write 'one.map'",
                      self.messages("opt", *inputs, "--out-dir=out", "--source-map=one.map",
                                    status=1))
        self.pinhole("opt", *inputs, "--out-dir=out", "--source-map")
        self.assertEqual(self.files("out"),
                         ["copy.teal", "copy.teal.map", "counter.teal", "counter.teal.map"])

    def test_no_file_is_named_after_a_device(self) -> None:
        (self.folder / "null").symlink_to("/dev/null")
        self.assertIn("needs a file's name",
                      self.messages("opt", "counter.teal", "-o", "null", "--source-map", status=1))

    def test_rules_are_proven_with_the_standard_streams_closed(self) -> None:
        """The solver's socket then takes their numbers."""
        tool("z3", "cvc5")
        self.assert_works(self.run_here(
            ["sh", "-c", 'XDG_CACHE_HOME="$PWD" "$@" <&- >&-', "sh", str(PINHOLE), "opt", "--rules",
             "mine.rules", "shader.spv", "-o", "out.spv"]))

    def test_the_null_device_stays_a_device(self) -> None:
        before = self.files()
        for writer in WRITERS:
            self.assert_works(self.run_here(writer.command("/dev/null")))
            self.assertTrue(Path("/dev/null").is_char_device())
        self.assertEqual(self.files(), before)

    def test_a_closed_pipe(self) -> None:
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        commands = [writer.command("-") for writer in MAIN_WRITERS]
        for command in commands + [[str(PINHOLE), *words.split()] for words in REPORTS]:
            self.assert_fails(self.run_here(command, stdout=writing), "Broken pipe")

    def test_a_pipe_that_does_not_block(self) -> None:
        self.write("long.teal", "#pragma version 10\n" + "txn Fee\nitob\nlog\n" * 2000 + "int 1\n")
        expected = self.optimized("-O0", "long.teal")
        reading, writing = os.pipe()
        os.set_blocking(writing, False)
        self.assertLess(fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 4096), len(expected))
        with subprocess.Popen([PINHOLE, "opt", "-O0", "long.teal", "-o", "-"], cwd=self.folder,
                              stdout=writing) as process, open(reading, "rb", 0) as pipe:
            os.close(writing)
            self.assertEqual(b"".join(iter(lambda: pipe.read(1), b"")), expected)
        self.assertEqual(process.returncode, 0)

    def test_standard_output_by_name_is_not_replaced(self) -> None:
        for writer in MAIN_WRITERS:
            self.write("log", "before")
            with open(self.folder / "log", "ab", 0) as log:
                self.assert_works(self.run_here(writer.command("/dev/stdout"), stdout=log))
                log.write(b"after")
            self.assertEqual(self.read("log"), b"before" + self.usual_output(writer) + b"after")

    def test_a_failed_write_through_a_dangling_link_leaves_nothing(self) -> None:
        (self.folder / "out").mkdir()
        (self.folder / "link").symlink_to("out/target")
        self.assert_fails(self.run_here(WRITERS[0].command("link"), preexec_fn=lambda: (
            resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)))), "File too large")
        self.assertEqual(self.files("out"), [])

    def test_one_bad_output_does_not_stop_a_batch(self) -> None:
        (self.folder / "out" / PROGRAMS[0]).mkdir(parents=True)
        messages = self.messages("opt", "-j2", *PROGRAMS, "--out-dir", "out", status=1)
        self.assertIn(f"out/{PROGRAMS[0]}: error: cannot write: Is a directory", messages)
        self.assertEqual(self.files("out"), sorted(PROGRAMS))


if __name__ == "__main__":
    main()
