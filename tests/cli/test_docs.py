"""Runs the `console` blocks of the README and the docs, and compares what they print with what is
shown. Each page has a folder of its own, which starts with copies of examples/ and share/.

A line `...` stands for any lines. A number stands for any number, since sizes vary with compilers.
A command that ends in `# exits with N` must do so."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support import HANG_SECONDS, PINHOLE, ROOT, Case, main, tool

COMMAND = re.compile(r"^\$ (.*<<'END'\n(?s:.*?)\nEND|(?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def steps(page: Path) -> list[tuple[str, str]]:
    return [step for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S)
            for step in COMMAND.findall(block)]


def pattern_of(shown: str) -> str:
    return "".join(r"(?:.*\n)*" if line == "...\n" else re.sub(r"\d+", r"\\d+", re.escape(line))
                   for line in shown.splitlines(keepends=True))


def anchors(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


class Docs(Case):
    def follow(self, page: Path) -> None:
        folder = self.folder / page.stem
        for name in ("examples", "share"):
            shutil.copytree(ROOT / name, folder / name)
        (folder / "build").mkdir()
        for name in ("pinhole", "pinhole-spirv-opt"):
            (folder / "build" / name).symlink_to(
                PINHOLE.with_name(PINHOLE.name.replace("pinhole", name)))
        environment = os.environ | {"PATH": f"{folder}/build:{os.environ['PATH']}",
                                    "XDG_CACHE_HOME": str(self.folder / "cache")}
        for command, shown in steps(page):
            finished = subprocess.run(command, shell=True, cwd=folder, env=environment,
                                      stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                      stderr=subprocess.STDOUT, text=True, timeout=HANG_SECONDS)
            what = f"{command}\n{finished.stdout}"
            status = re.search(r"# exits with (\d+)$", command)
            self.assertEqual(finished.returncode, int(status[1]) if status else 0, what)
            self.assertTrue(re.fullmatch(pattern_of(shown), finished.stdout), what)

    def test_commands_do_what_is_shown(self) -> None:
        for name in ("glslangValidator", "spirv-val", "spirv-dis", "z3", "cvc5"):
            tool(name)
        for page in filter(steps, PAGES):
            with self.subTest(page=page.name):
                self.follow(page)
        before, after = self.read("tutorial/before.spv"), self.read("tutorial/after.spv")
        self.assertLess(len(after), len(before))
        self.assertIn("OpISub", self.disassembled(before))
        self.assertNotIn("OpISub", self.disassembled(after))

    def test_the_reference_is_current(self) -> None:
        fresh = subprocess.run([sys.executable, ROOT / "scripts/write_reference.py", PINHOLE],
                               check=True, stdout=subprocess.PIPE, text=True).stdout
        self.assertTrue(fresh == (ROOT / "docs/reference.md").read_text(),
                        "run scripts/write_reference.py >docs/reference.md")

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))


if __name__ == "__main__":
    main()
