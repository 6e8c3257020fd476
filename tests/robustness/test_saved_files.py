"""Files as editors and shells save them give what a clean file gives, or a message that names the
cause."""

import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from programs import PROGRAMS, SHADER, SampleCase
from support import PINHOLE, main

NOTE = "é’ 日本語 😀"
BOM = b"\xef\xbb\xbf"


def as_it_is(output: bytes) -> bytes:
    return output


def as_tokens(output: bytes) -> bytes:
    """For output that keeps the input's comments and layout."""
    return b" ".join(re.sub(rb"(//|# )[^\r\n]*", b"", output.removeprefix(BOM)).split())


@dataclass
class Format:
    file: str
    command: str
    # What starts a comment. In Whitespace and ETA, other characters are comments wherever they are.
    comment: str = ""
    essence: Callable[[bytes], bytes] = as_it_is
    layout_is_code: bool = False


FORMATS = [
    Format("mine.rules", "opt --trust-rules --rules mine.rules shader.spv -o -", "//"),
    Format("flags", "opt @flags shader.spv -o -", "#"),
    Format("counter.teal", "opt counter.teal -o -", "//", as_tokens),
    Format("counter.teal", "compile counter.teal -o -", "//"),
    Format("countdown.eta", "run countdown.eta"),
    Format("countdown.ws", "run countdown.ws", layout_is_code=True),
    Format("scale.s", "opt scale.s -o -", "#", as_tokens),
    Format("ledger.json", "run counter.teal --scenario ledger.json"),
    Format("forward.p4", "opt forward.p4 -o -", "//", as_tokens),
    Format("widths.p4", "opt --flatten forward.p4 -o -", "//", as_tokens),
    Format("countdown.eta", "opt --emit=il countdown.eta -o -"),
    Format("countdown.ws", "opt --emit=il countdown.ws -o -", layout_is_code=True),
]


def variants(text: str, form: Format) -> Iterator[tuple[str, bytes]]:
    yield "a byte order mark", BOM + text.encode()
    yield "CRLF", text.replace("\n", "\r\n").encode()
    if not form.layout_is_code:
        yield "tabs", re.sub(r"(?<![#/\"])  ?(?!\")", "\t", text).encode()
        yield "no final newline", text.rstrip("\n").encode()
        yield "trailing blanks", text.replace("\n", " \t\n").encode()
        yield "all of Notepad", BOM + text.rstrip("\n").replace("\n", "\r\n").encode()
    if form.comment:
        noted = text.replace("\n", f"\n{form.comment} {NOTE}\n", 1) + f"{form.comment} {NOTE}"
    elif form.file.endswith(".json"):
        return
    else:
        noted = text.replace("\n", NOTE.replace(" ", "") + "\n")
    yield "comments in UTF-8", noted.encode()
    yield "comments in Windows-1252", noted.encode("cp1252", "replace")


def wide_variants(text: str) -> Iterator[tuple[str, bytes]]:
    yield "UTF-16", text.replace("\n", "\r\n").encode("utf-16")
    yield "UTF-16", text.encode("utf-16-be")
    yield "UTF-32", text.encode("utf-32")


