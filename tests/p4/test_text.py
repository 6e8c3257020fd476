"""What happens to the text around the edits, includes, options and messages."""

import re
import subprocess
import textwrap

from support import Case, main, tool

SMALL = "control c(inout bit<8> x) {\n    apply {\n        x = x + 0; // é\n    }\n}\n"
HERE = "const int {0}_line = __LINE__; const string {0}_file = __FILE__;\n"


def control(body: str) -> str:
    return ("control c(inout bit<8> x, in bool b) {\n    apply {\n" +
            textwrap.indent(textwrap.dedent(body).lstrip("\n"), " " * 8) + "    }\n}\n")


class Layout(Case):
    def becomes(self, before: str, after: str, *flags: str) -> None:
        self.assertEqual(self.printed("opt", self.write("in.p4", before), *flags), after)

    def test_a_branch_moves_out_with_its_comments(self) -> None:
        self.becomes(control("""
            if (1 < 2) {
                // first
                x = 1;

                if (b) {
                    x = 2; /* second */
                }
            } else {
                x = 3; // third
            }
            if (false) { x = 4; }
            ;
            x = 5;
            """), control("""
            // third
            // first
            x = 1;

            if (b) {
                x = 2; /* second */
            }
            x = 5;
            """))

    def test_a_block_may_lose_its_first_statement_and_its_braces(self) -> None:
        self.becomes(control("{ ;\n}\n{ if (false) x = 1;\n    x = 2;\n}\n"), control("x = 2;\n"))
        self.becomes(control("    { ;\n}\nx = 2;\n"), control("x = 2;\n"))
        self.becomes(control("x = 1; { ;\n} x = 2;\n"), control("x = 1; x = 2;\n"))

    def test_an_else_keeps_its_if(self) -> None:
        self.becomes(control("if (b) if (x == 1) x = 2; else if (false) x = 3; else; else x = 4;"
                             "\n"), control("if (b) {\n    if (x == 1) x = 2;\n} else x = 4;\n"))

    def test_an_else_keeps_an_if_that_is_in_a_macro(self) -> None:
        text = ("#define EACH if (b) for (bit<8> i in 0 .. 3)\n" +
                control("EACH if (x == i) x = 1 + 1; else { } else x = 3;\n"))
        self.becomes(text, text.replace("1 + 1", "2"))

    def test_a_branch_that_is_only_a_comment_stays(self) -> None:
        text = control("if (b) { x = 1; } else { /* nothing to do */ }\n")
        self.becomes(text + "void f(in bool b) { if (b) { } }", text + "void f(in bool b) { }")

    def test_a_block_with_a_declaration_stays_a_scope(self) -> None:
        self.becomes(control("if (true) { bit<8> t = x; x = t; }\n"),
                     control("{ bit<8> t = x; x = t; }\n"))

    def test_the_rest_of_an_expression_keeps_its_layout(self) -> None:
        self.becomes(control("x = (x  +  1) *\n    /* by */ (x|0);\nx = x // why\n    + 0;\n"),
                     control("x = (x  +  1) *\n    /* by */ x;\nx = x // why\n;\n"))

    def test_an_operand_that_is_written_twice_has_its_comment_once(self) -> None:
        self.becomes(control("x = -((x[3:0] /* low */ ++ 4w1 ^ 3) - (x[3:0] ++ 4w1));\n"),
                     control("x = x[3:0] /* low */ ++ 4w1 - (x[3:0] ++ 4w1 ^ 3);\n"))

    def test_a_comment_that_is_moved_takes_no_code_with_it(self) -> None:
        self.becomes(control("x = (x | 3 // why\n    ^ 0\n) + 0;\n"),
                     control("x = x | 3 // why\n").replace("why\n", "why\n;\n"))
        self.becomes(control("if (true) if (b) x = 1; else // why\n{ ; }\nelse x = 2; x = 3;\n"),
                     control("if (b) x = 1; // why\n").replace("why\n", "why\n x = 3;\n"))

    def test_a_comment_that_ends_in_a_backslash_takes_no_code_with_it(self) -> None:
        self.write("in.p4", control("if (true) {\n    x = 1; // \\\n\n}\nx = 2 + 3;\n"))
        self.write("out.p4", self.printed("opt", "in.p4", "-fno-constant-folding"))
        self.assertIn("x = 5;", self.printed("opt", "out.p4"))

    def test_a_number_does_not_swallow_a_macro(self) -> None:
        """C's preprocessor reads 1..M and 0xE+M as one token each."""
        self.becomes("#define M 9\n" + control("""
            for (bit<8> i in (0 + 1)..M) { x = (0x7 * 2)+M; x = (0x7 * 1)+M; }
            for (bit<8> i in 0..(+M)) { x = 0xE-(+M); }
            for (bit<8> i in (0 + 1)..x) { x = i; }
            """), "#define M 9\n" + control("""
            for (bit<8> i in 1 ..M) { x = 0xE +M; x = 0x7+M; }
            for (bit<8> i in 0.. M) { x = 0xE- M; }
            for (bit<8> i in 1..x) { x = i; }
            """))

    def test_tokens_do_not_run_together(self) -> None:
        self.becomes("bit<8> f(in bit<8> x) { return(x|0); }",
                     "bit<8> f(in bit<8> x) { return x; }")

    def test_an_if_in_a_parser_becomes_states(self) -> None:
        self.becomes(textwrap.dedent("""
            header h_t { bit f; }
            const bit<8> t = 1;
            parser p(inout bit<8> x) {
                @first state start {
                    bit<8> t = x + t;
                    h_t h;
                    if (t == 1) { x = 2; } // why
                    x = t;
                    transition start;
                }
            }"""), textwrap.dedent("""
            header h_t { bit f; }
            const bit<8> t = 1;
            parser p(inout bit<8> x) {
                bit<8> t_0;
                h_t h;
                @first
                state start {
                    t_0 = x + t;
                    h.setInvalid();
                    transition select(t_0 == 1) {
                        true: start_true;
                        false: start_join;
                    }
                }
                state start_true {
                    x = 2;
                    transition start_join;
                }
                state start_join {
                    // why
                    x = t_0;
                    transition start;
                }
            }"""), "-fremove-parser-if")

    def test_a_variable_does_not_move_above_a_directive(self) -> None:
        text = ("parser p(inout bit<8> x) {\n    state start { }\n#define W 8\n    state a { }\n"
                "    state b { bit<W> t = x; if (t == 1) { x = 2; } x = t; }\n}\n")
        self.becomes(text, text, "-fremove-parser-if")
        self.assertIn("select", self.printed("opt", "in.p4", "-fremove-parser-if", "--flatten"))

    def test_a_variable_that_moves_is_reset_whatever_its_type_may_be(self) -> None:
        source = self.write("in.p4", (
            "header h { bit f; }\n#ifdef A\ntypedef h t;\n#else\ntypedef bit t;\n#endif\n"
            "struct s {\n#ifdef A\nh f;\n#endif\n}\n"
            "parser p(in bool b) { state start { t one; s two; if (b) { one = one; }\n"
            "transition start; } }\n"))
        for option in "-UA", "-DA":
            output = self.printed("opt", source, "-fremove-parser-if", option)
            self.assertRegex(output, r"state start {\s+one = \.\.\.;\s+two = \.\.\.;")

    def test_a_variable_that_moves_is_not_named_like_a_final_state(self) -> None:
        self.write("in.p4", "parser p() { state start { bool accept; if (accept) accept = true; }}")
        self.assertIn("select(accept_0)", self.printed("opt", "in.p4", "-fremove-parser-if"))

    def test_a_constant_that_an_annotation_names_keeps_its_name(self) -> None:
        text = ('const string N = "outer";\nparser p(inout bool b) { state start {\n'
                'const string N = "inner"; @name(N) bool v = b; if (v) b = false; } }')
        self.becomes(text, text, "-fremove-parser-if")
        self.write("in.p4", text.replace("(N)", '("v")'))
        self.assertIn("select(v)", self.printed("opt", "in.p4", "-fremove-parser-if"))

    def test_a_hint_goes_with_the_if_of_a_parser(self) -> None:
        text = ("parser p(inout bool b) { state start { if (b) HINT { b = false; } }\n"
                "state next { if (b) HINT { if (!b) b = true; } } }")
        plain = self.printed("opt", self.write("plain.p4", text.replace("HINT", "")),
                             "-fremove-parser-if")
        self.assertNotIn("if", plain)
        self.becomes(text.replace("HINT", "@likely"), plain, "-fremove-parser-if")

    def test_ways_of_saving_a_file_are_kept(self) -> None:
        for text in ("\ufeff" + SMALL, SMALL.replace("\n", "\r\n"), SMALL.replace("    ", "\t"),
                     SMALL.rstrip(), "#define A \\\r\n 1\r\n" + SMALL, SMALL.replace("\n", "\r")):
            self.becomes(text, text, "-O0")
            self.becomes(text, text.replace(" + 0", ""))

    def test_a_patch_names_its_rules(self) -> None:
        self.write("in.p4", control("x = x * 4;\n" + "x = 1;\n" * 7 + "x = 1 + 2;\n").rstrip())
        patch = self.printed("opt", "in.p4", "--diff")
        self.assertEqual(re.findall(r"^[-+@\\].*", patch, re.M), [
            "--- a/in.p4", "+++ b/in.p4",
            "@@ -1,6 +1,6 @@ mul-pow2", "-        x = x * 4;", "+        x = x << 2;",
            "@@ -8,6 +8,6 @@ constant-folding", "-        x = 1 + 2;", "+        x = 3;",
            "\\ No newline at end of file"])
        self.assertEqual(self.printed("opt", "in.p4", "--diff", "-O0"), "")

    def test_each_rewrite_has_its_flag(self) -> None:
        text = control("x = x * 4;\nx = 5 - 3;\nx = (bit<8>)x;\nif (true) x = 1;\n")
        self.becomes(text, text, "-fno-mul-pow2", "-fno-constant-folding", "-fno-useless-casts",
                     "-fno-dead-branches")
        self.becomes(text, text.replace("x * 4", "x << 2"), "-O0", "-fmul-pow2")
        self.becomes(text, text.replace("x * 4", "x << 2"), "--fuel=1")


