"""What `pinhole opt` writes and says around its rewrites."""

import json

from harness import Case, program
from support import ROOT, main

EXAMPLE = (ROOT / "examples" / "tip_jar.teal").read_text()
# Anything that comes with this gets new bytes.
WASTE = "int 1; pop; "


class Output(Case):
    def test_level_0_copies(self) -> None:
        self.assertEqual(self.optimized(EXAMPLE, "-O0"), EXAMPLE)

    def test_version_labels_and_comments_stay(self) -> None:
        lines = self.optimized(EXAMPLE).splitlines()
        for line in ["#pragma version 10", "withdraw:", "assert // the tip is too small",
                     "err // no such method", EXAMPLE.splitlines()[0]]:
            self.assertIn(line, lines)

    def test_labels_that_could_be_misread(self) -> None:
        rest = "txn Sender; log; int 1"
        for code in (f"txn Fee; !; bnz x // note\nb base64\nx: txn Note; log\nbase64: {rest}",
                     f"txn Fee; bnz x; txn Note; log\n:\nx: {rest}",
                     f"txn Fee; bnz #x; txn Note; log; #x: {rest}"):
            with self.subTest(code):
                self.compare(program(code), self.optimized(program(code)), "--scenarios=20")

    def test_strings_are_read_back_the_same(self) -> None:
        for literal in [r'"\\"', r'"a\"b"', '"// ; "', '"TMPL_X"', r'"\x00\xff"', '""']:
            source = program(f"byte {literal}\nlog; int 1")
            self.assertEqual(self.evaluate(self.optimized(source))["logs"],
                             self.evaluate(source)["logs"])

    def test_figures(self) -> None:
        source = program("txn Fee; bz cheap; int 2100; bzero; sha256; pop;"
                         f"cheap: byte 0x{'ab' * 2048}; len; return; err")
        self.assertRegex(self.on("opt", source, "-v").stderr.decode(),
                         r"2066 -> \d+ bytes, 10 -> \d+ instructions, 2 -> 1 pages, 43 -> \d+ cost")

    def test_source_map(self) -> None:
        self.pinhole("opt", self.write("in.teal", EXAMPLE), "--source-map", "-o", "out.teal")
        entries = json.loads((self.folder / "out.teal.map").read_text())["instructions"]
        text = (self.folder / "out.teal").read_text()
        scenario = {"group": [{"ApplicationArgs": ["method:withdraw(uint64)void"]}],
                    "global_state": {"owner": "addr:alice"}}
        old, new = (self.evaluate(source, scenario)["error"] for source in (EXAMPLE, text))
        self.assertIn({"line": new["line"], "pc": new["pc"], "old_line": old["line"],
                       "old_pc": old["pc"]}, entries)

    def test_statistics(self) -> None:
        source = program("txn Note; btoi; pushint 1; ==; txn Note; btoi; int 2; ==; ||")
        report = json.loads(self.on("stats", source, "-O0", "--json").stdout)
        self.assertEqual(report["instructions"]["total"], 9)
        self.assertIn({"text": "txn Note; btoi; int", "count": 2, "files": 1},
                      report["triples"]["top"])
        self.assertEqual(report["shapes"]["top"][0],
                         {"text": "==(btoi(x), #)", "count": 2, "files": 1})


class Messages(Case):
    def messages(self, code: str, *options: str) -> str:
        return self.on("opt", program(code), *options).stderr.decode()

    def test_new_bytes(self) -> None:
        for code, words in [
                ("arg 0; len", "this logic signature has a new address"),
                ("txn Fee; int 1000; <=", "if this is a logic signature"),
                ("global OpcodeBudget", "OpcodeBudget"),
                ("txna ApplicationArgs 0; dup; dup; ed25519verify", "ed25519verify"),
                ('txna ApplicationArgs 0; method "f()void"; ==', "ARC-56")]:
            self.assertIn(words, self.messages(WASTE + code))
            self.assertEqual(self.messages(WASTE + code, "-O0"), "")
        self.assertEqual(self.messages(WASTE + "txn OnCompletion; txn Fee; <"), "")
        self.assertEqual(self.messages(WASTE + "txn Fee", "--mode=application"), "")

    def test_nonce(self) -> None:
        words = "share one address"
        for push in ['byte "nonce"', "pushint 7"]:
            self.assertIn(words, self.messages(f"{push}; pop; arg 0; len"))
        code = "byte TMPL_NONCE; pop; arg 0; len; int 0; !="
        self.assertNotIn(words, self.messages(code))
        self.assertIn(words, self.messages(code, "-DTMPL_NONCE=0x01"))

    def test_added_cost(self) -> None:
        code = "".join(f"txna ApplicationArgs {n}; extract 3 9; b~; extract 1 2; btoi; sqrt; itob;"
                       "log;" for n in range(4)) + "int 1"
        self.assertRegex(self.messages(code, "-Os", "--mode=application"), r"cost up to \d+ more")
        self.assertEqual(self.messages(code, "-O"), "")

    def test_note_on_kept_slots(self) -> None:
        code = "txn NumAppArgs; store 0; load 0; itob; log; int 1"
        kept, free = (len(self.bytecode(self.optimized(program(code), option))) // 2
                      for option in ("-O", "--keep-slots=none"))
        self.assertIn(f"note: --keep-slots=none would save {kept - free} more", self.messages(code))
        self.assertEqual(self.messages(code, "--keep-slots=all"), "")

    def test_kept_slots(self) -> None:
        code = "int 5; store 1; int 6; store 7; int 7; store 8; txn NumAppArgs; !"
        for comment, option, slots in [
                ("", "-O", ["1", "7", "8"]), ("// pinhole: keep-slots 7, 8", "-O", ["7", "8"]),
                ("// pinhole: keep-slots 7", "--keep-slots=0-1", ["1"]),
                ("", "--mode=signature", [])]:
            text = self.optimized(program(f"{comment}\n{code}"), option)
            self.assertEqual(list(self.evaluate(text)["scratch"]), slots)
            self.assertEqual(list(self.evaluate(self.optimized(text))["scratch"]), slots)

    def test_bad_options(self) -> None:
        for option in ["--keep-slots=256", "--keep-slots=1,", "--keep-slots=3-2", "--mode=x",
                       "-DX"]:
            self.on("opt", EXAMPLE, option, status=2)


if __name__ == "__main__":
    main()
