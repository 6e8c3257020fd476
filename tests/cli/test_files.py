"""Standard input and output, and what becomes of an old output."""

import resource
import subprocess

from support import PINHOLE, Case, main


class Files(Case):
    def test_standard_streams_give_the_same_bytes(self) -> None:
        module = self.read(self.shader())
        self.pinhole("opt", "in.spv", "-o", "out.spv")
        expected = self.read("out.spv")
        self.assertLess(len(expected), len(module))
        self.assertEqual(self.optimized("in.spv"), expected)
        self.assertEqual(self.pinhole("opt", "--target", "spirv", "-", "-o", "-",
                                      stdin=module).stdout, expected)
        self.pinhole("opt", "-", "-o", "piped.spv", stdin=module)
        self.assertEqual(self.read("piped.spv"), expected)

    def test_standard_input_needs_a_target_and_has_a_name(self) -> None:
        self.assertIn("--target", self.messages("opt", "-", "-o", "-", status=2))
        self.assertRegex(self.messages("check", "--target=spirv", "-", status=1), "^<stdin>: ")

    def test_a_name_after_two_dashes_is_a_file(self) -> None:
        self.pinhole("opt", "-o", "out.spv", "--", self.shader(name="-O0.spv"))
        self.assert_valid(self.read("out.spv"))

    def test_the_input_may_be_the_output(self) -> None:
        expected = self.optimized(self.shader())
        self.pinhole("opt", "in.spv", "-o", "in.spv")
        self.assertEqual(self.read("in.spv"), expected)

    def test_the_old_output_survives_bad_input(self) -> None:
        self.write("out.spv", "old")
        self.pinhole("opt", self.write("bad.spv", "text"), "-o", "out.spv", status=1)
        self.assertEqual(self.read("out.spv"), b"old")
        self.assertEqual(self.files(), ["bad.spv", "out.spv"])

    def test_the_old_output_survives_a_failed_write(self) -> None:
        self.write("out.spv", "old")
        finished = subprocess.run(
            [PINHOLE, "opt", self.shader(), "-o", "out.spv"], cwd=self.folder, capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual(finished.returncode, 1)
        self.assertIn(b"out.spv: error: cannot write", finished.stderr)
        self.assertEqual(self.read("out.spv"), b"old")
        self.assertEqual(self.files(), ["in.spv", "out.spv"])

    def test_a_full_standard_output_is_an_error(self) -> None:
        for arguments in (["opt", self.shader(), "-o", "-"], ["rules"], ["stats", "in.spv"]):
            with open("/dev/full", "wb") as full:
                finished = subprocess.run([PINHOLE, *arguments], cwd=self.folder, stdout=full,
                                          stderr=subprocess.PIPE)
            self.assertEqual(finished.returncode, 1)
            self.assertIn(b"cannot write", finished.stderr)


if __name__ == "__main__":
    main()
