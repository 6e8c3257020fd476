"""Each pass and rule has its effect on `--emit=il`, and its flag takes that away."""

import assemble
import harness
import reference
import support

# A flag, a program, and a part of its listing.
WHITESPACE = [
    ("constant-folding", "push 6; push 7; mul; push 5; sub; call f; label f; ret", "cons 37;"),
    ("constant-folding", f"push {2**64}; push 3; mul; call f; label f; ret", f"cons {3 * 2**64};"),
    ("constant-propagation", "push 1; push 7; store; push 1; load; outi; end", 'outputI "7"'),
    ("simplify", "label f; push 1; add; push 2; add; call f", "addI 3;"),
    ("add-add", "label f; push 1; add; push 2; add; call f", "addI 3;"),
    ("sub-self", "push 1; load; dup; sub; outi; end", 'outputI "0"'),
    ("swap-swap", "label f; swap; swap; call f", "need 2;"),
    ("word-add-word", "label f; push 0x1000000; mod; push 1; add; push 0x1000000; mod; call f",
     "mark L0; addModI 1 mod 16777216;"),
    ("schedule", "label f; push 1; load; push 2; mul; drop; call f", "mark L0; call"),
    ("depth-checks", "label f; swap; swap; sub; call f", "mark L0; sub;"),
    ("masked-arithmetic",
     "label f; push 0xffffff; add; push 0x1000000; add; push 0x1000000; mod; call f",
     "mark L0; subModI 1 mod 16777216;"),
    ("masked-arithmetic", "label f; push 1; add; push 10; add; push 10; mod; call f",
     "mark L0; addModI 1 mod 10;"),
    ("constant-output", "push 233; outc; end", r'outputI "\\xc3\\xa9"'),
    ("constant-output", "push -42; outi; end", 'outputI "-42"'),
    ("merge-output", "push 33; push 105; push 72; outc; outc; outc; end", 'outputI "Hi!"; end'),
    ("constant-branches", "push 1; jz a; call b; label a; end; label b; ret", "^call"),
    ("thread-jumps", "jz a; outi; end; label b; outc; label a; jmp c; label d; ret; label c; "
     "outi; jz b; jmp d", "bEZ L2; outputDec; end; mark L1; outputChar; mark L2"),
    ("thread-jumps", "jn a; push 0; jmp b; label a; push 1; label b; jz c; outi; label c; end",
     "^bGEZ L2; outputDec;"),
    ("jump-to-next", "outi; jmp a; label a; outc; end", "^outputDec; outputChar"),
    ("invert-branches", "jz a; jmp b; label a; outi; label b; outc; end", "^bNZ L1; outputDec"),
    ("dead-code", "label a; outi; jmp a; outc; ret", "jump L0$"),
    ("unused-labels", "outi; label a; outc; end", "^outputDec; outputChar"),
    ("multiply-loops", "label a; dup; jz b; push 1; sub; swap; copy 2; add; swap; jmp a; "
     "label b; end", "; mul"),
    ("immediate-operands", "push 3; sub; ret", "^subI 3;"),
    ("immediate-operands", "push 3; swap; sub; ret", "^subSI 3;"),
    ("immediate-operands", "push 5; push 7; store; ret", "^storeID 7 5;"),
    ("immediate-operands", "push 5; push 6; load; load; store; ret", "loadM 6; storeSD 5;"),
    ("direct-operands", "copy 30; sub; ret", "^subC 30;"),
    ("direct-operands", "dup; push 1; sub; ret", "^subIC 1 0;"),
    ("direct-cells", "push 5; load; ret", "^loadD 5;"),
    ("direct-cells", "push 5; push 6; load; store; ret", "^storeMD 6 5;"),
    ("fuse-comparisons", "label a; push 7; sub; jz b; jmp a; label b; ret", "bNEI L0 7;"),
    ("fuse-comparisons", "label a; sub; jn a; ret", "bLT L0;"),
    ("merge-slides", "slide 2; slide 3; ret", "^slideI 5;"),
    ("merge-constants", "push 2; push 1; push 0; ret", r"^constM \[0, 1, 2\];"),
]

MULTIPLICATIONS = (
    "I I 0 1 H; top: 0 H @more T; S O 1 0 T; more: 1 S 1 H 0 -3 H S S 1 H 1 @top T",
    f"0 I; top: 1 H {-10**20} S 1 H 1 S 0 H @top T; S O",
    # The counter under the sum, counted up, and tested at the end.
    "I 0 I S 0; top: 0 -3 H S S 1 H -1 S 1 H; -1 H @top T; O",
)

ETA = [
    ("constant-halibut", "I I I 2 H -2 H", "moveI 2; copyI 2;"),
    ("single-division", "I I E 0 1 H T O", "; div;"),
    ("single-division", "I I E 1 H 0 1 H T O", "; mod;"),
    ("subtract-negated", "I I 0 1 H S S O", "; add;"),
    ("constant-transfer", "a: I @a T", "bNZ 1;"),
    ("constant-branches", "a: I O 1 @a T", "outputChar; jump 1;"),
    ("constant-branches", "I 1 1 H T", "input; jumpLine;"),
    ("find-addresses", "A 1 @f T; 3 O; A 1 @f T; 1 0 T; f: I O; 1 1 H T",
     "^callS 5 2; mark 2; [^m]*; callS 5 4; mark 4; end; mark 5; [^m]*jumpLine; end$"),
    ("static-jumps", "A 1 @f T; I O 1 0 T; f: I @f T; 1 1 H T", "discard; jump 2;"),
    ("reversed-jumps", "I I 1 H T", "input; input; tJump;"),
    ("soft-calls", "I A 1 @f T; O; O; f: O 1 1 H T I T", "callS 4 2;"),
    *(("multiply-loops", text, "; mul") for text in MULTIPLICATIONS),
]

