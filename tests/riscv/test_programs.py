"""Kernels, libraries and C++ give the same output before and after, and their debug data holds.

With EVERY_BUILD=1 in the environment each is built at every level, and not at one or two.
"""

import os
import re
import unittest
from pathlib import Path

from harness import (CLANG, CLANGXX, GCC, GXX, HERE, MARCH, QEMU, Case, Words, compile_to_assembly,
                     optimize, output_of, require, run)
from support import SHARED_ROOT, main

SHARED_KERNELS = SHARED_ROOT / "riscv" / "kernels"
LEVELS = [["-O2"], ["-O1", "-g"], ["-O3", "-fPIC"], ["-Os"], ["-O2", "-g", "-fPIC"],
          ["-Os", "-msave-restore"], ["-O0"]]
EVERY_BUILD = bool(os.environ.get("EVERY_BUILD"))
OBJDUMP = "riscv64-linux-gnu-objdump"


class Programs(Case):
    def setUp(self) -> None:
        require(GCC, CLANG, QEMU)
        super().setUp()

    def rewrites_in(self, compiler: Words, source: Path, *libraries: str) -> str:
        """Checks that the output is the same, and gives what -fopt-info said."""
        compiler = [*compiler, MARCH]
        assembly = compile_to_assembly(compiler, source, self.folder / "program.s")
        optimized, messages = optimize(assembly, "-fopt-info")
        self.assertEqual(output_of(compiler, optimized, *libraries),
                         output_of(compiler, assembly, *libraries), (compiler, source))
        return messages

    def check_kernels(self, folder: Path) -> None:
        sources = sorted(folder.glob("*.c"))
        for compiler in (GCC, CLANG):
            for level in LEVELS[:-1] if EVERY_BUILD else LEVELS[:1]:
                guarded = sum("guard-" in self.rewrites_in([*compiler, *level], source)
                              for source in sources)
                self.assertGreaterEqual(guarded, len(sources) - 3, (compiler, level))

    def test_own_kernels(self) -> None:
        self.check_kernels(HERE / "kernels")

    @unittest.skipUnless(SHARED_KERNELS.is_dir(), "there are no shared kernels")
    def test_shared_kernels(self) -> None:
        self.check_kernels(SHARED_KERNELS)

    @unittest.skipUnless(all(Path("/usr/include", name).exists() for name in ("stb", "xxhash.h")),
                         "stb and xxhash are not installed")
    def test_libraries(self) -> None:
        builds = [[*compiler, *level] for compiler in (GCC, CLANG) for level in LEVELS]
        for build in builds if EVERY_BUILD else builds[1:2]:
            self.assertIn("rewrite", self.rewrites_in([*build, "-idirafter", "/usr/include"],
                                                      HERE / "programs/libraries.c", "-lm"))

    def test_exceptions(self) -> None:
        require(GXX, CLANGXX)
        for compiler in (GXX, CLANGXX):
            for level in LEVELS[:5] if EVERY_BUILD else LEVELS[:1]:
                self.assertIn("guard-", self.rewrites_in([*compiler, *level],
                                                         HERE / "programs/throwing.cc"))

    def disassembly(self, compiler: Words, assembly: Path, *flags: str) -> str:
        program = self.folder / "program"
        run([*compiler, "-w", assembly, "-o", program])
        return run([OBJDUMP, "--disassemble=kernel", "--no-show-raw-insn", *flags, program]).stdout

    def test_debug_information(self) -> None:
        for compiler in ([*GCC, MARCH, "-O2"], [*CLANG, MARCH, "-O2"]):
            for name in ("mirror16", "paths32", "unrolled32"):
                source = HERE / f"kernels/{name}.c"
                plain = compile_to_assembly(compiler, source, self.folder / "plain.s")
                debug = compile_to_assembly([*compiler, "-g"], source, self.folder / "debug.s")
                code = [re.findall(r"(?m)^ +\w+:\t(\S+\t?[\w,()-]*)", self.disassembly(
                    compiler, optimize(each)[0])) for each in (plain, debug)]
                self.assertEqual(code[0], code[1], (compiler, name))
                self.assertEqual(self.lines_of_accesses(compiler, optimize(debug)[0]),
                                 self.lines_of_accesses(compiler, debug), (compiler, name))

    def lines_of_accesses(self, compiler: Words, assembly: Path) -> set[tuple[str, str]]:
        """Each kind of load and store, with each source line that the line table gives it."""
        pairs, line = set(), ""
        for text in self.disassembly(compiler, assembly, "--line-numbers").splitlines():
            if found := re.search(r"\.c:(\d+)", text):
                line = found[1]
            elif found := re.search(r":\t([ls][bhwd]u?)\t", text):
                pairs.add((found[1], line))
        self.assertTrue(pairs)
        return pairs


if __name__ == "__main__":
    main()
