"""The page, in Chromium."""

import functools
import re
import unittest
from pathlib import Path

from browser import Browser
from samples import (END_OF_SCRIPT, MARKUP, assembled, dividing_by_zero, named_module, teal,
                     with_remarks)
from support import Case, compute_shader, main, tool

VIEWS = "overview", "rewrites", "missed", "code", "graph"
CURRENT_ROW = ".before-side .current"
SELECTED_BLOCK = ".pane:first-child .node[aria-selected=true] text:first-of-type"

browser = Browser()


@functools.cache
def start_browser() -> None:
    browser.start(tool("chromium"))
    unittest.addModuleCleanup(browser.close)


class PageCase(Case):
    def setUp(self) -> None:
        super().setUp()
        start_browser()

    def tearDown(self) -> None:
        faults, browser.faults = browser.faults, []
        self.assertEqual(faults, [])

    def show(self, *arguments: str, status: int = 0, width: int = 1280, dark: bool = False) -> None:
        self.pinhole("opt", *arguments, "--out-dir=out", "--report=r.html", status=status)
        browser.open(self.folder / "r.html", width=width, dark=dark)

    def assert_shown(self, text: str, selector: str = "main") -> None:
        self.assertIn(text, "\n".join(browser.texts(selector)))


class Views(PageCase):
    def test_the_overview_charts_the_sizes_of_the_files(self) -> None:
        name = self.example("pbr_lighting.frag")
        self.show(name)
        before, after = len(self.read(name)), len(self.read(f"out/{name}"))
        self.assertEqual(browser.texts(".tile:first-child .number"), [f"{before:,}", f"{after:,}"])
        self.assert_shown(f"\u2212{100 - 100 * after / before:.1f}%", ".tile:first-child .change")
        widths = browser.evaluate("[...document.querySelectorAll('.tile .bar span')]"
                                  ".map(bar => bar.getBoundingClientRect().width)")
        self.assertAlmostEqual(widths[1] / widths[0], after / before, places=2)

    def test_a_rule_has_its_text_and_its_proof_and_leads_to_the_code(self) -> None:
        rule = "fadd(fadd(x, #a), #b) => fadd(x, #(a + b)) for float if normal(a) && normal(b)"
        self.write("mine.rules", f"merge: {rule}")
        self.show(self.shader(compute_shader("u[0] = u[1] + 0u; f[0] = (f[1] + 3.0) + 4.0;")),
                  "-O0", "-fadd-zero", "-fmerge", "--rules=mine.rules", "--trust-rules")
        browser.go("view=rewrites")
        self.assertEqual(browser.texts("td strong, td .badge"),
                         ["add-zero", "proven", "merge", "not proven"])
        self.assert_shown(rule, "td code")
        browser.on("td a", "click()")
        self.assertRegex(browser.texts(CURRENT_ROW)[0], "OpIAdd .* 0uadd-zero$")

    def test_a_miss_leads_to_its_line(self) -> None:
        self.show(self.write("in.spv", dividing_by_zero(150)))
        last = self.report("in.spv", "-fopt-info-missed")["missed"][-1]
        browser.go("view=missed")
        browser.on(".more-rows", "click()")
        self.assert_shown(f"{last['place']}{last['name']}: {last['reason']}", "tr:last-child")
        browser.on("tbody tr:last-child a", "click()")
        self.assertRegex(browser.texts(CURRENT_ROW)[0], "OpUDiv uint 151u 0u.*missed")

    def test_differences_are_marked(self) -> None:
        self.show(self.write("in.spv", named_module(b"cell")))
        browser.go("view=code")
        self.assertRegex("".join(browser.texts(".replaced .text")), r"^  %\d+ = OpIAdd [^=]*$")
        (total,), (loaded,) = (re.findall(r"(%\d+) = " + opcode, browser.texts(".before-side")[0])
                               for opcode in ("OpIAdd", "OpLoad"))
        self.assertEqual(browser.texts(".edited mark"), [total, loaded])

    def test_line_ends_and_spacing_are_no_difference(self) -> None:
        self.write("a.teal", "\ufeff#pragma version 10\r\n\ttxn   Fee\r\nreturn")
        self.show("a.teal", "-O0")
        browser.go("view=code")
        self.assertEqual(browser.texts(".before-side .text"),
                         ["#pragma version 10", "\ttxn   Fee", "return"])
        (row,) = browser.evaluate("alignLines([{text: ' a  b'}], [{text: 'a b '}])")
        self.assertEqual(row["kind"], "same")

    def test_unchanged_lines_are_folded_and_found(self) -> None:
        self.show(self.shader(compute_shader("u[4] *= u[5]; " * 9 + "u[0] = u[1] + 0u;")),
                  "-O0", "-fadd-zero")
        browser.go("view=code&find=imul")
        self.assert_shown("match 1 of 9", "[role=status]")
        browser.on("input[type=checkbox]", "click()")
        self.assertRegex(browser.texts(".fold")[0], r"\d\d unchanged lines")
        self.assertEqual([line for line in browser.texts(".row") if "OpIMul" in line], [])
        self.assert_shown("OpIAdd", ".replaced")

    def test_the_graph_of_a_chosen_function(self) -> None:
        self.show(self.shader(compute_shader(
            "spin();", "void spin() { for (uint i = 0u; i < u[0]; i++) u[1] += i; }")))
        browser.go("view=graph")
        self.assertEqual(len(browser.texts(".pane:first-child .node")), 1)
        self.assertEqual(len(browser.texts(".pane:last-child .edge.back")), 1)
        browser.on("main select", "focus()")
        browser.press("ArrowDown")
        self.assertEqual([len(browser.texts(part)) for part in (".node", ".edge", ".edge.back")],
                         [6, 6, 1])
        self.assert_shown("inlined", ".pane:last-child")

    def test_each_target_has_figures_code_and_a_graph(self) -> None:
        programs = {
            "a.teal": ("#pragma version 10\ntxn Fee\nbz end\nerr\nend:\nint 1\n", "txn Fee"),
            "a.ws": ("   \t\n\n\t  \n\n   \n\n\n\n", "cons 1"),
            "a.s": (".text\n.globl f\n.type f, @function\nf:\nbeqz a0, .L1\nli a0, 5\n.L1:\nret\n"
                    ".size f, .-f\n", "li a0, 5"),
            "a.p4": ("parser p() { state start { transition next; }\n"
                     "state next { transition accept; } }\n", "state next"),
        }
        self.show(*(self.write(name, text) for name, (text, _) in programs.items()))
        for file, (_, line) in enumerate(programs.values()):
            browser.go(f"file={file}")
            self.assertEqual(browser.texts(".tile h3")[:2], ["bytes", "instructions"])
            browser.go(f"file={file}&view=code")
            self.assert_shown(line, ".before-side")
            browser.go(f"file={file}&view=graph")
            self.assertTrue(browser.texts(".pane:first-child .edge"), line)

    def test_a_batch_is_filtered_and_sorted_and_shows_its_failures(self) -> None:
        names = [self.write(f"in/{i}.teal", teal(b"")) for i in range(120)]
        self.show(*names, self.shader(name="in/a.spv"), self.write("in/bad.spv", "text"), status=1)
        self.assertEqual(browser.texts(".group"), ["teal120 files", "spirv1 file"])
        self.assert_shown("1 of 122 files failed")
        browser.on("th:first-child button", "click()")
        browser.on("th:first-child button", "click()")
        self.assertEqual(browser.texts("tbody a")[:3], ["bad.spv", "a.spv", "99.teal"])
        browser.on("input", "focus()")
        browser.press(*"fail")
        self.assertEqual(browser.texts("tbody a"), ["bad.spv"])
        browser.on("tbody a", "click()")
        self.assert_shown("in/bad.spv: word 0: error: not a SPIR-V binary", ".messages")
        browser.go("file=9999&view=code")
        self.assert_shown("122 files", "h1")

    def test_the_keyboard_reaches_the_code_and_the_graph(self) -> None:
        self.show(self.example("pbr_lighting.frag"))
        browser.press(*["Tab"] * 6, "Enter", *["Tab"] * 6, "n", "n", "p")
        self.assert_shown("change 1 of", "[role=status]")
        self.assert_shown("OpVariable", CURRENT_ROW)
        browser.on("nav a:last-child", "focus()")
        browser.press("Enter", *["Tab"] * 5)
        entry = browser.texts(SELECTED_BLOCK)
        browser.press("ArrowDown")
        self.assertNotEqual(browser.texts(SELECTED_BLOCK), entry)
        self.assertEqual(browser.texts(SELECTED_BLOCK), browser.texts(".detail strong")[:1])

    def test_every_view_fits_a_phone_and_follows_its_theme(self) -> None:
        self.show(self.write("long" * 30 + ".spv", dividing_by_zero(2)),
                  self.example("skinning.vert"), width=360, dark=True)
        for address in (f"file={file}&view={view}" for file in ("", 0, 1) for view in VIEWS):
            browser.go(address)
            self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 360,
                                 address)
        scheme = "getComputedStyle(document.body).colorScheme"
        self.assertEqual(browser.evaluate(scheme), "dark")
        browser.on("#theme", "click()")
        self.assertEqual(browser.evaluate(scheme), "light")


