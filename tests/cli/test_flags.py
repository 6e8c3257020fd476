"""Levels and -f flags, judged by what spirv-dis finds in the output."""

from support import Case, compute_shader, main

ADD, NOT, CALL = "OpIAdd", "OpNot", "OpFunctionCall"


class Flags(Case):
    def expect(self, flags: str, *left: str) -> None:
        with self.subTest(flags):
            module = self.optimized(self.shader(), *flags.split())
            self.assert_valid(module)
            text = self.disassembled(module)
            self.assertEqual({name for name in (ADD, NOT, CALL) if name in text}, set(left))

    def test_levels(self) -> None:
        self.expect("")
        self.expect("-O")
        self.expect("-Os")
        self.expect("-O0 -O")
        self.expect("-O -O0", ADD, NOT, CALL)

    def test_level_0_copies(self) -> None:
        self.assertEqual(self.optimized("-O0", self.shader()), self.read("in.spv"))

    def test_level_0_still_checks(self) -> None:
        self.pinhole("opt", "-O0", self.write("bad.spv", "text"), "-o", "-", status=1)

    def test_level_0_with_one_flag_does_only_that(self) -> None:
        self.expect("-O0 -fadd-zero", NOT, CALL)
        self.expect("-fadd-zero -O0", NOT, CALL)
        self.expect("-O0 -finline", ADD, NOT)
        self.expect("-O0 -fint-arithmetic", NOT, CALL)

    def test_the_last_flag_about_a_rule_wins(self) -> None:
        self.expect("-fadd-zero -fno-add-zero", ADD)
        self.expect("-fno-add-zero -fadd-zero")

    def test_the_last_flag_about_a_file_wins(self) -> None:
        self.expect("-fint-arithmetic -fno-int-arithmetic", ADD)
        self.expect("-fno-int-arithmetic -fint-arithmetic")
        self.expect("-fno-int-arithmetic -fadd-zero")
        self.expect("-fadd-zero -fno-int-arithmetic", ADD)
        self.expect("-fno-add-zero -fint-arithmetic")

    def test_the_last_flag_about_a_pass_wins(self) -> None:
        self.expect("-finline -fno-inline", CALL)
        self.expect("-fno-inline -finline")

    def test_a_level_does_not_undo_a_flag(self) -> None:
        self.expect("-fno-inline -O", CALL)

    def test_the_target_gets_its_own_options(self) -> None:
        self.shader(compute_shader("u[0] = N;", "layout(constant_id = 3) const uint N = 5u;"))
        self.assertIn("OpName", self.disassembled(self.optimized("in.spv")))
        text = self.disassembled(self.optimized("--set-spec-const-default-value", "3:77", "in.spv",
                                                "--strip-debug"))
        self.assertNotIn("OpName", text)
        self.assertIn("OpSpecConstant %uint 77", text)

    def test_rules_need_their_pass(self) -> None:
        self.expect("-fno-simplify -fadd-zero", ADD, NOT)


if __name__ == "__main__":
    main()
