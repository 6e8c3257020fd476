"""The optimizer's limits, and its promises when it is stopped part of the way."""

import re

from harness import Case, program
from support import ROOT, main

MISSED = "-fopt-info-missed"


class Limits(Case):
    def test_instructions(self) -> None:
        def negations(count: int) -> str:
            return program("txn Fee\n" + "!\n" * (count - 1))

        self.assertEqual(self.optimized(negations(100_000)).count("!"), 1)
        finished = self.on("opt", negations(100_001), MISSED)
        self.assertEqual(finished.stdout.count(b"!"), 100_000)
        self.assertIn(b"too many instructions", finished.stderr)

    def test_deep_stacks_in_many_blocks(self) -> None:
        def reasons(branches: int) -> bytes:
            tests = "".join(f"txna ApplicationArgs {n % 256}; len; bz l{n}; !; l{n}:\n"
                            for n in range(branches))
            return self.on("opt", program("txn Fee; dupn 255; dupn 244\n" + tests + "+\n" * 499),
                           MISSED).stderr

        self.assertNotIn(b"deep stack", reasons(20))
        self.assertIn(b"deep stack", reasons(600))

    def test_frame(self) -> None:
        def with_values(count: int) -> str:
            return self.optimized(program(
                f"callsub f; return\nf: proto 0 1; txn Fee; dupn {count - 2}; frame_dig 0; retsub"))

        self.assertNotIn("proto", with_values(255))
        self.assertIn("proto", with_values(256))


class Fuel(Case):
    def test_each_prefix_of_the_rewrites_keeps_the_promises(self) -> None:
        source = (ROOT / "examples" / "tip_jar.teal").read_text()
        report = self.on("opt", source, "--keep-slots=none", "-v").stderr.decode()
        outputs = {self.optimized(source, "--keep-slots=none", f"--fuel={fuel}")
                   for fuel in range(int(re.findall(r"(\d+) rewrites", report)[0]) + 1)}
        self.assertGreater(len(outputs), 5)
        self.assertIn(self.optimized(source, "--keep-slots=none"), outputs)
        for output in sorted(outputs):
            self.assertLessEqual(len(self.bytecode(output)), len(self.bytecode(source)))
            self.compare(source, output, "--check-cost", "--scenarios=100")


if __name__ == "__main__":
    main()
