"""What comes back unchanged, what is refused, and the limits that docs/riscv.md states."""

import re

from harness import Case, run
from support import ROOT, main, tool

EXAMPLE = (ROOT / "examples/transpose.s").read_text()
START = '.attribute arch, "rv64gc_zba_zbb"\n.type f, @function\nf:\n'
BODY = "sh2add.uw a5,a3,a4\nlw a5,0(a5)\naddiw a3,a3,1\nadd a0,a0,a5\n"


def loop(name: str = ".L0", filler: str = "") -> str:
    return f"{name}:\n{BODY}{filler}bne a3,a2,{name}\n"


class Reading(Case):
    def optimized(self, text: str, *flags: str) -> str:
        self.pinhole("opt", *flags, self.file("in.s", text), "-o", "out.s")
        return (self.folder / "out.s").read_bytes().decode()

    def refusal(self, text: str | bytes) -> str:
        message = self.pinhole("opt", self.file("in.s", text), "-o", "no.s", status=1).stderr
        self.assertFalse((self.folder / "no.s").exists())
        return message

    def test_all_but_the_edit_comes_back(self) -> None:
        before = ('\ufeff# caf\u00e9 "\r\n .section .rodata /* ; */\r\n.string "a;b#c\\"d:"\r\n'
                  ".byte '#', '\"' # \0\r\n.text\r\n"
                  ".type \"f g\",@function\r\n\"f g\" : lw a0 , (a1) ;")
        after = "; ret # no end of line"
        self.assertEqual(self.optimized(f"{before}sext.w a0,a0{after}"), before + after)

    def test_nothing_is_switched_on(self) -> None:
        self.assertEqual(self.optimized(EXAMPLE, "-O0"), EXAMPLE)
        self.assertEqual(self.optimized(EXAMPLE, "--fuel=0"), EXAMPLE)
        self.assertEqual(self.optimized(""), "")

    def test_new_lines_end_like_the_old(self) -> None:
        self.assertEqual(self.optimized(EXAMPLE.replace("\n", "\r\n")),
                         self.optimized(EXAMPLE).replace("\n", "\r\n"))

    def test_a_second_run_copies_nothing_and_reuses_no_label(self) -> None:
        once = self.optimized(EXAMPLE)
        self.assertIn("_fallback:", once)
        self.assertEqual(self.optimized(once), once)
        more = self.optimized(once + START + loop() + "ret\n")
        labels = re.findall(r"(?m)^(\.Lpinhole\d+)", more)
        self.assertEqual(more.count("_fallback:"), 2)
        self.assertEqual(len(labels), len(set(labels)))

    def test_extensions_are_those_that_all_allow(self) -> None:
        code = ".type f,@function\nf: slli a0,a0,2; add a0,a0,a1; ret\n"
        cases: list[tuple[str, list[str], bool]] = [
                ("", [], False), ("", ["-march=rv64gc_zba"], True), ("", ["-march=rv64gcb"], True),
                ('.attribute 5, "rv64i2p1_m2p0_zba1p0"\n', [], True),
                ('.attribute 5, "rv64i2p1_m2p0_zba1p0"\n', ["-march=rv64gc"], False),
                ('.attribute arch, "rv64gc_zbb_zbc"\n', ["-march=rv64gc_zba"], False),
                (".option arch, +zba\n", [], True),
                (".option push\n.option arch, +zba\n.option pop\n", [], False)]
        for directives, flags, has_zba in cases:
            with self.subTest(directives, flags=flags):
                self.assertEqual("sh2add" in self.optimized(directives + code, *flags), has_zba)

    def test_statistics(self) -> None:
        counted = self.pinhole("stats", ROOT / "examples/transpose.s").stdout
        self.assertRegex(counted, r"(?m)^ +2 .* add\(shl\)$")
        self.assertRegex(counted, r"(?m)^ +1 .* sd\(ld\)$")

    def test_other_processors(self) -> None:
        for text in ("f:\n\tmovl %edi, %eax\n\tret\n", "f:\n\tadd x0, x0, x1\n\tldr w0, [x0]\n",
                     "\t.arch armv8-a\n", "f:\n\taddiu $sp,$sp,-8\n", "Dear reader,\n"):
            self.assertRegex(self.refusal(text), r"in.s:\d:\d: error: this is not RISC-V assembly")
        self.assertIn("rv64i or rv64g", self.refusal('.attribute arch, "rv32imac"\n'))
        self.pinhole("opt", "-march=rv32gc", "in.s", "-o", "out.s", status=2)

    def test_damage(self) -> None:
        self.assertIn("in.s:2:4: error: this is not a text file", self.refusal("\nnop\0\n"))
        self.assertIn("UTF-16", self.refusal(EXAMPLE.encode("utf-16")))
        self.assertIn("in.s:1:9: error: this string has no end", self.refusal('.string "a\n'))
        self.assertIn("in.s:2:1: error: this comment has no end", self.refusal("\n/* a\n"))
        self.assertIn("in.s:2:1: error: this label is already defined", self.refusal("a:\na:\n"))

    def test_a_file_with_macros_is_left_alone(self) -> None:
        for start in (".macro mv a, b\n.endm\n", ".MACRO mv a, b\n.ENDM\n", ".rep 1\n.endr\n",
                      ".option push\n" * 33, ".pushsection .text\n" * 33):
            self.assertEqual(self.optimized(start + EXAMPLE), start + EXAMPLE)
        self.assertIn("_fallback", self.optimized(".option push\n" * 32 + EXAMPLE))

    def test_nothing_after_the_end_is_read(self) -> None:
        rest = '.end\na:\na:\n"' + EXAMPLE
        self.assertEqual(self.optimized(EXAMPLE + rest), self.optimized(EXAMPLE) + rest)

    def test_a_table_that_leads_beside_a_label(self) -> None:
        code = START + "jr a0\n.L1: li a0,1\n.L2: li a0,2\nret\n.section .rodata\n.L3: .word "
        for entry, changes in ((".L1", True), (".L1-.L3", True), (".L1+4", False),
                               ("4 + .L1", False), (".L1 - 4 - .L3", False)):
            with self.subTest(entry):
                self.assertEqual(self.optimized(code + entry) != code + entry, changes)

    def test_longest_nest(self) -> None:
        def with_length(length: int) -> str:
            return self.optimized(START + loop(filler=BODY * 31 + "nop\n" * (length - 130)) + "ret")
        self.assertIn("_fallback", with_length(1000))
        self.assertNotIn("_fallback", with_length(1001))

    def test_longest_function(self) -> None:
        def with_length(length: int) -> str:
            return self.optimized(START + "nop\n" * (length - 7) + loop() + "ret")
        self.assertIn("_fallback", with_length(60000))
        self.assertNotIn("_fallback", with_length(60001))

    def test_branches_stay_in_reach_of_an_old_clang(self) -> None:
        assembler = [tool("llvm-mc-14"), "-triple=riscv64", "-filetype=obj", "-o", "out.o", "out.s"]
        start = '.attribute 5, "rv64i2p0_m2p0_zba1p0"\n.type f, @function\nf:\n'
        far, over = "bnez a1,.L1\nj .L2\n.L1:\n", f"beqz a1,.L2\n{loop()}"
        for opening, length, changes in ((far, 1020, True), (far, 1030, False),
                                         (over, 990, True), (over, 1015, False)):
            with self.subTest(opening, length=length):
                text = start + opening + "nop\n" * length + ".L2: ret\n"
                self.assertNotEqual(self.optimized(text.replace("i2p0", "i2p1")),
                                    text.replace("i2p0", "i2p1"))
                self.assertEqual(self.optimized(text) != text, changes)
                run(assembler, folder=self.folder)

    def first_guarded_line(self, text: str) -> int:
        messages = self.pinhole("opt", "-fopt-info", self.file("in.s", text), "-o", "out.s").stderr
        return min(map(int, re.findall(r"in.s:(\d+):.*guard-", messages)))

    def test_deepest_nest(self) -> None:
        def nest(depth: int) -> str:
            opening = "".join(f".L{n}: nop\n" for n in range(1, depth))
            closing = "".join(f"lw a5,0(a1); bnez a5,.L{n}\n" for n in reversed(range(1, depth)))
            return f"{START}{opening}li a3,0\n{loop(filler=BODY * 15)}{closing}ret"
        self.assertEqual(self.first_guarded_line(nest(6)), 4)
        self.assertEqual(self.first_guarded_line(nest(7)), 5)

    def test_most_loops_in_a_nest(self) -> None:
        def nest(loops: int) -> str:
            idle = "".join(f".L{n}: lw a5,0(a1); bnez a5,.L{n}\n" for n in range(2, loops))
            return f"{START}.L1: li a3,0\n{loop(filler=BODY * 15)}{idle}bnez a0,.L1\nret"
        self.assertEqual(self.first_guarded_line(nest(32)), 4)
        self.assertEqual(self.first_guarded_line(nest(33)), 5)

    def test_the_inside_of_a_deep_nest_is_still_rewritten(self) -> None:
        opening = "".join(f".L{n}: lw a3,0(a1)\n" for n in range(1, 5000))
        closing = "".join(f"lw a5,0(a1); bnez a5,.L{n}\n" for n in reversed(range(1, 5000)))
        optimized = self.optimized(f"{START}{opening}{loop(filler=BODY * 7)}{closing}ret")
        self.assertEqual(optimized.count("_fallback:"), 1)


if __name__ == "__main__":
    main()