class Includes(Case):
    def test_an_included_file_is_read_but_not_edited(self) -> None:
        self.write("lib/a.p4", '#pragma once\n#include "b.p4"\nconst bit<W> a = 1 + 1;\n')
        self.write("lib/b.p4", "#ifndef B\n#define B\ntypedef bit<8> byte_t;\n#endif\n")
        text = '#include <a.p4>\n#include <a.p4>\nbyte_t f(in byte_t x) { return x + 0 + a; }\n'
        self.write("in.p4", text)
        self.assertEqual(self.printed("opt", "-Ilib", "-D", "W=8", "in.p4"),
                         text.replace(" + 0", ""))
        flat = self.printed("opt", "-I", "lib", "-DW=8", "--flatten", "in.p4")
        self.assertEqual(flat.split("\n"),
                         ["typedef bit<8> byte_t;", "const bit<8> a = 2;",
                          "byte_t f(in byte_t x) { return x + 8w2; }", ""])
        self.assertIn("lib/a.p4:3:11: error: 'W' is not declared",
                      self.messages("check", "-Ilib", "-DW=8", "-UW", "in.p4", status=1))

    def test_what_other_options_may_include_or_expand_is_not_relied_on(self) -> None:
        self.write("narrow.p4", "typedef bit<8> t;\n")
        uses = "t f(in t x) { return x + 255 + 1; }\nbit g(in bit x) { return x + 0; }\n"
        declare = "#define DECLARE(w) typedef bit<w> t;\n"
        for start, is_settled in [
                ("#include CHOSEN\n", False),
                ('#define FIXED "narrow.p4"\n#include FIXED\n', True),
                (declare + "#ifdef WIDE\nDECLARE(16)\n#else\nDECLARE(8)\n#endif\n", False),
                (declare + "#ifndef WIDE\nDECLARE(8)\n#endif\n", True)]:
            with self.subTest(start):
                expected = uses.replace(" + 0", "")
                self.assertEqual(
                    self.printed("opt", '-DCHOSEN="narrow.p4"', self.write("in.p4", start + uses)),
                    start + (expected.replace(" + 255 + 1", "") if is_settled else expected))

    def test_a_macro_takes_no_arguments_from_another_file(self) -> None:
        self.write("rest.p4", '("a");')
        self.write("in.p4", '#define F(a) a\nconst string s = F\n#include "rest.p4"\n')
        self.assertIn("'F' is not declared", self.messages("opt", "in.p4", status=1))

    def test_files_that_include_each_other(self) -> None:
        self.write("a.p4", '#include "b.p4"\n')
        self.write("b.p4", '#include "a.p4"\n')
        self.assertIn("do the files include each other?", self.messages("check", "a.p4", status=1))

    def test_an_installed_p4c_is_found(self) -> None:
        self.write("in.p4", "#include <made_up_model.p4>\nconst model_t m = 1;\n")
        self.assertIn("pass -I", self.messages("check", "in.p4", status=1))
        self.write("prefix/bin/p4c", "")
        self.write("prefix/share/p4c/p4include/made_up_model.p4", "typedef bit model_t;")
        self.pinhole("check", "in.p4", PATH=f"{self.folder}/prefix/bin")
        self.pinhole("check", "in.p4", P4C_16_INCLUDE_PATH="prefix/share/p4c/p4include")