class Markup(PageCase):
    def test_it_stays_text(self) -> None:
        name = END_OF_SCRIPT + MARKUP.replace("(1)", "``")
        self.write(f"{MARKUP}.rules", "zero: add(x, 0) => x for wrap")
        comment = f"// {END_OF_SCRIPT}{MARKUP}".encode()
        inputs = [self.write(f"{END_OF_SCRIPT}{MARKUP}.spv", named_module(name.encode())),
                  self.write("\udcff\n.teal", teal(comment + "\u202e\x1b\n".encode())),
                  self.write("bad.teal", teal(b"frob " + comment + b"\n"))]
        self.show(*inputs, "-fno-add-zero", f"--rules={MARKUP}.rules", "--trust-rules", status=1)
        spelt = "%" + name.replace(" ", "_")
        for address, text in (("", inputs[0]), ("", "\ufffd\n.teal"),
                              ("view=rewrites", f"{MARKUP}.rules"),
                              ("file=0&view=code", spelt), ("file=0&view=graph", spelt + "_"),
                              ("file=1&view=code", comment.decode() + "\ufffd\u241b"),
                              ("file=2", comment.decode()), ("view=rewrites&find=<b>", "0 of 0")):
            browser.go(address)
            self.assert_shown(text)
            self.assertEqual(browser.texts("img, b"), [])
        self.assert_shown(MARKUP, "#about")
        browser.go("file=0")
        self.assertIn(inputs[0], browser.evaluate("document.title"))


