"""The file that --report writes, and the data in it."""

import collections
import json
import random
import re
from html.parser import HTMLParser
from typing import Any

from samples import END_OF_SCRIPT, MARKUP, assembled, named_module, teal
from support import EXAMPLES, Case, compute_shader, main


class Parts(HTMLParser):
    """The page's JSON by id, as an HTML parser finds it."""

    def __init__(self, page: bytes) -> None:
        super().__init__()
        self.data: dict[str, Any] = {}
        self.tags: collections.Counter[str] = collections.Counter()
        self.open_id: str | None = None
        self.feed(page.decode("ascii"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags[tag] += 1
        self.open_id = dict(attrs).get("id") if tag == "script" else None

    def handle_data(self, data: str) -> None:
        if self.open_id:
            assert "<" not in data
            self.data[self.open_id] = json.loads(data)
        self.open_id = None


class ReportCase(Case):
    def data(self, *arguments: str, status: int = 0) -> dict[str, Any]:
        self.pinhole("opt", *arguments, "--out-dir=out", "--report=r.html", status=status)
        return Parts(self.read("r.html")).data

    def outline(self, module: bytes) -> Any:
        return self.data(self.write("in.spv", module), "-O0")["code-0"]["before"]["outline"]


def lines_of(outline: Any) -> list[str]:
    return [line for _, blocks in outline for _, code, _ in blocks for line in code.splitlines()]


class Command(ReportCase):
    def batch(self) -> list[str]:
        return [*map(self.example, EXAMPLES), self.write("bad.spv", "text"), "absent.spv",
                self.write("a.teal", teal(b"")), self.write("b.ws", "   \t\n\t\n \t\n\n\n")]

    def test_the_page_is_the_same_for_any_number_of_threads(self) -> None:
        inputs, pages = self.batch(), set()
        for threads in "1", "3", "16":
            self.pinhole("opt", "-j", threads, *inputs, "--out-dir", threads, "--report=r.html",
                         status=1)
            pages.add(self.read("r.html"))
        (page,) = pages
        files = Parts(page).data["summary"]["files"]
        self.assertEqual([file["name"] for file in files], inputs)
        self.assertEqual([file["name"] for file in files if not file["ok"]],
                         ["bad.spv", "absent.spv"])

    def test_it_changes_no_output_and_no_message(self) -> None:
        inputs = [*self.batch(), self.shader(compute_shader("uint z = 0u; u[0] = 1u / z;"))]
        for flags in (), ("--json", "-v"), ("-fopt-info", "-fopt-info-missed"):
            results = []
            for extra in (), ("--report", "r.html"):
                run = self.pinhole("opt", *inputs, "--out-dir=out", *flags, *extra, status=1)
                outputs = [self.read(f"out/{name}") for name in self.files("out")]
                results.append((run.stdout, run.stderr, outputs))
            self.assertEqual(results[0], results[1])

    def test_a_lone_failure_is_reported(self) -> None:
        message = self.messages("opt", self.write("bad.teal", "#pragma version 10\nfrob\n"), "-o",
                                "out.teal", "--report=r.html", status=1)
        (file,) = Parts(self.read("r.html")).data["summary"]["files"]
        self.assertEqual((file["ok"], file["messages"]), (False, message))

    def test_standard_streams(self) -> None:
        page = self.pinhole("opt", "-", "-o", "out.spv", "--report", "-",
                            stdin=self.read(self.shader())).stdout
        self.assertEqual(Parts(page).data["summary"]["files"][0]["name"], "<stdin>")
        for clash in ("-o", "-"), ("-o", "out.spv", "--json"):
            self.assertIn("cannot share", self.messages("opt", "in.spv", "--report=-", *clash,
                                                        status=2))

    def test_it_never_replaces_a_program(self) -> None:
        module = self.read(self.shader(name="shader"))
        (self.folder / "link").symlink_to("shader")
        for page, complaint in (("shader", "the input"), ("link", "the input"),
                                ("out", "the output"), ("./out", "the output"),
                                ("other.spv", "such as report.html")):
            self.assertIn(complaint, self.messages("opt", "--target=spirv", "shader", "-o", "out",
                                                   "--report", page, status=2))
        self.assertEqual((self.files(), self.read("shader")), (["link", "shader"], module))
        self.assertIn("the output", self.messages("opt", "--target=spirv", "-O0", "shader",
                                                  "--out-dir=new", "--report=./new/shader",
                                                  status=1))
        self.assertEqual(self.read("new/shader"), module)

    def test_a_page_that_cannot_be_written_is_an_error(self) -> None:
        for where in ("-o", "out.spv"), ("--out-dir", "out"):
            self.assertRegex(self.messages("opt", self.shader(), *where, "--report=no/r.html",
                                           status=1), "^no/r.html: error: cannot write")
        self.assertEqual(self.files(), ["in.spv", "out", "out.spv"])

    def test_the_page_is_replaced_whole(self) -> None:
        with open(self.folder / self.write("r.html", "old")) as old:
            self.assertIn("summary", self.data(self.shader()))
            self.assertEqual(old.read(), "old")


class Contents(ReportCase):
    def test_figures_and_rewrites_are_those_of_the_json_report(self) -> None:
        inputs = [self.example(name) for name in EXAMPLES]
        summary = self.data(*inputs, "-Os")["summary"]
        rules = {rule["name"]: rule for rule in self.json("rules")}
        for file, told in zip(summary["files"],
                              self.json("opt", *inputs, "-Os", "-v", "--out-dir=out"), strict=True):
            fired = {summary["rewriters"][i]["name"]: n for i, n, _ in file["uses"] if n}
            self.assertEqual(fired, told["summary"]["firings"])
            for side in "before", "after":
                self.assertEqual(dict(file[side]), told["summary"][side])
        shown = [each for each in summary["rewriters"] if each["kind"] == "rule"]
        self.assertTrue(shown)
        for rule in shown:
            known = rules[rule["name"]]
            self.assertEqual((rule["text"], rule["status"], rule["proof"]),
                             (known["rule"], known["status"], known["proof"]))

    def test_misses_and_rewrites_point_to_their_lines(self) -> None:
        self.shader(compute_shader("uint zero = 0u; u[0] = u[1] + zero; u[2] = 1u / zero;"))
        data = self.data("in.spv")
        lines = lines_of(data["code-0"]["before"]["outline"])
        ((_, line, place, _, reason),) = data["misses-0"]
        (told,) = self.report("in.spv", "-fopt-info-missed")["missed"]
        self.assertEqual((place, reason), (told["place"], told["reason"]))
        self.assertIn("OpUDiv", lines[line - 1])

        summary, marks = data["summary"], data["code-0"]["marks"]
        names = [summary["rewriters"][use[0]]["name"] for use in summary["files"][0]["uses"]]
        places = dict(zip((names[use] for use in marks[1::2]), marks[::2]))
        self.assertIn("OpIAdd", lines[places["add-zero"] - 1])

    def test_text_is_shown_as_it_is(self) -> None:
        choose = random.Random(1).choice
        pieces = [*(bytes([n]) for n in range(0x80, 0x100)), MARKUP.encode(), b"\x01\x7f\t",
                  END_OF_SCRIPT.encode(), "é€\u2028😀\U0010ffff".encode(), b"\xed\xa0\x80",
                  b"\xc0\xbc", b"\xe0\x80\xbc", b"\xf4\x90\x80\x80"]
        source = teal(b"// " + b"".join(pieces + [choose(pieces) for _ in range(2000)]) + b"\n")
        source += b"// \xf0\x9f\x98"
        code = self.data(self.write("a.teal", source))["code-0"]
        for side, name in ("before", "a.teal"), ("after", "out/a.teal"):
            text = self.read(name).decode(errors="surrogateescape")
            self.assertEqual(code[side]["text"], re.sub("[\udc80-\udcff]", "\ufffd", text))
        self.assertEqual(Parts(self.read("r.html")).tags.keys() & {"img", "b"}, set())

    def test_emitted_ir_is_shown_as_text(self) -> None:
        code = self.data(self.shader(), "--emit=ir")["code-0"]
        self.assertEqual(code["after"]["text"], self.read("out/in.spv.ir").decode())


class SpirvOutline(ReportCase):
    def test_it_agrees_with_the_disassembler(self) -> None:
        for name in EXAMPLES:
            module = self.read(self.example(name, "-g"))
            text = self.disassembled(module)
            operations, edges, label = [], set(), ""
            for line in text[text.index("OpFunction "):].splitlines():
                opcode, *operands = line.split(" = ")[-1].split()
                if opcode == "OpLabel":
                    label = line.split()[0]
                elif opcode not in ("OpLine", "OpNoLine", "OpFunctionEnd"):
                    operations.append((opcode, operands[2] if opcode == "OpExtInst" else ""))
                if opcode in ("OpBranch", "OpBranchConditional", "OpSwitch"):
                    edges |= {(label, to) for to in operands[opcode != "OpBranch":] if "%" in to}

            outline = self.outline(module)
            self.assertEqual(re.findall(r"\b(Op\w+)(?:(?<=ExtInst) \S+ (\w+))?",
                                        "\n".join(lines_of(outline))), operations)
            self.assertEqual({(label, blocks[index][0]) for _, blocks in outline
                              for label, _, successors in blocks for index in successors}, edges)

    def test_constants_are_spelt_out(self) -> None:
        constants = {"%float 0.1": "0.1", "%float -0.0": "-0.0", "%float 100": "100.0",
                     "%float 0x1p+128": "inf", "%float 1e30": "1e+30", "%double 0.1": "0.1",
                     "%float 16777215": "16777215.0", "%half 1.5": "1.5", "%short -2": "-2",
                     "%uint 4294967295": "4294967295u",
                     "%long -9223372036854775808": "-9223372036854775808"}
        module = assembled(
            "\n".join(f"OpStore %shared %c{i}" for i in range(len(constants))),
            declarations="%float = OpTypeFloat 32\n%double = OpTypeFloat 64\n"
            "%half = OpTypeFloat 16\n%short = OpTypeInt 16 1\n%long = OpTypeInt 64 1\n" +
            "\n".join(f"%c{i} = OpConstant {text}" for i, text in enumerate(constants)))
        self.assertEqual([line.split()[-1] for line in lines_of(self.outline(module))[1:-1]],
                         list(constants.values()))

    def test_the_cases_of_a_wide_switch_are_not_taken_for_labels(self) -> None:
        ((_, blocks),) = self.outline(assembled(
            "OpSelectionMerge %end None\nOpSwitch %big %end " +
            " ".join(f"{n << 32 | n} %case" for n in range(1, 20)) +
            "\n%case = OpLabel\nOpBranch %end\n%end = OpLabel",
            declarations="%long = OpTypeInt 64 0\n%big = OpConstant %long 7"))
        self.assertEqual([block[2] for block in blocks], [[2] + [1] * 19, [2], []])

    def test_names_are_one_line_and_tell_ids_apart(self) -> None:
        lines = lines_of(self.outline(named_module(b"a\nb\xff")))
        self.assertIn("OpLoad uint %a_b\ufffd", lines[1])
        lines = lines_of(self.outline(assembled(
            "\n".join(f"%{id} = OpLoad %uint %shared" for id in "abcde"),
            'OpName %a "x"\nOpName %b "x"\nOpName %c "x#3"\nOpName %d "13"')))
        self.assertEqual([line.split()[0] for line in lines[1:-1]],
                         ["%x", "%x#3", "%x#3#4", "%13#5", "%13"])


if __name__ == "__main__":
    main()
