"""Each row of docs/limits.md, at its value and just past it, under caps on memory, stack and
processor time. The caps are far above what is needed, and are there to end a runaway."""

import os
import resource
import shutil
import subprocess

import limits_common
import limits_p4
import limits_riscv
import limits_spirv
import limits_stack
import limits_teal
from limits import MOST_MEMORY, Limit, NoLimit, Run, documented_rows
from programs import SampleCase
from support import PINHOLE, main

MODULES = (limits_common, limits_spirv, limits_stack, limits_teal, limits_riscv, limits_p4)
ROWS = {(kind, name): row for module in MODULES
        for kind, rows in module.ROWS.items() for name, row in rows.items()}
MOST_SECONDS = 20
# A quarter of what Linux gives.
MOST_STACK = 2 << 20


class Limits(SampleCase):
    def run_capped(self, run: Run, memory: int = MOST_MEMORY) -> tuple[int, str]:
        def cap() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
            resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
            resource.setrlimit(resource.RLIMIT_STACK, (MOST_STACK, MOST_STACK))

        shutil.rmtree(self.folder / "run", ignore_errors=True)
        self.write("run/shader.spv", self.read("shader.spv"))
        for name, contents in run.files.items():
            self.write(f"run/{name}", b"" if isinstance(contents, int) else contents)
            if isinstance(contents, int):
                os.truncate(self.folder / "run" / name, contents)
        finished = subprocess.run([PINHOLE, *run.command.split()], cwd=self.folder / "run",
                                  stdin=subprocess.DEVNULL, capture_output=True, preexec_fn=cap)
        return finished.returncode, (finished.stderr + finished.stdout).decode(errors="replace")

    def results(self, limit: Limit, size: int) -> list[tuple[int, str]]:
        runs = limit.make(size)
        return [self.run_capped(run, limit.memory)
                for run in (runs if isinstance(runs, list) else [runs])]

    def check_limit(self, limit: Limit, value: int) -> None:
        for status, printed in self.results(limit, limit.within or value):
            self.assertEqual(status, limit.status_within, printed[:1000])
            self.assertNotRegex(printed, limit.sign)
        for size in filter(None, (limit.beyond or value + 1, limit.far)):
            for status, printed in self.results(limit, size):
                self.assertEqual(status, limit.status, (size, printed[:1000]))
                self.assertRegex(printed[:100000], limit.sign)

    def check_no_limit(self, row: NoLimit) -> None:
        for make in row.makers:
            with self.subTest(make.__name__):
                status, printed = self.run_capped(make(row.size))
                self.assertEqual(status, 0, printed[:1000])

    def test_each_row_has_a_test(self) -> None:
        self.assertEqual(list(documented_rows()), list(ROWS))

    def test_each_row(self) -> None:
        only = os.environ.get("PINHOLE_LIMIT", "")
        for key, value in documented_rows().items():
            if only not in ": ".join(key):
                continue
            with self.subTest(": ".join(key)):
                row = ROWS[key]
                if isinstance(row, NoLimit):
                    self.assertIsNone(value)
                    self.check_no_limit(row)
                else:
                    self.check_limit(row, value or 0)

    def test_running_out_of_memory_is_an_error(self) -> None:
        status, printed = self.run_capped(Run("check in.teal", {"in.teal": 200 << 20}), 100 << 20)
        self.assertEqual((status, printed), (1, "in.teal: error: out of memory\n"))

    def test_a_run_has_less_memory_than_its_limit(self) -> None:
        """GMP aborts if it is refused."""
        for bits in (100, 3000, 1_000_000):
            status, printed = self.run_capped(limits_stack.endless_big_numbers(bits), 250 << 20)
            self.assertEqual(status, 1, printed)
            self.assertIn("out of memory (--max-memory", printed)


if __name__ == "__main__":
    main()
