"""Each limit of docs/p4.md, from both sides, and shapes of program that have none."""

from collections.abc import Callable

from support import Case, main


def repeat(template: str, count: int) -> str:
    """{n} counts from 0, and {m} from 1."""
    return "".join(template.format(n=n, m=n + 1) for n in range(count))


def function(body: str) -> str:
    return f"void f(inout bit<8> x, in bool b) {{ {body} }}"


Maker = Callable[[int], str]
NESTINGS: list[Maker] = [
    lambda n: function(f"x = {'(' * n}x + 0{')' * n};"),
    lambda n: function(f"x = {'~' * n}x;"),
    lambda n: function(f"x = x{' + 1' * n};"),
    lambda n: function(f"x = x{'[7:0]' * n};"),
    lambda n: function(f"x = {'b ? x : ' * n}x;"),
    lambda n: function(f"{'{' * n}x = 1;{'}' * n}"),
    lambda n: function(f"{'if (b) x = 1; else ' * n};"),
]
# A maker, a size within the limit, one beyond it, and what the message says.
LIMITS: list[tuple[Maker, int, int, str]] = [
    *((make, 1990, 100_000, "nested more than 2000 deep") for make in NESTINGS),
    (lambda n: "struct s0 {}" + repeat("struct s{m} {{ s{n} f; }}", n), 200, 201, "more than 200"),
    (lambda n: "typedef bit t0;" + repeat("typedef tuple<t{n}, t{n}> t{m};", n), 15, 16, "parts"),
    (lambda n: "struct a<T> { T f; } struct b<T> { T f; } struct s0<T> { T f; }" +
     repeat("struct s{m}<T> {{ s{n}<T[1]> f; s{n}<T[2]> g; }}", n), 8, 40, "types and fields"),
    (lambda n: f"typedef bit<({n})> t;", 1 << 20, (1 << 20) + 1, "from 0 to 1048576"),
    (lambda n: f"typedef bit<(1 << {n})> t;", 20, 40, "from 0 to 1048576"),
    (lambda n: f"typedef bit<((1 << {n}) >> {n})> t;", 65535, 1 << 40, "at most 65536 bits"),
    (lambda n: f"typedef bit[{n}] t;", (1 << 31) - 1, 1 << 31, "from 0 to 2147483647"),
    (lambda n: repeat("extern void f(bit p{n});", n), 100, 101, "more than 100 overloads"),
    (lambda n: f"extern void f({repeat('bit p{n}, ', n - 1)}bit q);", 1000, 1001, "parameters"),
    (lambda n: "#define M0 ;\n" + repeat("#define M{m} M{n} M{n}\n", n) + f"M{n}",
     12, 60, "expand"),
    (lambda n: "#define C(a) D(a)\n#define D(a) a##a\nconst bit " + f"{'C(' * n}x{')' * n} = 0;",
     10, 60, "expand"),
    (lambda n: f"#define I(a) a\n{'I(' * n};{')' * n}", 200, 201, "nested more than 200"),
    (lambda n: f"#if {'(' * n}1{')' * n}\n#endif", 199, 100_000, "nested more than 200"),
    (lambda n: '#include "empty.p4"\n' * n, 10_000, 10_001, "more than 10000 files"),
    (lambda n: '#include "large.p4"\n' * n, 63, 64, "larger than 64 MiB"),
]


class Limits(Case):
    def test_each_limit(self) -> None:
        self.write("empty.p4", "")
        self.write("large.p4", "/*" + " " * ((1 << 20) - 4) + "*/")
        for make, within, beyond, message in LIMITS:
            with self.subTest(make(2)):
                self.pinhole("opt", self.write("in.p4", make(within)))
                self.write("in.p4", make(beyond))
                self.assertIn(message, self.messages("opt", "in.p4", status=1))

    def test_files_that_include_each_other(self) -> None:
        self.write("a.p4", '#include "b.p4"\n')
        self.write("b.p4", '#include "a.p4"\n')
        self.assertIn("nested more than 200 deep", self.messages("check", "a.p4", status=1))

    def test_constants_that_fill_memory(self) -> None:
        text = "const int a = 1 << 65000;" + repeat("const bool c{n} = a + {n} == 0;", 35_000)
        self.assertIn("more than 256 MiB",
                      self.messages("opt", "--flatten", self.write("in.p4", text), status=1))

    def test_errors_stop(self) -> None:
        messages = self.messages("check", self.write("in.p4", "const bit a = b;\n" * 99), status=1)
        self.assertEqual(messages.count(": error: "), 51)
        self.assertIn("stopping after 50 errors", messages)

    def test_long_chains_of_constants_and_macros(self) -> None:
        count = 20_000
        text = ("const int c0 = 0;\n#define M0 1\n" +
                repeat("const int c{m} = c{n} + 1;\n#define M{m} M{n}\n", count) +
                f"typedef bit<(c{count} + M{count})> t;")
        self.write("in.p4", text)
        self.assertIn(f"bit<{count + 1}> t;", self.printed("opt", "--flatten", "in.p4"))


if __name__ == "__main__":
    main()
