"""Optimizes each file of cases/, and has FileCheck judge it and the GNU assembler accept it.

A line `# RUN PREFIX, FLAGS` asks for a run that is checked by the lines with that prefix. Messages
come before the assembly. In a case, `function NAME` stands for the directives that start one.
"""

import re

from harness import GCC, HERE, Case, require, run
from support import main, tool


class Cases(Case):
    def test_each(self) -> None:
        file_check = tool("FileCheck", "FileCheck-14")
        require(GCC)
        for case in sorted((HERE / "cases").glob("*.s")):
            text = case.read_text()
            source = self.file(case.name, re.sub(r"(?m)^function (\w+)$",
                                                 r".type \1, @function; \1:", text))
            runs = re.findall(r"(?m)^# RUN (\w+),(.*)$", text)
            self.assertTrue(runs, case)
            for prefix, flags in runs:
                with self.subTest(case.name, prefix=prefix):
                    messages = self.pinhole("opt", *flags.split(), source, "-o", "out.s").stderr
                    code = re.sub("#.*", "", (self.folder / "out.s").read_text())
                    run([file_check, "--match-full-lines", f"--check-prefix={prefix}", case,
                         "--input-file", self.file("seen", messages + re.sub(
                             r"(?m)^\.type .*; |^\s*\n", "", code))])
                    run([*GCC, "-march=rv64gc_zba_zbb", "-c", "out.s"], folder=self.folder)


if __name__ == "__main__":
    main()
