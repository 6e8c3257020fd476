"""Exit statuses, suggestions and option files."""

from support import Case, main

OPT = ("opt", "in.spv", "-o", "out.spv")


class Usage(Case):
    def test_help_and_version(self) -> None:
        for arguments in (["--help"], ["-h"], ["help"], ["opt", "--help"], ["stats", "-h"]):
            finished = self.pinhole(*arguments)
            self.assertTrue(finished.stdout.startswith(b"usage: pinhole opt"))
            self.assertIn(b"options for spirv:\n  --strip-debug", finished.stdout)
            self.assertEqual(finished.stderr, b"")
        self.assertRegex(self.printed("--version"), r"^pinhole \d+\.\d+\.\d+\n$")

    def test_bad_usage_exits_with_2_and_writes_nothing(self) -> None:
        cases = {
            (): "no command was given",
            ("opt",): "no input was given",
            ("stats",): "no input was given",
            ("opt", "in.spv"): "no output was given",
            ("opt", "in.spv", "-o"): "-o needs a value",
            ("opt", "in.txt", "-o", "out.spv"): "cannot tell the language of 'in.txt'",
            ("opt", "in.spv", "-o", "-", "--json"): "cannot share standard output",
            ("opt", "-", "--out-dir", "out"): "standard input has no name",
            ("opt", "in.spv", "--out-dir="): "--out-dir needs a value",
            ("bisect", "in.spv"): "no test was given",
            ("check", "a.spv", "b.spv"): "more than one input",
            ("check", "in.spv", "--fuel=1"): "does not take --fuel",
            ("passes", "ssa"): "takes no name",
            (*OPT, "other.spv"): "pass --out-dir",
            (*OPT, "--out-dir", "out"): "cannot be used together",
            (*OPT, "-j0"): "at least 1",
            (*OPT, "--fuel=-1"): "needs a whole number, not '-1'",
            (*OPT, "--fuel=1e3"): "needs a whole number",
            (*OPT, "--fuel=18446744073709551616"): "too large",
        }
        for arguments, message in cases.items():
            with self.subTest(arguments):
                self.assertIn(message, self.messages(*arguments, status=2))
        self.assertEqual(self.files(), [])

    def test_the_nearest_name_is_suggested(self) -> None:
        cases = {
            ("otp",): "opt",
            ("rules", "add-zeor"): "add-zero",
            (*OPT, "-fno-add-zeor"): "-fno-add-zero",
            (*OPT, "-finlin"): "-finline",
            (*OPT, "-fno-bitwize"): "-fno-bitwise",
            (*OPT, "-fopt-info-mised"): "-fopt-info-missed",
            (*OPT, "--feul=100000"): "--fuel",
            (*OPT, "--strip-debgu"): "--strip-debug",
            (*OPT, "--outdir"): "--out-dir",
            (*OPT, "--target=spriv"): "spirv",
            (*OPT, "--print-after=simplfy"): "simplify",
        }
        for arguments, nearest in cases.items():
            with self.subTest(arguments):
                self.assertIn(f"did you mean '{nearest}'?", self.messages(*arguments, status=2))
        self.assertNotIn("did you mean", self.messages(*OPT, "-f" + "q" * 20, status=2))

    def test_bad_input_exits_with_1(self) -> None:
        self.assertRegex(self.messages(*OPT, status=1), r"^in\.spv: error: cannot open")
        self.write("in.spv", self.read(self.shader())[:-8])
        for arguments in (OPT, ("check", "in.spv"), ("stats", "in.spv"),
                          ("bisect", "in.spv", "--test", "true")):
            self.assertRegex(self.messages(*arguments, status=1), r"^in\.spv: word \d+: error: ")

    def test_success_is_silent(self) -> None:
        self.shader()
        for arguments in (OPT, ("check", "in.spv"), ("opt", "in.spv", "--out-dir", "out")):
            finished = self.pinhole(*arguments)
            self.assertEqual(finished.stdout + finished.stderr, b"")


class OptionFiles(Case):
    def test_they_mean_what_the_words_would(self) -> None:
        self.shader(name="my shader.spv")
        expected = self.optimized("-fno-inline", "-fno-add-zero", "my shader.spv")
        self.assertNotEqual(expected, self.optimized("my shader.spv"))
        self.write("inner", "-fno-add-zero")
        for text in ('-fno-inline -fno-add-zero "my shader.spv"',
                     "# -O0 isn't wanted\n\n\t-fno-inline  # nor -O0\n@inner\n'my shader.spv'\n",
                     '\ufeff-fno-inline\r\n-fno-add-zero\r\nmy" "shader.spv\r\n',
                     '# old line ends\r-fno-inline\r-fno-add-zero\r"my shader.spv"\r'):
            with self.subTest(text):
                self.assertEqual(self.optimized("@" + self.write("options", text)), expected)

    def test_their_words_keep_their_place(self) -> None:
        self.shader()
        self.write("off", "-fno-inline")
        self.assertEqual(self.optimized("in.spv", "@off", "-finline"), self.optimized("in.spv"))
        self.assertNotEqual(self.optimized("in.spv", "-finline", "@off"), self.optimized("in.spv"))

    def test_mistakes_name_the_file(self) -> None:
        cases: dict[str | bytes, str] = {
            '-O\n"open\n': ":2:1: error: a quote is not closed",
            "-O\n\n\x1b[1m-O0": ":3:1: error: a terminal's colour code",
            "@options": ": error: option files may nest",
            "-O0".encode("utf-16"): ":1:1: error: this file is UTF-16",
        }
        for text, message in cases.items():
            self.write("options", text)
            self.assertIn(f"options{message}", self.messages(*OPT, "@options", status=2))
        self.assertIn("absent: error: cannot open", self.messages(*OPT, "@absent", status=2))


if __name__ == "__main__":
    main()
