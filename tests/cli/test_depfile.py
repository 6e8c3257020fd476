"""--depfile, as Make reads it."""

import os
import subprocess

from support import Case, main, tool


class Depfile(Case):
    def is_stale(self, target: str) -> bool:
        self.write("Makefile", "include out.d\n%.spv: ; @true\n%.p4: ; @true\n")
        status = subprocess.run([tool("make"), "--question", target], cwd=self.folder).returncode
        self.assertIn(status, (0, 1))
        return status == 1

    def assert_depends(self, target: str, names: list[str]) -> None:
        for name in self.files():
            os.utime(self.folder / name, (1000, 1000))
        os.utime(self.folder / target, (2000, 2000))
        self.assertFalse(self.is_stale(target))
        for name in names:
            with self.subTest(name=name):
                os.utime(self.folder / name, (3000, 3000))
                self.assertTrue(self.is_stale(target))
                os.utime(self.folder / name, (1000, 1000))

    def test_it_lists_what_was_read(self) -> None:
        names = [self.shader(name="a b.spv"), self.write("cost $5 #1.rules", "version 1\n"),
                 self.write("inner", "--rules 'cost $5 #1.rules'"), self.write("c:é", "@inner")]
        self.pinhole("opt", "@c:é", "a b.spv", "-o", "out.spv", "--depfile", "out.d")
        self.assert_depends("out.spv", names)

    def test_a_batch_has_a_rule_for_each_output(self) -> None:
        names = [self.shader(name="a.spv"), self.shader(name="b.spv")]
        self.pinhole("opt", "-j2", *names, "--out-dir", "out", "--depfile=out.d")
        self.assertEqual(self.read("out.d"), b"out/a.spv: \\\n a.spv\nout/b.spv: \\\n b.spv\n")

    def test_a_failure_leaves_the_old_one(self) -> None:
        self.write("out.d", "old")
        self.write("bad.spv", "")
        self.pinhole("opt", "bad.spv", "-o", "out.spv", "--depfile=out.d", status=1)
        self.pinhole("opt", "bad.spv", self.shader(), "--out-dir=out", "--depfile=out.d", status=1)
        self.assertIn("line break", self.messages("opt", self.shader(name="a\nb.spv"), "-o",
                                                  "out.spv", "--depfile=out.d", status=1))
        self.assertEqual(self.read("out.d"), b"old")


if __name__ == "__main__":
    main()
