"""The reader and the assembler. The expected bytes are worked out from the opcode reference."""

import hashlib
import json
from collections.abc import Callable

from harness import Case, program
from support import main

# The address of 32 zero bytes.
ZERO_ADDRESS = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAY5HFKQ"


def is_on_curve(bytecode: bytes) -> bool:
    prime = 2**255 - 19
    digest = hashlib.new("sha512_256", b"Program" + bytecode).digest()
    y = int.from_bytes(digest, "little") % 2**255
    x_squared = (y * y - 1) * pow(1 - 121665 * pow(121666, -1, prime) * y * y, -1, prime)
    return bool(pow(x_squared, (prime - 1) // 2, prime) <= 1)


class Literals(Case):
    def test_integers(self) -> None:
        for text in ["300", "0x12c", "0X12C", "0454", "0o454", "0b100101100", "3_00", "0x_1_2c"]:
            self.assertEqual(self.bytecode(program(f"int {text}")), "0b81ac02", text)
        for text, value in [("pay", 1), ("AssetTransfer", 4), ("NoOp", 0), ("ClearState", 3)]:
            self.assertEqual(self.bytecode(program(f"int {text}")), f"0b81{value:02x}", text)
        self.assertEqual(self.bytecode(program(f"int {2**64 - 1}")), "0b81" + "ff" * 9 + "01")

    def test_strings(self) -> None:
        for text, value in [
                ("0x", ""), ("0xAbcd", "abcd"), ('""', ""),
                (r'"a\n\r\t\"\xff\\"', "610a0d0922ff5c"),
                ('"a; b // c" // d', "613b2062202f2f2063"), ('"é"', "c3a9"),
                ("base64 //8=", "ffff"), ("b64(//8=) // comment", "ffff"), ("base32 MFRA", "6162"),
                ("b32(MFRA====)", "6162")]:
            self.assertEqual(self.bytecode(program(f"byte {text}")),
                             f"0b80{len(value) // 2:02x}{value}", text)

    def test_address_and_method(self) -> None:
        self.assertEqual(self.bytecode(program(f"addr {ZERO_ADDRESS}")), "0b8020" + "00" * 32)
        self.assertEqual(self.bytecode(program('method "add(uint64,uint64)uint128"')),
                         "0b80048aa3b61f")

    def test_names_that_pick_an_opcode(self) -> None:
        for short, long in [("txn Accounts 1", "txna Accounts 1"), ("extract", "extract3"),
                            ("gtxn 2 Logs 1", "gtxna 2 Logs 1"), ("replace 3", "replace2 3"),
                            ("replace", "replace3"), ("itxn Logs 0", "itxna Logs 0"),
                            ("gtxns Assets 0", "gtxnsa Assets 0"), ("arg 2", "arg_2")]:
            self.assertEqual(self.bytecode(program(short)), self.bytecode(program(long)), short)

    def test_macros(self) -> None:
        source = ("#define TWO int ONE; dup; +\n#define ONE 1\n#define ==? ==; bnz\n"
                  "TWO; TWO; ==? x\nx:")
        self.assertEqual(self.bytecode(program(source)), "0b20010122490822490812400000")

    def test_form_of_the_text(self) -> None:
        source = program('// é\nint 1 // one\n  bnz x\nx: byte "a b"; len')
        for variant in ["\ufeff" + source, source.replace("\n", "\r\n"), source.rstrip(),
                        source.replace("int ", "int\t").replace("  ", "\t")]:
            self.assertEqual(self.bytecode(variant), self.bytecode(source))
            self.assertEqual(self.optimized(variant), self.optimized(source))


class Layout(Case):
    def test_pools(self) -> None:
        source = "int 7; int 8; int 9; int 9; int 8; int 9"
        self.assertEqual(self.bytecode(program(source, 3)), "032003070809222324242324")
        self.assertEqual(self.bytecode(program(source, 4)), "0420020908810723222223" + "22")
        self.assertEqual(self.bytecode(program("intcblock 5 7; int 7", 3)), "032002050723")
        self.assertEqual(self.bytecode(program("intcblock 5 7; int 7", 4)), "04200205078107")
        self.assertEqual(self.bytecode("int 1"), "0120010122")

    def test_short_branches(self) -> None:
        def branch(distance: int) -> str:
            return self.bytecode(program(f"#pragma autosalt false\nb x\n{'err;' * distance}x:", 13))
        self.assertEqual(branch(63)[:6], "0d427e")
        self.assertEqual(branch(64)[:8], "0d428001")
        self.assertEqual(self.bytecode(program("#pragma autosalt false\nx: err; b x", 13)),
                         "0d004201")

    def test_salt_keeps_the_address_off_the_curve(self) -> None:
        salted = 0
        for number in range(12):
            for code in [f"int {number}", f"int {number}; int {number}; +"]:
                plain = bytes.fromhex(self.bytecode(program(f"#pragma autosalt false\n{code}", 13)))
                usual = bytes.fromhex(self.bytecode(program(code, 13)))
                self.assertFalse(is_on_curve(usual))
                self.assertEqual(len(usual) - len(plain),
                                 (1 if "+" in code else 3) * is_on_curve(plain))
                salted += usual != plain
        self.assertGreater(salted, 0)


class Templates(Case):
    SOURCE = program("int TMPL_N; byte TMPL_S; addr TMPL_A; byte base64(TMPL_B)")

    def test_values(self) -> None:
        self.assertEqual(
            self.bytecode(self.SOURCE, "-D", "TMPL_N=pay", '-DTMPL_S="a b"', "-D", "TMPL_B=/w==",
                          "-D", f"TMPL_A={ZERO_ADDRESS}"),
            self.bytecode(program(f'int 1; byte "a b"; addr {ZERO_ADDRESS}; byte 0xff')))

    def test_defaults(self) -> None:
        self.assertEqual(self.bytecode(self.SOURCE, "--template-defaults", "-D", "TMPL_S=0x01"),
                         self.bytecode(program(f"int 0; byte 0x01; addr {ZERO_ADDRESS}; byte 0x")))
        self.assertEqual(self.bytecode(program("int X_N"), "--template-prefix=X_",
                                       "--template-defaults"), "0b8100")

    def test_missing_value(self) -> None:
        self.assertIn(b"in.teal:2:5: error: template 'TMPL_N' has no value",
                      self.on("compile", self.SOURCE, status=1).stderr)

    def test_optimizing_keeps_their_spelling(self) -> None:
        text = self.optimized(program("addr TMPL_A; log; byte base64 TMPL_B; log; int TMPL_N"))
        for spelling in ["addr TMPL_A", "base64(TMPL_B)", "TMPL_N"]:
            self.assertIn(spelling, text)

    def test_templates_with_one_value_stay_pooled(self) -> None:
        sums = "".join(f"txn Fee; int TMPL_{name}; +; int 7; +; *;" for name in "ABCDEFGHH")
        source = program(f"txn Amount; {sums} int 0; ==", 2)
        self.assertLessEqual(*(len(self.bytecode(text, "--template-defaults"))
                               for text in (self.optimized(source), source)))


class Errors(Case):
    def refuses(self, code: str, place: str, cause: str, version: int = 11) -> None:
        message = self.on("check", program(code, version), status=1).stderr.decode()
        self.assertIn(f"in.teal:{place}: error: ", message)
        self.assertIn(cause, message)

    def test_line_column_and_cause(self) -> None:
        for code, place, cause in [
                ("int 1\n  asert", "3:3", "did you mean 'assert'"),
                ("txn Sendr", "2:5", "did you mean 'Sender'"),
                ("txn Accounts", "2:5", "needs an index"),
                ("txna Fee 0", "2:6", "is not an array"),
                ("itxn_field TxID", "2:12", "cannot be set"),
                ("int 18446744073709551616", "2:5", "not an integer"),
                ("int -1", "2:5", "not an integer"),
                ("int 08", "2:5", "not an integer"),
                ("pushint pay", "2:9", "not an integer"),
                ("store 256", "2:7", "0 to 255"),
                ("frame_dig -129", "2:11", "-128 to 127"),
                ("byte 0x1", "2:6", "pairs"),
                ('byte "a', "2:6", "closing quote"),
                (r'byte "\q"', "2:6", "escapes"),
                ("byte base64 AA", "2:6", "base 64"),
                (f"addr {ZERO_ADDRESS[:-2]}AA", "2:6", "checksum"),
                ("pop 1", "2:5", "takes 0 immediates"),
                ("dig", "2:1", "takes 1 immediate"),
                ("b done", "2:3", "undefined label 'done'"),
                ("x:\nx:", "3:1", "defined twice"),
                ("substring 2 1", "2:1", "ends before it starts"),
                ("intcblock 1\nintc 1", "3:1", "no such constant"),
                ("int 1\nintcblock 1", "3:1", "cannot follow"),
                ("err\n#pragma version 11", "3:1", "before the first instruction"),
                ("#pragma once", "2:9", "unknown pragma"),
                ("#include x", "2:1", "unknown directive"),
                ("#define A B\n#define B A\nA", "4:1", "expands to itself"),
                ("#define pop dup", "2:9", "it is an opcode"),
                ("store TMPL_SLOT", "2:7", "with -D"),
                ("// pinhole: keep-slots 256", "2:24", "keep-slots takes"),
                ("arg 0\nlog", "3:1", "a logic signature cannot contain 'log'")]:
            with self.subTest(code):
                self.refuses(code, place, cause)

    def test_versions(self) -> None:
        self.refuses("err", "1:17", "from 1 to 13", version=14)
        self.refuses("int 1; assert", "2:8", "needs version 3", version=2)
        self.refuses("global GroupID", "2:8", "needs version 5", version=4)
        self.refuses("x: b x", "2:4", "backwards", version=3)
        self.refuses("int 1; bnz x; x:", "2:8", "very end", version=1)
        self.refuses("x: b x", "2:4", "itself", version=13)
        self.assertIn(b"empty", self.on("check", " \n", status=1).stderr)

    def test_limits(self) -> None:
        limits: list[tuple[Callable[[int], str], int, str]] = [
            (lambda n: f"byte 0x{'00' * n}", 4096, "the limit is 4096"),
            (lambda n: f"int 0; switch{' x' * n}; x:", 255, "255 labels"),
            (lambda n: ";".join(f"int {i}" for i in range(n)), 256, "256 constants"),
            (lambda n: f"b x; {'err;' * n} x:", 32767, "too far")]
        for make, limit, cause in limits:
            self.on("check", program(make(limit)))
            refused = self.on("check", program(make(limit + 1)), status=1)
            self.assertIn(cause, refused.stderr.decode())
        doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
        self.refuses(f"#define M0 ;\n{doubling}M40", "43:1", "4194304 tokens")

    def test_type_errors_are_warnings(self) -> None:
        code = 'int 1\nbyte "a"\n+'
        self.assertIn(b"in.teal:4:1: warning: '+' always fails",
                      self.on("compile", program(code)).stderr)
        untracked = program(f"#pragma typetrack false\n{code}")
        self.assertEqual(self.on("compile", untracked).stderr, b"")

    def test_a_failure_writes_nothing(self) -> None:
        self.pinhole("compile", self.write("in.teal", "nonsense"), "-o", "out", status=1)
        self.assertFalse((self.folder / "out").exists())

    def test_map_of_program_counters(self) -> None:
        self.on("compile", program("int 300\n\nx: dup; pop"), "--source-map=map.json")
        entries = json.loads((self.folder / "map.json").read_text())["instructions"]
        self.assertEqual([(entry["line"], entry["pc"]) for entry in entries],
                         [(2, 1), (4, 4), (4, 5)])


if __name__ == "__main__":
    main()
