"""-fopt-info, -fopt-info-missed, -v, -ftime-report and --print-after."""

import collections
import re
import struct
import subprocess

from support import EXAMPLES, Case, compute_shader, main, tool

OP_IADD, OP_UDIV, OP_FADD = 128, 134, 129
ALL_REPORTS = ("-v", "-fopt-info", "-fopt-info-missed", "-ftime-report", "--print-after=all")


def opcode_at(module: bytes, offset: int) -> int:
    return int(struct.unpack_from("<H", module, offset)[0])


class Rewrites(Case):
    def test_a_rule_is_reported_at_its_instruction(self) -> None:
        rewrites = self.report(self.shader(), "-fopt-info")["rewrites"]
        self.assertEqual([item["number"] for item in rewrites], list(range(1, len(rewrites) + 1)))
        kinds = {item["name"]: item["kind"] for item in rewrites}
        self.assertEqual((kinds["add-zero"], kinds["inline"]), ("rule", "pass"))
        (item,) = (item for item in rewrites if item["name"] == "add-zero")
        self.assertEqual(opcode_at(self.read("in.spv"), item["offset"]), OP_IADD)
        self.assertEqual(item["place"], f"word {item['offset'] // 4}")

        lines = self.messages("opt", "in.spv", "-o", "out.spv", "-fopt-info").splitlines()
        self.assertEqual(len(lines), len(rewrites))
        self.assertIn(f"in.spv: {item['place']}: rewrite {item['number']}: add-zero: add(x, 0) =>",
                      lines[item["number"] - 1])

    def test_positions_are_of_the_input_though_the_target_edits_it_first(self) -> None:
        self.shader(compute_shader("uint zero = 0u; u[0] = u[1] + zero; u[2] = 1u / zero;"))
        flags = ("in.spv", "-fopt-info", "-fopt-info-missed")
        plain = self.report(*flags)
        self.assertTrue(plain["missed"])
        self.assertEqual(self.report(*flags, "--strip-debug"), plain)

    def test_watching_changes_nothing(self) -> None:
        for name in EXAMPLES:
            module = self.example(name)
            self.assertEqual(self.optimized(module, *ALL_REPORTS), self.optimized(module), name)

    def test_any_file_name_gives_valid_json(self) -> None:
        for name, shown in (('a"\\\né.spv', 'a"\\\né.spv'), ("a\udcff.spv", "a?.spv")):
            self.assertEqual(self.report(self.shader(name=name))["input"], shown)

    def test_a_failure_is_reported_too(self) -> None:
        self.assertEqual(self.json("opt", "absent.spv", "-o", "out.spv", "-v", status=1),
                         [{"input": "absent.spv", "output": "out.spv", "ok": False}])


