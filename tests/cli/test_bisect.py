"""`pinhole bisect` names a wrong rule that was planted among right ones."""

import shlex
import struct

from support import Case, compute_shader, main, tool

OP_IMUL = 132

# The wrong rule fires twice, but the test minds only the second time.
SHADER = compute_shader("""
    u[0] = twice(u[1] + 0u) * 11u;
    u[2] = ~~u[3] * 7u;
    u[4] = (u[5] ^ u[5]) | twice(u[6]);
""", "uint twice(uint x) { return x * 2u; }")
RULES = """
    harmless: not(not(not(x))) => not(x) for wrap
    planted: mul(x, #c) => add(x, #c) for wrap if !pow2(c)
"""
PLANTED = ("in.spv", "--rules", "mine.rules", "--trust-rules")


class Bisect(Case):
    def setUp(self) -> None:
        super().setUp()
        self.shader(SHADER)
        self.write("mine.rules", RULES)
        self.dis = shlex.quote(tool("spirv-dis"))
        self.test = self.dis + " {} | grep -q 'OpIMul .*_7$'"

    def test_it_names_the_planted_rule_and_the_flag(self) -> None:
        text = self.printed("bisect", "--test", self.test, *PLANTED)
        self.assertIn("rule planted: mul(x, #c) => add(x, #c)", text)
        self.assertIn("turn it off with -fno-planted; the test then passes", text)

    def test_it_finds_the_very_firing(self) -> None:
        found = self.json("bisect", "--test", self.test, *PLANTED)
        self.assertEqual((found["name"], found["kind"], found["flag"], found["passes_with_flag"]),
                         ("planted", "rule", "-fno-planted", True))
        self.assertEqual(struct.unpack_from("<H", self.read("in.spv"), found["offset"])[0], OP_IMUL)
        rewrites = self.report(*PLANTED, "-fopt-info")["rewrites"]
        self.assertEqual(found["rewrites"], len(rewrites))
        firings = [item["number"] for item in rewrites if item["name"] == "planted"]
        self.assertEqual(firings[1:], [found["number"]])

    def test_options_for_the_target_do_not_move_the_position(self) -> None:
        arguments = ("bisect", "--test", self.dis + " {} | grep -q OpIAdd", "in.spv")
        self.assertEqual(self.json(*arguments, "--strip-debug"), self.json(*arguments))

    def test_it_names_a_pass(self) -> None:
        self.write("has-call", f'{self.dis} "$1" | grep -q OpFunctionCall')
        found = self.json("bisect", "--test", "sh has-call", "in.spv")
        self.assertEqual((found["name"], found["kind"]), ("inline", "pass"))

    def test_it_says_when_the_flag_is_not_enough(self) -> None:
        self.write("mine.rules", RULES + "second: mul(x, #c) => sub(x, #c) for wrap if !pow2(c)")
        self.assertIn("still fails", self.printed("bisect", "--test", self.test, *PLANTED))

    def test_with_an_output_the_test_finds_the_file_itself(self) -> None:
        found = self.json("bisect", "--test", self.test.format("to.spv"), *PLANTED, "-o", "to.spv")
        self.assertEqual(self.read("to.spv"), self.optimized(*PLANTED, f"--fuel={found['number']}"))

    def test_the_input_is_never_overwritten(self) -> None:
        self.pinhole("bisect", "--test", "false", "in.spv", "-o", "./in.spv", status=2)

    def test_any_temporary_folder_will_do_and_is_left_clean(self) -> None:
        name = "it's $(touch oops) here"
        (self.folder / name).mkdir()
        for test, status in ((self.test, 0), ("false", 1)):
            self.pinhole("bisect", "--test", test, *PLANTED, status=status,
                         TMPDIR=str(self.folder / name))
            self.assertEqual(self.files(name), [])
        self.assertNotIn("oops", self.files())

    def test_it_does_not_blame_a_rewrite_without_cause(self) -> None:
        cases = {
            "true": "the test passes with all",
            "false": "the test fails on the input itself",
            "./absent": "the shell cannot run the test",
        }
        for test, message in cases.items():
            finished = self.pinhole("bisect", "--test", test, "in.spv", status=1)
            self.assertIn(message, finished.stderr.decode())
            self.assertEqual(finished.stdout, b"")

    def test_only_verbose_shows_what_the_test_prints(self) -> None:
        arguments = ("bisect", "--test", "echo hello; " + self.test, *PLANTED)
        self.assertEqual(self.messages(*arguments), "")
        finished = self.pinhole(*arguments, "-v")
        self.assertIn(b"hello\npinhole: with 0 rewrites the test passes\n", finished.stderr)
        self.assertNotIn(b"hello", finished.stdout)


if __name__ == "__main__":
    main()