class Limits(PageCase):
    def test_long_code_is_cut_and_drawn_a_screen_at_a_time(self) -> None:
        self.show(self.write("a.teal", teal(b"// " + b"x" * 1007 + b"\n" + b"//\n" * 200_003)),
                  "-O0")
        browser.go("view=code")
        self.assert_shown("The last 7 lines of the code before are left out", ".notice")
        self.assert_shown("10 more characters", ".row")
        browser.on(".after-side", "scrollTo(0, 1e9)")
        browser.act("")
        for side in "before", "after":
            self.assertEqual(browser.texts(f".{side}-side .gutter")[-1], "200000")
        self.assertLess(len(browser.texts(".row")), 200)

    def test_code_that_has_no_room_is_left_out(self) -> None:
        large = teal((b"// " + b"x" * 65532 + b"\n") * 81)
        self.show(*(self.write(f"{i}.teal", large) for i in range(4)), self.shader(), "-O0")
        self.assert_shown("no room for the code of 1 file", ".notice")
        for file, text in (2, "The last 4 lines"), (3, "no room"), (4, "OpIAdd"):
            browser.go(f"file={file}&view=code")
            self.assert_shown(text)

    def test_misses_and_messages_are_cut(self) -> None:
        module = dividing_by_zero(5003)
        self.show(*(self.write(f"{i}.spv", module) for i in range(12)), "-O0", "-fconstant-folding",
                  self.write("loud.spv", with_remarks(assembled(""), 200)))
        browser.go("file=0&view=missed")
        self.assert_shown("no room for 3 more places", ".notice")
        browser.go("file=11&view=missed")
        self.assert_shown("no room for 5,003 more places", ".notice")
        browser.go("file=12")
        size = len(self.messages("opt", "loud.spv", "-o", "out.spv", "-O0", "-fconstant-folding"))
        self.assert_shown(f"{size - 16384:,} more bytes of messages", ".notice")

    def test_a_large_graph_is_drawn_in_stretches(self) -> None:
        body = "OpNop\n" * 2001 + "".join(f"OpBranch %b{i}\n%b{i} = OpLabel\n" for i in range(259))
        self.show(self.write("in.spv", assembled(body)), "-O0")
        browser.go("view=graph")
        self.assert_shown("Blocks 1 to 250 of 260", ".pager")
        self.assert_shown("1 not drawn", ".node")
        self.assert_shown("the other 3 lines", ".notice")
        browser.on("[aria-label='Later blocks']", "click()")
        self.assertEqual(len(browser.texts(".pane:first-child .node")), 10)


class Algorithms(PageCase):
    def test_on_random_listings_and_graphs(self) -> None:
        self.show(self.shader())
        browser.evaluate(Path(__file__).with_name("properties.js").read_text())
        for check in "checkDiffs", "checkLayouts":
            self.assertEqual(browser.evaluate(f"{check}()"), [])


if __name__ == "__main__":
    main()
