"""`pinhole stats`, on shaders small enough to count by eye."""

from support import EXAMPLES, Case, compute_shader, main


class Stats(Case):
    def table(self, kind: str, *arguments: str) -> dict[str, tuple[int, int]]:
        rows = self.json("stats", "--top=100000", *arguments)[kind]["top"]
        return {row["text"]: (row["count"], row["files"]) for row in rows}

    def shapes_of(self, body: str) -> dict[str, int]:
        self.shader(compute_shader("uint a = u[0], b = u[1], c = u[2];" + body))
        return {text: count
                for text, (count, _) in self.table("shapes", "-O0", "-fssa", "in.spv").items()}

    def test_counts_add_up_over_files(self) -> None:
        files = (self.shader(compute_shader("u[0] = u[1] * u[2];"), "a.spv"),
                 self.shader(compute_shader("u[0] = u[1]; barrier();"), "b.spv"))
        self.assertEqual(self.table("instructions", *files),
                         {"access": (5, 2), "load": (3, 2), "store": (2, 2), "return": (2, 2),
                          "mul": (1, 1), "OpControlBarrier": (1, 1)})
        self.assertEqual(self.table("pairs", *files),
                         {"load(access)": (3, 2), "store(access)": (2, 2), "mul(load)": (2, 1),
                          "store(mul)": (1, 1), "store(load)": (1, 1)})
        self.assertEqual(self.table("triples", *files),
                         {"mul(load(access))": (2, 1), "store(mul(load))": (2, 1),
                          "store(load(access))": (1, 1)})

    def test_it_counts_what_the_flags_leave(self) -> None:
        self.assertNotIn("add(x, 0)", self.table("shapes", self.shader()))
        self.assertIn("add(x, 0)", self.table("shapes", "in.spv", "-fno-add-zero"))
        self.assertIn("call", self.table("instructions", "in.spv", "-O0"))

    def test_commuted_forms_are_one_shape(self) -> None:
        self.assertEqual(self.shapes_of("u[3] = a * 7u + b; u[4] = c + 9u * a;"),
                         {"add(mul(x, #a), y)": 2})
        self.assertEqual(self.shapes_of("u[3] = (a | b) + (a & b); u[4] = (c & b) + (b | c);"),
                         {"add(and(x, y), or(x, y))": 2})
        self.assertEqual(self.shapes_of("u[3] = (a - b) - c; u[4] = c - (a - b);"),
                         {"sub(sub(x, y), z)": 1, "sub(x, sub(y, z))": 1})

    def test_a_value_that_comes_again_keeps_its_name(self) -> None:
        self.assertEqual(self.shapes_of("uint d = a / b; u[3] = d - (c & d);"),
                         {"sub(x, and(x, y))": 1, "and(udiv(x, y), z)": 1})

    def test_a_shape_is_a_pattern_that_fires(self) -> None:
        (shape,) = self.shapes_of("u[3] = (a ^ 5u) * (b >> 1u);").keys() - {"lshr(x, 1)"}
        self.write("mine.rules", f"found: {shape} => x for wrap")
        rewrites = self.report("in.spv", "--rules=mine.rules", "--trust-rules", "-fopt-info")
        self.assertIn("found", [item["name"] for item in rewrites["rewrites"]])

    def test_text_shows_the_commonest_first(self) -> None:
        files = [self.example(name) for name in EXAMPLES]
        everything = self.json("stats", "--top=100000", *files)
        sections = self.printed("stats", "--top=3", *files).split("\n\n")
        total = everything["instructions"]["total"]
        self.assertEqual(sections[0], f"{total} instructions in {len(files)} files")
        for kind, text in zip(("instructions", "pairs", "triples", "shapes"), sections[1:],
                              strict=True):
            rows = everything[kind]["top"]
            self.assertEqual(rows, sorted(rows, key=lambda row: (-row["count"], row["text"])))
            self.assertEqual(sum(row["count"] for row in rows), everything[kind]["total"])
            self.assertEqual([line.split(None, 3)[3] for line in text.splitlines()[1:]],
                             [row["text"] for row in rows[:3]])

    def test_a_bad_file_is_left_out(self) -> None:
        counted = self.json("stats", self.write("bad.spv", "text"), self.shader(), status=1)
        self.assertEqual(counted, self.json("stats", "in.spv"))


if __name__ == "__main__":
    main()