# What must be off for a flag to make a difference to its case.
RIVALS = {
    "swap-swap": ["schedule"],
    "depth-checks": ["schedule"],
    "subtract-negated": ["int-arithmetic"],
    "constant-transfer": ["static-jumps"],
}


class Passes(harness.Case):
    def check(self, flag: str, path: str, pattern: str) -> None:
        others = [f"-fno-{name}" for name in RIVALS.get(flag, ())]
        with self.subTest(flag=flag, pattern=pattern):
            self.assertRegex(self.listing(path, *others), pattern)
            self.assertNotRegex(self.listing(path, *others, f"-fno-{flag}"), pattern)

    def test_whitespace(self) -> None:
        for flag, text, pattern in WHITESPACE:
            self.check(flag, self.whitespace(text), pattern)

    def test_eta(self) -> None:
        for flag, text, pattern in ETA:
            self.check(flag, self.eta(text), pattern)

    def test_every_pass_has_a_case(self) -> None:
        table = (support.ROOT / "src/targets/stack/optimize/passes.def").read_text()
        names = {line.split('"')[1] for line in table.splitlines()
                 if line.startswith("PASS(") and "(run)" not in line}
        self.assertEqual(names - {flag for flag, _, _ in WHITESPACE + ETA}, set())

    def test_failures_are_not_folded_away(self) -> None:
        for text, listed in [
            ("push 1; push 0; div; drop; end", "divII 0 1; discard; end"),
            ("push -1; outc; end", "outputCharI -1; end"),
            ("dup; drop; end", "need 1; end"),
            ("push 0; mul; outi; end", 'discard; outputI "0"; end'),
            # These fail in two places, and one instruction has one position.
            ("copy 1; div; end", "need 2; divC 1; end"),
            ("swap; drop; end", "moveI 1; discard; end"),
        ]:
            self.assertEqual(self.listing(self.whitespace(text)), listed)

    def test_truncation_keeps_a_multiple_of_the_modulus(self) -> None:
        path = self.whitespace("push 8; add; push 8; mod; ret")
        self.assertEqual(self.listing(path), "modI 8; return")
        self.assertEqual(self.listing(path, "--division=truncate"), "addModI 8 mod 8; return")

    def test_loops_that_are_not_products_stay(self) -> None:
        for body in ("swap; dup; add; swap", "swap; copy 1; add; swap", "push 7; outi"):
            path = self.whitespace(f"label a; dup; jz b; push 1; sub; {body}; jmp a; label b; end")
            self.assertNotIn("mul", self.listing(path))

    def test_a_product_too_large_to_count_up_to(self) -> None:
        path = self.whitespace(
            f"push 3; push 0; push {10**30}; label a; dup; jz b; push 1; sub; swap; copy 2; add; "
            "swap; jmp a; label b; drop; outi; end")
        self.assertEqual(self.run_program(path).output, str(3 * 10**30).encode())

    def test_limit_on_folded_constants(self) -> None:
        self.assertEqual(self.listing(self.whitespace(f"push {2**512 - 1}; push 1; add; ret")),
                         f"cons {2**512}; return")
        self.assertEqual(self.listing(self.whitespace(f"push {2**512}; push 1; add; ret")),
                         f"addII 1 {2**512}; return")

    def test_limit_on_the_depth_of_addresses(self) -> None:
        for depth, is_missed in ((31, False), (32, True)):
            path = self.eta(f"@a {'I ' * depth} {-depth} H 1 1 H T; a: O")
            self.assertEqual("missed: find-addresses" in
                             self.messages("opt", path, "-o", "out.eta", "-fopt-info-missed"),
                             is_missed)

    def test_a_computed_address_keeps_every_line(self) -> None:
        path = self.eta("1 I 48 S T; 65 O; 66 O; 67 O")
        self.assertIn(":1:10: missed: find-addresses",
                      self.messages("opt", path, "-o", "out.eta", "-fopt-info-missed"))
        for line, output in enumerate((b"ABC", b"BC", b"C", b""), 2):
            self.assertEqual(self.run_program(path, stdin=b"%d" % line).output, output)
            written = reference.run("eta", self.read("out.eta"), b"%d" % line)
            self.assertEqual(written.output, output)
        self.assertEqual(reference.run("eta", self.read("out.eta"), b"6").fault,
                         "there is no such line")

    def test_an_index_that_is_also_a_condition_keeps_its_value(self) -> None:
        written = self.optimized(self.eta("1 2 3 4 10 0 H @next T; next: H"))
        self.assertEqual(reference.run("eta", written).fault, "stack underflow")

    def test_written_programs(self) -> None:
        for path, expected in [
            (self.whitespace("label x; push 2; push 3; add; jmp a; ret; label a; outi; end"),
             assemble.whitespace("push 5; outi; end")),
            (self.write("p.stn", assemble.visible(assemble.whitespace("dup; swap; end")) + b"\n"),
             b"SNSNNN"),
            (self.write("q.ws", assemble.whitespace("push 108; push 108; ret")),
             assemble.whitespace("push 108; dup; ret")),
            # The lines are renumbered, and the return addresses with them.
            (self.eta("x; x; A 1 @f T; x; A 1 @f T; 1 0 T; x; f: I O 1 1 H T"),
             b"AANieT\nAANieT\nANeT\nIOANteHT"),
        ]:
            self.assertEqual(self.optimized(path), expected)
            self.assertEqual(self.optimized(path, "-O0"), self.read(path))


if __name__ == "__main__":
    support.main()