class SavedFiles(SampleCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("flags", "-Os --strip-debug\n-fno-add-zero\n")

    def test_each_variant_gives_the_same_result(self) -> None:
        for form in FORMATS:
            text = self.read(form.file).decode()
            expected = form.essence(self.pinhole(*form.command.split()).stdout)
            self.assertTrue(expected)
            for name, contents in variants(text, form):
                with self.subTest(command=form.command, variant=name):
                    self.write(form.file, contents)
                    self.assertEqual(form.essence(self.pinhole(*form.command.split()).stdout),
                                     expected)
            self.write(form.file, text)

    def test_the_rules_and_the_flags_matter(self) -> None:
        """Or else the test above would pass if they were not read at all."""
        for form in FORMATS[:2]:
            self.assertNotEqual(self.pinhole(*form.command.split()).stdout,
                                self.optimized("shader.spv"))

    def test_wide_encodings_are_named(self) -> None:
        for form in FORMATS:
            text = self.read(form.file).decode()
            for encoding, contents in wide_variants(text):
                self.write(form.file, contents)
                messages = self.messages(*form.command.split(), status=1 + (form.file == "flags"))
                self.assertRegex(messages, f"{form.file}.*{encoding}; save it as UTF-8")
            self.write(form.file, text)

    def test_lines_that_end_with_cr_alone_are_read_or_named(self) -> None:
        for form in FORMATS:
            if form.layout_is_code:
                continue
            text = self.read(form.file)
            expected = form.essence(self.pinhole(*form.command.split()).stdout)
            self.write(form.file, text.replace(b"\n", b"\r"))
            if form.file.endswith((".teal", ".s")):
                self.assertIn("CR alone", self.messages(*form.command.split(), status=1))
            else:
                output = self.pinhole(*form.command.split()).stdout
                self.assertEqual(form.essence(output), expected, form.file)
            self.write(form.file, text)

    def test_a_no_break_space_is_named(self) -> None:
        """Assembly that is not understood is copied, for the assembler to judge."""
        for form in FORMATS:
            if form.comment and form.file not in ("flags", "scale.s"):
                text = self.read(form.file).decode()
                self.write(form.file, re.sub(r"(?m)^( *[a-z][\w:-]*) ", "\\1\u00a0", text))
                self.assertIn("a no-break space", self.messages(*form.command.split(), status=1))
                self.write(form.file, text)

    def test_flags_from_a_web_page_are_named(self) -> None:
        command = "opt", "--trust-rules", "@flags", "shader.spv", "-o", "out.spv"
        for text, complaint in (("-Os\u00a0--strip-debug", "1:4: error: this is a no-break space"),
                                ("-Os \u2013strip-debug", "1:5: error: this is a dash"),
                                ("--rules \u201cmine.rules\u201d", "1:9: error: this is a curly"),
                                ("--rules=\u201cmine.rules\u201d", "1:9: error: this is a curly"),
                                ("-Os\n\ufeff-O0", "2:1: error: this is a byte order mark")):
            self.write("flags", text)
            self.assertIn(f"flags:{complaint}", self.messages(*command, status=2))
        self.write("a\u2013b.rules", "")
        self.write("\u2013c.rules", "")
        self.write("flags", "--rules=a\u2013b.rules --rules '\u2013c.rules' # \u201cours\u201d")
        self.pinhole(*command)

    def test_spirv_opt_reads_its_flags_as_they_are_saved(self) -> None:
        def run(contents: bytes) -> subprocess.CompletedProcess[bytes]:
            program = PINHOLE.with_name(PINHOLE.name.replace("pinhole", "pinhole-spirv-opt"))
            return subprocess.run([program, f"-Oconfig={self.write('flags', contents)}",
                                   "shader.spv", "-o", "-"], cwd=self.folder, capture_output=True)

        text = "-Os --strip-debug\n--compact-ids\n"
        expected = self.optimized(*text.split(), "shader.spv")
        for name, contents in variants(text, FORMATS[1]):
            self.assertEqual(run(contents).stdout, expected, name)
        for encoding, contents in wide_variants(text):
            self.assertIn(encoding, run(contents).stderr.decode())

    def test_paths_in_any_script_and_extensions_in_capitals(self) -> None:
        # This one has a byte that is not UTF-8.
        folder = "caf\udce9"
        names = [self.write(f"{NOTE}/{NOTE}{Path(name).suffix.upper()}", self.read(name))
                 for name in PROGRAMS]
        self.write(f"{NOTE}/widths.p4", self.read("widths.p4"))
        reports = self.json("opt", *names, "--out-dir", folder)
        self.pinhole("opt", *PROGRAMS, "--out-dir", "plain")
        for name, plain, report in zip(names, PROGRAMS, reports, strict=True):
            self.assertEqual(self.read(f"{folder}/{Path(name).name}"), self.read(f"plain/{plain}"))
            self.assertIn(NOTE, report["input"])

    def test_text_where_a_binary_belongs_is_named(self) -> None:
        module = self.read("shader.spv")
        assembly = self.disassembled(module)
        words = ",".join(f"0x{word:08x}" for word in memoryview(module).cast("I"))
        for contents, cause in (
                (SHADER.encode(), "GLSL source"),
                (f"// {NOTE}\r\n{SHADER}".encode("utf-16"), "GLSL source"),
                (assembly.encode(), "SPIR-V assembly"), (BOM + assembly.encode(), "spirv-as"),
                (b"float4 main() : SV_Target { return 0; }", "HLSL source"),
                (f"{{{words}}}".encode(), "words as text"),
                (module.decode("latin-1").encode("utf-16"), "saved as text"),
                (module.replace(b"\n", b"\r\n"), "written in text mode"),
                (", ".join(f"0x{byte:02x}" for byte in module).encode(), "bytes as text"),
                (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
                (b"PK\3\4", "magic number"), (b"", "empty")):
            self.assertIn(cause, self.messages("check", self.write("in.spv", contents), status=1))
        self.assertNotIn("text mode", self.messages("check", self.write("in.spv", module[:-4]),
                                                    status=1))
        for name in ("shader.frag", "SHADER.COMP", "shader.spvasm"):
            self.assertIn("compile it to a .spv file first",
                          self.messages("opt", self.write(name, SHADER), "-o", "out.spv", status=2))

    def test_a_binary_where_text_belongs_is_named(self) -> None:
        for form in FORMATS:
            if form.comment:
                text = self.read(form.file)
                self.write(form.file, self.read("shader.spv"))
                messages = self.messages(*form.command.split(), status=1 + (form.file == "flags"))
                self.assertIn("not a text file", messages)
                self.write(form.file, text)


if __name__ == "__main__":
    main()
