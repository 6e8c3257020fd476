"""A batch of every language gives on many threads what it gives on one. scripts/check-threads runs
this under ThreadSanitizer."""

import os
from pathlib import Path

from programs import PROGRAMS, SampleCase
from support import main

COPIES = int(os.environ.get("PINHOLE_BATCH_COPIES", "3"))
FLAG_SETS = [
    ["-O", "--trust-rules", "--rules", "mine.rules", "--depfile", "all.d"],
    ["-Os", "-v", "-fopt-info", "-fopt-info-missed"],
    ["-O", "--json", "--fuel=3", "-v"],
]


class Batches(SampleCase):
    def results(self, threads: int, flags: list[str], inputs: list[str], status: int) -> object:
        finished = self.pinhole("opt", f"-j{threads}", *flags, *inputs, "--out-dir", "out",
                                status=status)
        outputs = {name: self.read(f"out/{name}") for name in self.files("out")}
        for name in outputs:
            (self.folder / "out" / name).unlink()
        self.assertGreaterEqual(len(outputs), COPIES * len(PROGRAMS))
        return outputs, finished.stdout, finished.stderr

    def test_threads_change_nothing(self) -> None:
        good = [self.write(f"{copy}{name}", self.read(name))
                for copy in range(COPIES) for name in PROGRAMS]
        bad = [self.write(f"bad{Path(name).suffix}", b"\0") for name in PROGRAMS]
        for turn, flags in enumerate(FLAG_SETS):
            inputs, status = (sorted(good + bad), 1) if turn else (good, 0)
            self.assertEqual(self.results(8, flags, inputs, status),
                             self.results(1, flags, inputs, status))


if __name__ == "__main__":
    main()
