"""Runs the commands of docs/tutorial.md, and compares what they print with what it shows.

A line `...` stands for any lines. A number stands for any number, since sizes vary with glslang."""

import os
import re
import subprocess

from support import HANG_SECONDS, PINHOLE, ROOT, Case, main, tool

COMMAND = re.compile(r"^\$ (.*<<'END'\n(?s:.*?)\nEND|(?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def steps() -> list[tuple[str, str]]:
    text = (ROOT / "docs" / "tutorial.md").read_text()
    return [step for block in re.findall(r"^```console\n(.*?)^```", text, re.M | re.S)
            for step in COMMAND.findall(block)]


def pattern_of(shown: str) -> str:
    return "".join(r"(?:.*\n)*" if line == "...\n" else re.sub(r"\d+", r"\\d+", re.escape(line))
                   for line in shown.splitlines(keepends=True))


class Tutorial(Case):
    def test_it_goes_as_written(self) -> None:
        for name in ("glslangValidator", "spirv-val", "spirv-dis", "z3", "cvc5"):
            tool(name)
        programs = self.folder / "bin"
        programs.mkdir()
        (programs / "pinhole").symlink_to(PINHOLE)
        environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}",
                                    "XDG_CACHE_HOME": str(self.folder / "cache")}
        for command, shown in steps():
            finished = subprocess.run(command, shell=True, cwd=self.folder, env=environment,
                                      stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                      timeout=HANG_SECONDS)
            what = f"{command}\n{finished.stdout}"
            self.assertEqual(finished.returncode, int(command.endswith("# exits with 1")), what)
            self.assertTrue(re.fullmatch(pattern_of(shown), finished.stdout), what)
        self.assertLess(len(self.read("after.spv")), len(self.read("before.spv")))
        self.assertIn("OpISub", self.disassembled(self.read("before.spv")))
        self.assertNotIn("OpISub", self.disassembled(self.read("after.spv")))


if __name__ == "__main__":
    main()
