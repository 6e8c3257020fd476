"""Many files at once."""

import os
import pty
import subprocess

from support import EXAMPLES, PINHOLE, Case, main


class Batch(Case):
    def inputs(self) -> list[str]:
        """Large and small, good and bad, so that threads finish out of order."""
        good = [self.example(name) for name in EXAMPLES]
        small = [self.shader(name=f"small/{n}.spv") for n in range(8)]
        return [*good[:2], self.write("bad.spv", "text"), *small, "absent.spv", *good[2:],
                self.write("notes.txt", "")]

    def test_bad_files_do_not_stop_the_rest(self) -> None:
        inputs = self.inputs()
        self.write("out/bad.spv", "old")
        errors = self.messages("opt", "-j4", *inputs, "--out-dir", "out", status=1).splitlines()
        bad = ["bad.spv", "absent.spv", "notes.txt"]
        self.assertEqual([line.split(":")[0] for line in errors], [*bad, "pinhole"])
        self.assertIn(f"3 of {len(inputs)} files failed", errors[-1])
        good = {os.path.basename(name): name for name in inputs if name not in bad}
        self.assertEqual(self.files("out"), sorted([*good, "bad.spv"]))
        self.assertEqual(self.read("out/bad.spv"), b"old")
        for output, name in good.items():
            self.assertEqual(self.read(f"out/{output}"), self.optimized(name), name)

    def test_the_number_of_threads_changes_nothing(self) -> None:
        arguments = (*self.inputs(), "--out-dir", "out", "-v", "-fopt-info", "--fuel=30")
        for form in ((), ("--json",)):
            results = []
            for threads in ("1", "2", "7", "1000"):
                finished = self.pinhole("opt", "-j", threads, *arguments, *form, status=1)
                outputs = {name: self.read(f"out/{name}") for name in self.files("out")}
                results.append((finished.stdout, finished.stderr, outputs))
                for name in outputs:
                    (self.folder / "out" / name).unlink()
            for result in results[1:]:
                self.assertEqual(result, results[0])

    def test_json_has_an_item_for_each_input(self) -> None:
        inputs = self.inputs()
        reports = self.json("opt", "-j3", *inputs, "--out-dir", "out/", status=1)
        self.assertEqual([report["input"] for report in reports], inputs)
        self.assertEqual(sorted(report["output"] for report in reports if report["ok"]),
                         [f"out/{name}" for name in self.files("out")])

    def test_clashing_names_are_refused_before_any_work(self) -> None:
        inputs = [self.shader(name=name) for name in ("first.spv", "a/x.spv", "b/x.spv")]
        self.assertIn("'a/x.spv' and 'b/x.spv' would both be written to 'out/x.spv'",
                      self.messages("opt", *inputs, "--out-dir", "out", status=2))
        self.assertNotIn("out", self.files())

    def test_the_folder_is_made(self) -> None:
        self.pinhole("opt", self.shader(), "--out-dir", "new/deep", "--emit=ir")
        self.assertEqual(self.files("new/deep"), ["in.spv.ir"])
        self.assertIn("cannot make the folder 'in.spv'",
                      self.messages("opt", "in.spv", "--out-dir", "in.spv", status=1))

    def test_a_terminal_shows_progress_and_is_left_with_only_the_messages(self) -> None:
        arguments = ["opt", "-j2", *self.inputs(), "--out-dir", "out"]
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen([PINHOLE, *arguments], cwd=self.folder, stderr=terminal,
                              env=os.environ | {"TERM": "xterm"}):
            os.close(terminal)
            sent = b""
            try:
                while more := os.read(screen, 4096):
                    sent += more
            except OSError:  # Linux says so when the other end is closed.
                pass
        self.assertRegex(sent, rb"\roptimized \d+ of \d+ files")
        shown = []
        for line in sent.decode().split("\r\n"):
            text = ""
            for part in line.split("\r"):
                text = part + text[len(part):]
            shown.append(text.rstrip())
        self.assertEqual(shown, self.messages(*arguments, status=1).split("\n"))


if __name__ == "__main__":
    main()
