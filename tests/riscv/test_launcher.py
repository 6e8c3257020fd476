"""`pinhole cc` does what the compiler alone would, with optimized code."""

import os
import re
import shutil
import subprocess

from harness import CLANG, CLANGXX, GCC, GXX, HERE, MARCH, QEMU, Case, require, run
from support import PINHOLE, main

SOURCE = """#include "step.h"
unsigned sum(unsigned first, unsigned n, const unsigned *a) {
    unsigned total = 0;
    for (unsigned i = 0; i < n; i++) total += a[first + i] + a[first + i + STEP];
    return total;
}
"""
MAIN = """unsigned sum(unsigned, unsigned, const unsigned *);
int main(void) { return sum(1, 3, (unsigned[]){1, 2, 3, 4, 5}) != 21; }
"""
OWN_CONVENTION = r"""__asm__(".type pair,@function\npair: li a0,1\nli a2,41\nret");
int main(void) {
    register long a __asm__("a0"), b __asm__("a2");
    __asm__("call pair" : "=r"(a), "=r"(b) : : "ra");
    return a + b;
}
"""
GLOBAL_REGISTER = """struct frame { long value; struct frame *previous; };
register struct frame *top __asm__(REGISTER);
__attribute__((noipa)) long peek(void) { return top ? top->value : -1; }
__attribute__((noipa)) long with(long value) {
    struct frame own = {value, top};
    top = &own;
    value += peek();
    top = own.previous;
    return value;
}
int main(void) { struct frame *old = top; top = 0; long seen = with(21); top = old; return seen; }
"""
SAVES_NOTHING = """#define SIX(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5)
#define EACH(X) SIX(X, a) SIX(X, b) SIX(X, c)
#define LOAD(name) long name = *cell;
#define STORE(name) *cell = name;
__attribute__((noinline)) static void busy(volatile long *cell) { EACH(LOAD) EACH(STORE) }
__attribute__((noinline)) unsigned sum(unsigned first, unsigned n, const unsigned *a) {
    unsigned total = 0;
    long cell = 0;
    for (unsigned i = 0; i < n; i++) total += a[first + i] + a[first + i + 1], busy(&cell);
    return total;
}
"""
ALLOCATES = "int main() { int *volatile p = new int(42); return *p; }\n"
INLINES = """#include "pick.h"
unsigned sum(unsigned first, unsigned n, const unsigned *a) {
    unsigned total = 0;
    for (unsigned i = 0; i < n; i++) total += pick(a + (first + i), a + (first + i + 1));
    return total;
}
"""
FLAGS = [MARCH, "-O2", "-g", "-Wall", "-Werror", "-I", "include"]