class Misses(Case):
    def missed(self, module: str, name: str, *flags: str) -> list[tuple[int, str]]:
        """The opcode and the reason of each report about the rule or step."""
        return [(opcode_at(self.read(module), item["offset"]), item["reason"])
                for item in self.report(module, "-fopt-info-missed", *flags)["missed"]
                if item["name"] == name]

    def assembled(self, decoration: str = "", instruction: str = "") -> str:
        text = self.disassembled(self.read(self.shader(compute_shader("u[0] = u[1] + 0u;"))))
        total = re.findall(r"(%\w+) = OpIAdd", text)[0]
        text = text.replace("OpDecorate", f"{decoration.format(total)}\nOpDecorate", 1)
        text = text.replace("OpReturn", f"OpNop\n{instruction.format(total)}\nOpReturn", 1)
        subprocess.run([tool("spirv-as"), "--target-env", "vulkan1.1", "-", "-o", "in.spv"],
                       input=text.encode(), cwd=self.folder, check=True)
        return "in.spv"

    def test_a_permission(self) -> None:
        body = "float sum = (f[1] + 3.0) + 4.0; f[0] = sum;"
        self.write("mine.rules", "merge: fadd(fadd(x, #a), #b) => fadd(x, #(a + b))\n"
                                 "for float needs reassoc")
        flags = ("--rules", "mine.rules", "--trust-rules")
        self.shader(compute_shader("precise " + body))
        self.assertEqual(self.missed("in.spv", "merge", *flags),
                         [(OP_FADD, "needs the permission reassoc")])
        self.assertRegex(self.messages("opt", "in.spv", "-o", "out.spv", "-fopt-info-missed",
                                       *flags),
                         r"in\.spv: word \d+: missed: merge: needs the permission reassoc\n")
        self.assertEqual(self.missed("in.spv", "merge", *flags, "-fno-merge"), [])
        self.assertEqual(self.missed(self.shader(compute_shader(body)), "merge", *flags), [])

    def test_only_what_feeds_an_invariant_output_is_exact(self) -> None:
        self.shader("""#version 450
            layout(location = 0) in vec2 v;
            layout(location = 0) invariant out float fixed_result;
            layout(location = 1) out float free_result;
            void main() { fixed_result = v.x + 0.0; free_result = v.y + 0.0; }""", stage="vert")
        ((opcode, reason),) = self.missed("in.spv", "fadd-zero")
        self.assertEqual(opcode, OP_FADD)
        self.assertIn("invariant output", reason)

    def test_an_undefined_constant_is_reported_once_however_often_it_is_copied(self) -> None:
        self.shader(compute_shader("u[0] = divided(1u); u[1] = divided(2u);",
                                   "uint divided(uint x) { uint zero = 0u; return x / zero; }"))
        self.assertEqual(
            self.missed("in.spv", "constant-folding"),
            [(OP_UDIV, "the result of 'udiv' is undefined or uncertain for these constants")])

    def test_an_unknown_instruction_and_what_it_may_refer_to(self) -> None:
        self.assertEqual(self.missed(self.assembled(), "simplify"), [])
        missed = dict(self.missed(self.assembled("", "!0x0002fff0 {}"), "simplify"))
        self.assertEqual(list(missed), [OP_IADD, 0xfff0])
        self.assertIn("an unknown one may refer to it", missed[OP_IADD])

    def test_a_decoration_that_seals(self) -> None:
        module = self.assembled("OpDecorate {} SaturatedConversion")
        ((opcode, reason),) = self.missed(module, "simplify")
        self.assertEqual(opcode, OP_IADD)
        self.assertIn("sealed", reason)


class Summaries(Case):
    def test_sizes_and_firings(self) -> None:
        module = self.example(EXAMPLES[0])
        report = self.report(module, "-v", "-fopt-info")
        summary, before, after = report["summary"], self.read(module), self.read("out.spv")
        self.assertEqual((summary["before"]["bytes"], summary["after"]["bytes"]),
                         (len(before), len(after)))
        self.assertEqual(summary["firings"],
                         collections.Counter(item["name"] for item in report["rewrites"]))
        self.assertEqual(summary["rewrites"], len(report["rewrites"]))
        lines = self.messages("opt", module, "-o", "out.spv", "-v").splitlines()
        self.assertRegex(lines[0], f"{len(before)} -> {len(after)} bytes, .* "
                                   f"{summary['rewrites']} rewrites")
        self.assertEqual({name: int(count) for count, name in map(str.split, lines[1:])},
                         summary["firings"])

    def test_instructions_are_counted(self) -> None:
        # Two access chains, a load, the sum, a store and the return.
        summary = self.report(self.shader(compute_shader("u[0] = u[1] + 0u;")), "-v")["summary"]
        self.assertEqual((summary["before"]["instructions"], summary["after"]["instructions"]),
                         (6, 5))

    def test_the_time_report_has_the_passes_that_ran(self) -> None:
        flags = (self.shader(), "-O0", "-finline", "-ftime-report")
        time = self.report(*flags)["time"]
        (inline,) = time["passes"]
        self.assertEqual((inline["name"], inline["changes"]), ("inline", 1))
        self.assertLessEqual(inline["nanoseconds"], time["nanoseconds"])
        self.assertRegex(self.messages("opt", *flags, "-o", "out.spv"),
                         r"\n  inline +\d+\.\d+ .*\n  outside the passes .*\n  total .*100\.0%\n$")

    def test_print_after_shows_that_moment(self) -> None:
        def printed_after(name: str) -> str:
            return self.messages("opt", self.shader(), "-o", "out.spv", f"--print-after={name}")

        inlined = printed_after("inline")
        self.assertEqual(re.findall(r"after (\S+),", inlined), ["inline"])
        self.assertRegex(inlined, r"\badd\b")
        self.assertNotRegex(inlined, r"\bcall\b")
        self.assertIn("after simplify,", printed_after("simplify"))
        self.assertNotRegex(printed_after("simplify"), r"\badd\b")
        self.assertEqual(printed_after("constant-folding"), printed_after("simplify"))
        self.assertLessEqual({"inline", "simplify", "dead-globals"},
                             set(re.findall(r"after (\S+),", printed_after("all"))))


if __name__ == "__main__":
    main()