class Lines(Case):
    def test_places_are_those_that_cpp_gives(self) -> None:
        self.write("lib/a.p4", '#line 7 "other.p4"\nconst int a = __LINE__;\n' + HERE.format("b"))
        self.write("lib/b.p4", HERE.format("c"))
        self.write("in.p4", "#define AT() __LINE__\n#define NUMBER 40\n" + HERE.format("d") +
                   '#include "lib/a.p4"\n#include "lib/b.p4"\nconst int e = AT();\n'
                   "#line NUMBER\n#if __LINE__ == 40 && defined(__FILE__)\n" + HERE.format("f") +
                   "#endif\n")
        theirs = subprocess.run([tool("cpp"), "-P", "-undef", "-nostdinc", "-x",
                                 "assembler-with-cpp", "in.p4"], cwd=self.folder, check=True,
                                capture_output=True, text=True).stdout
        self.assertIn("f_line = 41", theirs)
        self.assertEqual(self.printed("opt", "-O0", "--flatten", "in.p4").split(), theirs.split())

    def test_a_marker_does_not_count(self) -> None:
        """With p4c's options, cpp takes it for an assembler's comment."""
        self.write("in.p4", '# 12 "main.p4"\n' + HERE.format("a"))
        self.assertEqual(self.printed("opt", "--flatten", "in.p4").strip(),
                         'const int a_line = 2; const string a_file = "in.p4";')

    def test_lines_that_are_counted_stay(self) -> None:
        body = "if (false) { x = 1; }\nx = x\n+ 0;\nx = x + 0;\n"
        self.write("in.p4", control(body + "x = __LINE__;\n" + body))
        self.assertEqual(self.printed("opt", "in.p4"),
                         control(body.replace(" + 0", "") + "x = __LINE__;\nx = x;\nx = x;\n"))

    def test_an_error_says_where_a_marker_puts_it(self) -> None:
        self.write("in.p4", 'const bit a = w;\n# 12 "main.p4" 2\n\nconst bit b = x;\n'
                            "# 3 apples\n#line 90\nconst bit c = y;\n")
        self.assertEqual(re.findall(r"in.p4.*", self.messages("check", "in.p4", status=1)), [
            "in.p4:1:15: error: 'w' is not declared",
            "in.p4:4:15: error: 'x' is not declared (line 13 of \"main.p4\", by #line)",
            "in.p4:7:15: error: 'y' is not declared (line 90 of this file, by #line)"])


class Messages(Case):
    def test_an_error_has_its_place_and_a_caret(self) -> None:
        self.write("in.p4", "#define ID(v) v\nconst bool b = ID(8w1);\n")
        lines = self.messages("check", "in.p4", status=1).splitlines()
        self.assertEqual(lines[0], "in.p4:2:19: error: expected a value of type 'bool', but this "
                                   "has type 'bit<8>'")
        self.assertEqual(lines[2].index("^"), lines[1].index("8w1"))

    def test_faults_of_preprocessing(self) -> None:
        for text, message in {"#if 1\n": "has no #endif", "#else\n": "has no #if",
                              "#if 1 +\n#endif": "expected a value", "#error no\n": "#error no",
                              "#if 1 / 0\n#endif": "division by zero", "/* a": "has no end",
                              'const string s = "a;': "has no end", "#include a": "#include needs",
                              "#define F(a) a\nF(1, 2)": "takes 1 argument, not 2",
                              "#define F(a) a\nF(1": "have no end", "#define F(a,": "parameters",
                              "#define F ## a": "'##' needs", "#line a": "#line needs"}.items():
            self.assertIn(message, self.messages("check", self.write("in.p4", text), status=1))


if __name__ == "__main__":
    main()
