"""The optimizer's limits, and its promises when it is stopped part of the way."""

import bisect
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

    def test_joined_comments(self) -> None:
        def longest_line(checks: int) -> int:
            optimized = self.optimized(program("".join(
                f"txna ApplicationArgs {n % 256}; len; pushint {n}; ==; bz l{n}\n"
                f"err // {n:070}\nl{n}:\n" for n in range(checks)) + "int 1"), "-Os",
                "-fno-fuse-asserts")
            return max(map(len, optimized.splitlines()))

        self.assertGreater(longest_line(40), 40 * 70)
        self.assertIn(longest_line(1000), range(2048, 4200))


class Refusals(Case):
    def test_many_do_not_use_up_the_work_that_is_allowed(self) -> None:
        """The last pair of tails can be afforded, and is considered after all the others."""
        dear = "".join(f"txn Fee; pushint {n + 3}; %; bnz l{n}; txn Note; log; txn Amount; return\n"
                       f"l{n}:\n" for n in range(2500))
        cheap = ("pushints 1 2; +; pop; txn Amount; bz x; txn Note; log; gtxn 1 Fee; return\n"
                 "x: txn Lease; log; gtxn 1 Fee; return")
        output = self.optimized(program(dear + cheap))
        self.assertEqual(output.count("gtxn 1 Fee"), 1)
        self.assertEqual(output.count("txn Amount"), 2501)

    def test_a_program_that_is_left_alone_reports_no_rewrites(self) -> None:
        source = program("pushint 1; pushint 2; +; return; pushint TMPL_NONCE")
        report = self.on("opt", source, "--mode=signature", "-v", MISSED).stderr
        self.assertIn(b"left alone: a template would be lost", report)
        self.assertIn(b" 0 rewrites", report)


class Salt(Case):
    def test_a_run_that_goes_off_the_end_pays_for_it(self) -> None:
        for result in range(1, 13):
            source = program(f"txn Fee; bnz x; {'txn Fee; ' * 5}err\nx: pushint {result}", 13)
            self.compare(source, self.optimized(source), "--check-cost", "--scenarios=20")


class TopUp(Case):
    """An inner call adds to the budget, so a saving after it cannot pay for a cost before it."""

    CALL = ("itxn_begin; pushint 6; itxn_field TypeEnum; txna Applications 1;"
            "itxn_field ApplicationID; itxn_submit\n")
    SAVINGS = ("pushint 1000000; itob; log; pushint 1000000; txn Fee; +; pushint 1000000; -;"
               "pushint 1000000; <; pushint 0; !=; pushint 0; !=; return\n")
    LOOP = "pushint 0; l: pushint 1; +; dup; pushint 3; <; bnz l; ~; itob; log\n"

    # The scheduler would push the 5 first, and value numbering would keep a copy of the root.
    SWAP = f"txn Note; btoi; dup; itob; log\n{CALL}pushint 5; swap; -; !; return"
    REPEAT = f"txn Fee; sqrt; itob; log\n{CALL}txn Fee; sqrt; return"

    def least_budget(self, source: str) -> int:
        scenario = {"group": [{"Applications": [777], "Note": "0x05"}],
                    "applications": {"777": {}}, "accounts": {"app": {"AcctBalance": 10_000_000}}}
        return bisect.bisect(range(64), False, lo=1, key=lambda budget: bool(
            self.evaluate(source, scenario | {"budget": budget})["approved"]))

    def test_the_least_budget_that_approves_does_not_rise(self) -> None:
        for code in [self.LOOP + self.CALL + self.SAVINGS, self.CALL + self.SAVINGS,
                     self.SWAP, self.REPEAT,
                     f"{self.LOOP}callsub f; callsub f\n{self.SAVINGS}f: {self.CALL}retsub"]:
            with self.subTest(code=code):
                source = program(code, version=10)
                output = self.optimized(source)
                self.assertLess(len(self.bytecode(output)), len(self.bytecode(source)))
                self.assertLessEqual(self.least_budget(output), self.least_budget(source))
                self.assertLess(self.least_budget(source), 64)

    def test_a_saving_before_the_call_pays(self) -> None:
        source = program(f"pushint 1; pop\n{self.REPEAT}", version=10)
        self.assertEqual(self.optimized(source).count("sqrt"), 1)
        self.assertEqual(self.optimized(program(self.REPEAT, version=10)).count("sqrt"), 2)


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
