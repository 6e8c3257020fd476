"""--fuel=N makes exactly the first N rewrites, and the output is valid for every N."""

from support import EXAMPLES, Case, compute_shader, main

# Most passes and steps have work here, and one rule inserts an instruction.
BUSY = compute_shader("""
    Pair pair = Pair(vec4(f[0], f[1], 2.0, 3.0), 2u);
    pair.v.zw = pair.v.yx;
    for (uint i = 0u; i < u[0]; i++) {
        if (pair.n + 1u == 3u) u[1] += pick(i) * 4u; else break;
        switch (pair.n) { case 1u: u[2] = 0u; case 2u: u[3] = ~(~u[3] & ~i); break; }
    }
    [[unroll]] for (int i = 0; i < 2; i++) f[i] = pair.v.wzyx[i] * 1.0 + f[4] + f[4];
    uint same = u[9];
    if (u[10] > 0u) { u[11] = 1u; same = same * 1u; }
    do { u[5] = u[6] * u[7] + u[6] * same; } while (pair.n == 0u);
""", """
    #extension GL_EXT_control_flow_attributes : require
    struct Pair { vec4 v; uint n; };
    uint pick(uint x) { if (x > 9u) return x - x; return x + 0u; }
""")

SAMPLES_PER_EXAMPLE = 8


class Fuel(Case):
    def sweep(self, module: str, samples: int | None, level: str = "-O") -> set[str]:
        everything = self.report(module, level, "-fopt-info")["rewrites"]
        total = len(everything)
        for fuel in range(0, total, 1 + total // samples if samples else 1):
            made = self.report(module, level, "-fopt-info", f"--fuel={fuel}")["rewrites"]
            self.assertEqual(made, everything[:fuel])
            self.assert_valid(self.read("out.spv"), (module, fuel))
        for fuel in (total, total + 1, 2**64 - 1):
            self.assertEqual(self.optimized(module, level, f"--fuel={fuel}"),
                             self.optimized(module, level))
        return {item["name"] for item in everything}

    def test_every_amount(self) -> None:
        names = self.sweep(self.shader(BUSY), None)
        self.assertLessEqual({"constant-folding", "copy-propagation", "combine-lanes", "add-zero",
                              "value-numbering", "redundant-loads", "dead-branches", "inline",
                              "ssa", "unroll", "dead-code", "dead-globals"}, names)

    def test_every_amount_for_size(self) -> None:
        self.sweep(self.shader(BUSY), None, "-Os")

    def test_the_examples(self) -> None:
        for name in EXAMPLES:
            self.sweep(self.example(name), SAMPLES_PER_EXAMPLE)

    def test_with_debug_information(self) -> None:
        self.sweep(self.example(EXAMPLES[0], "-g"), SAMPLES_PER_EXAMPLE)

    def test_each_unit_is_one_firing(self) -> None:
        self.shader(compute_shader("u[0] = u[1] + 0u; u[2] = u[3] + 0u; u[4] = u[5] + 0u;"))
        for fuel in range(4):
            module = self.optimized("in.spv", "-O0", "-fadd-zero", f"--fuel={fuel}")
            self.assertEqual(self.disassembled(module).count("OpIAdd"), 3 - fuel)


if __name__ == "__main__":
    main()