class Launcher(Case):
    def setUp(self) -> None:
        require(GCC, CLANG, QEMU)
        super().setUp()
        for folder in ("include", "other", "tmp"):
            (self.folder / folder).mkdir()
        self.file("include/step.h", "#define STEP 1\n")
        self.file("my sum.c", SOURCE)
        self.file("other/my sum.c", MAIN)

    def cc(self, *words: str, status: int = 0, stdin: str = "") -> subprocess.CompletedProcess[str]:
        finished = subprocess.run([PINHOLE, "cc", *words], cwd=self.folder, input=stdin, text=True,
                                  capture_output=True,
                                  env=os.environ | {"TMPDIR": str(self.folder / "tmp")})
        self.assertEqual(finished.returncode, status, finished.stderr)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
        return finished

    def test_compiling_and_linking_at_once(self) -> None:
        for compiler in (GCC, CLANG):
            finished = self.cc("-fopt-info", *compiler, *FLAGS, "my sum.c", "other/my sum.c", "-lm")
            self.assertIn("guard-loops", finished.stderr)
            run([*QEMU, self.folder / "a.out"])

    def test_a_compiler_for_cxx_stays_one(self) -> None:
        require(GXX, CLANGXX)
        for compiler in (GXX, CLANGXX):
            for words in (["new.cc"], ["new.c"], ["-x", "c++", "new.txt"]):
                with self.subTest(compiler=compiler, words=words):
                    self.write(words[-1], ALLOCATES)
                    self.cc(*compiler, *words)
                    run([*QEMU, self.folder / "a.out"], status=42)

    def test_a_header_whose_first_line_is_in_a_copied_loop(self) -> None:
        self.write("include/pick.h", "static unsigned pick(const unsigned *a, const unsigned *b) "
                                     "{ return *a + *b; }\n")
        self.write("inlines.c", INLINES)
        for compiler in (GCC, CLANG):
            finished = self.cc("-fopt-info", *compiler, *FLAGS, "inlines.c", "other/my sum.c")
            self.assertIn("guard-loops", finished.stderr)
            run([*QEMU, self.folder / "a.out"])
            self.cc(*compiler, *FLAGS, "-S", "inlines.c")
            text = (self.folder / "inlines.s").read_text()
            self.assertEqual(len(re.findall(r"\.file\s.*pick\.h", text)), 1)
            self.assertLess(text.index("pick.h"), text.index("_fallback:"))

    def test_clang_warns_of_the_source_alone(self) -> None:
        self.write("include/pick.h", "#pragma GCC system_header\nint pick(void) { return 1; }\n")
        self.write("picks.c", '#include "pick.h"\n__asm__(".warning \\"mine\\"");\n')
        said = self.cc(*CLANG, MARCH, "-gdwarf-5", "-Iinclude", "-c", "picks.c").stderr
        self.assertEqual(re.findall(r"warning: (\w+)", said), ["mine"])

    def test_the_object_is_that_of_the_optimized_assembly(self) -> None:
        for compiler in (GCC, CLANG):
            self.assertEqual(self.cc(*compiler, *FLAGS, "-c", "my sum.c").stderr, "")
            self.cc(*compiler, *FLAGS, "-S", "my sum.c")
            self.assertIn("_fallback:", (self.folder / "my sum.s").read_text())
            run([*compiler, MARCH, "-c", "my sum.s", "-o", "wanted.o"], folder=self.folder)
            found, wanted = (run(["riscv64-linux-gnu-objdump", "-sj.text", self.folder / name])
                             .stdout.partition("Contents")[2] for name in ("my sum.o", "wanted.o"))
            self.assertEqual(found, wanted)

    def test_dependency_files_are_the_same(self) -> None:
        for compiler in (GCC, CLANG):
            for flags, name in ((["-MD"], "my sum.d"),
                                (["-MMD", "-MP", "-oother/x.o"], "other/x.d"),
                                (["-Wp,-MMD,y.dep", "-o", "y.o"], "y.dep"),
                                (["-MD", "-MT", "goal", "-MF", "x.dep"], "x.dep")):
                command = [*compiler, *FLAGS, *flags, "-c", "my sum.c"]
                run(command, folder=self.folder)
                wanted = (self.folder / name).read_text()
                (self.folder / name).unlink()
                self.cc(*command)
                self.assertEqual((self.folder / name).read_text(), wanted)

    def test_rare_spellings(self) -> None:
        for compiler in (GCC, CLANG):
            self.cc(*compiler, "--include-directory", "include", "--include", "step.h",
                    "--define-macro", "UNUSED", "-c", "my sum.c")
        self.cc(*CLANG, *FLAGS, "-rpath", "other", "-shared", "my sum.c")
        self.cc(*GCC, *FLAGS, "--assemble", "my sum.c")
        self.assertIn("sum:", (self.folder / "my sum.s").read_text())

    def test_no_temporary_name_is_in_the_object(self) -> None:
        self.write("empty.c", "")
        for compiler in (GCC, CLANG):
            self.cc(*compiler, "-g", "-c", "empty.c")
            self.assertNotIn(b"pinhole-", (self.folder / "empty.o").read_bytes())

    def test_assembly_outside_a_function_keeps_its_own_convention(self) -> None:
        self.write("pair.c", OWN_CONVENTION)
        for compiler in (GCC, CLANG, [*CLANG, "-fno-verbose-asm"]):
            self.cc(*compiler, *FLAGS, "pair.c")
            run([*QEMU, self.folder / "a.out"], status=42)

    def test_a_global_register_variable_that_is_copied_to_the_stack(self) -> None:
        self.write("frames.c", GLOBAL_REGISTER)
        for name in ("s1", "s11"):
            self.cc(*GCC, *FLAGS, f'-DREGISTER="{name}"', "frames.c")
            run([*QEMU, self.folder / "a.out"], status=42)

    def test_a_callee_that_leaves_the_saving_to_its_caller(self) -> None:
        self.write("busy.c", SAVES_NOTHING)
        self.cc(*CLANG, *FLAGS, "-mllvm", "-enable-ipra", "busy.c", "other/my sum.c")
        run([*QEMU, self.folder / "a.out"])

    def test_streams_and_response_files(self) -> None:
        self.file("options", " ".join(FLAGS))
        finished = self.cc(*GCC, "@options", "-x", "c", "-", "-S", "-o", "-", stdin=SOURCE)
        self.assertIn("_fallback:", finished.stdout)

    def test_response_files_are_read_as_the_compiler_reads_them(self) -> None:
        self.write("text.c", "const char *text = TEXT;\n")
        self.write("#1.c", "int one;\n")
        self.write("outer", "-c @inner\n#1.c")
        self.write("inner", r"""-DTEXT=\"it\'s\ "two words"\" 'text.c'""")
        for compiler in (GCC, CLANG):
            self.cc(*compiler, "@outer")
            self.assertIn(b"it's two words\0", self.read("text.o"))
            (self.folder / "#1.o").unlink()
        self.cc(*GCC, "-c", "#1.c", "-o", "@new")
        self.write("again", "@again")
        self.assertIn("may nest 32 deep", self.cc(*GCC, "@again", status=2).stderr)

    def test_options_of_its_own(self) -> None:
        self.write("own", "-fopt-info")
        finished = self.cc("@own", "--fuel", "1", *GCC, *FLAGS, "-c", "my sum.c")
        self.assertEqual(finished.stderr.count("rewrite"), 1)
        self.assertIn("usage: pinhole cc", self.cc("--help").stdout)

    def test_options_for_the_assembler(self) -> None:
        self.cc(*CLANG, *FLAGS, "-g0", "-fno-integrated-as", "-Wa,--noexecstack", "-c", "my sum.c")

    def test_options_that_carry_over(self) -> None:
        def assembly(*words: str) -> str:
            return self.cc(*words, "-S", "my sum.c", "-o", "-").stdout
        self.assertNotIn("_fallback", assembly(*GCC, *FLAGS, "-Os"))
        self.assertIn("_fallback", assembly("-O", *GCC, *FLAGS, "-Os"))
        taken = ("a3", "a4", "a6", "a7", "t0", "t1")
        fixed = assembly(*GCC, *FLAGS, *(f"-ffixed-{name}" for name in taken))
        self.assertIn("_fallback", fixed)
        self.assertNotRegex(fixed, rf"[\t,(]({'|'.join(taken)})\b")
        self.assertEqual(assembly(*GCC, *FLAGS, "-g0", "-mno-riscv-attribute").partition("sum:")[2],
                         assembly(*GCC, *FLAGS, "-g0").partition("sum:")[2])

    def test_code_for_another_processor_is_passed_on(self) -> None:
        for compiler in (["clang-19", "--target=aarch64-linux-gnu"],
                         ["clang-19", "--target=x86_64-linux-gnu"],
                         [*GCC, "-march=rv32gc", "-mabi=ilp32"]):
            for mode, output in (("-S", "my sum.s"), ("-c", "my sum.o")):
                command = [*compiler, "-O2", "-Iinclude", mode, "my sum.c"]
                run(command, folder=self.folder)
                wanted = self.read(output)
                (self.folder / output).unlink()
                self.assertIn("warning: nothing is optimized", self.cc(*command).stderr)
                if mode == "-S":
                    self.assertEqual(self.read(output), wanted)
                else:
                    self.assertEqual(self.read(output)[:20], wanted[:20])

    def test_it_goes_on_after_a_bad_source(self) -> None:
        self.write("bad.c", "first_mistake\n")
        self.write("worse.c", "second_mistake\n")
        outputs: dict[str, list[str]] = {"-c": ["my sum.o"], "-S": ["my sum.s"], "-shared": []}
        for compiler in (GCC, CLANG):
            for mode, made in outputs.items():
                before = set(self.files())
                messages = self.cc(*compiler, *FLAGS, mode, "bad.c", "my sum.c", "worse.c",
                                   status=1).stderr
                self.assertRegex(messages, "(?s)first_mistake.*second_mistake")
                self.assertEqual(sorted(set(self.files()) - before), made)
                for name in made:
                    (self.folder / name).unlink()

    def test_what_goes_straight_to_the_compiler(self) -> None:
        self.assertEqual(self.cc(*GCC, "--version").stdout, run([*GCC, "--version"]).stdout)
        self.assertIn("i + 1]", self.cc(*GCC, *FLAGS, "-E", "my sum.c").stdout)
        self.assertIn("warning: nothing is optimized with -flto",
                      self.cc(*GCC, *FLAGS, "-flto", "-c", "my sum.c").stderr)
        self.write("other.h", "int declared;\n")
        self.assertIn("an input that is not C",
                      self.cc(*GCC, *FLAGS, "-S", "my sum.c", "other.h").stderr)

    def test_failures(self) -> None:
        self.assertIn("step.h", self.cc(*GCC, "-c", "my sum.c", status=1).stderr)
        self.assertIn("cannot run 'no-such-cc'", self.cc("no-such-cc", "a.c", status=1).stderr)
        self.assertIn("usage", self.cc(status=2).stderr)
        for mistake in (["-o"], ["-I"], ["-o", "./my sum.c"], ["other/my sum.c", "-o", "both.o"]):
            self.cc(*GCC, *FLAGS, "-c", "my sum.c", *mistake, status=1)
        self.assertEqual(self.files(), ["include", "my sum.c", "other", "tmp"])
        self.assertEqual(self.read("my sum.c").decode(), SOURCE)

    def test_cmake(self) -> None:
        require(["cmake"])
        shutil.copytree(HERE / "kernels", self.folder / "project")
        self.file("project/CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n"
                  "project(p C)\nadd_executable(p mirror16.c)\n")
        run(["cmake", "-S", "project", "-B", "build", "-DCMAKE_SYSTEM_NAME=Linux",
             f"-DCMAKE_C_COMPILER={GCC[0]}", f"-DCMAKE_C_FLAGS=-O2 {MARCH}",
             f"-DCMAKE_C_COMPILER_LAUNCHER={PINHOLE};cc;-fopt-info"], folder=self.folder)
        built = run(["cmake", "--build", "build"], folder=self.folder)
        self.assertIn("guard-nests", built.stdout + built.stderr)
        self.assertRegex(run([*QEMU, self.folder / "build/p"]).stdout, "^[0-9a-f]{16}$")

    def test_cmake_takes_it_for_the_compiler(self) -> None:
        require(["cmake"])
        self.file("project/CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
            project(p C)
            include(CheckCCompilerFlag)
            check_c_compiler_flag(-Wall known)
            check_c_compiler_flag(-fno-such-thing unknown)
            message("${CMAKE_C_COMPILER_ID} ${CMAKE_SIZEOF_VOID_P} <${known}> <${unknown}>")""")
        finished = run(["env", f"CC={PINHOLE} cc {GCC[0]}", "cmake", "-S", "project", "-B", "build",
                        "-DCMAKE_SYSTEM_NAME=Linux"], folder=self.folder)
        self.assertIn("GNU 8 <1> <>", finished.stderr)


if __name__ == "__main__":
    main()
