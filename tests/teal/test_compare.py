"""`pinhole compare`, on pairs whose difference is known."""

from generator import INNER_CALL
from harness import Case, program
from support import main

# Checks that random scenarios would never get past.
GUARDS = """
txna ApplicationArgs 0; method "move(uint64,byte[])void"; ==; assert
txn Sender; byte "owner"; app_global_get; ==; assert
txn GroupIndex; int 1; -; gtxns Receiver; global CurrentApplicationAddress; ==; assert
txna ApplicationArgs 2; dup; int 0; extract_uint16; int 2; +; swap; len; ==; assert
txna ApplicationArgs 1; btoi; int 3; *; int 300000021; ==; assert
byte "b"; int 40; int 8; box_extract; btoi; int 123456; >; assert
"""
PAYMENT = ("itxn_begin; int pay; itxn_field TypeEnum; txn Sender; itxn_field Receiver; int {};"
           "itxn_field Amount; itxn_submit")


class Compare(Case):
    def differ(self, first: str, second: str, what: str, *options: str) -> None:
        sources = [program(f"{GUARDS}{code}; int 1") for code in (first, second)]
        report = self.compare(*sources, *options, status=1)
        self.assertIn(what, report["difference"])
        outcomes = [self.evaluate(source, report["scenario"]) for source in sources]
        self.assertNotEqual(outcomes[0], outcomes[1])
        self.assertTrue(outcomes[0]["approved"] or outcomes[1]["approved"])

    def test_lost_and_added_failures(self) -> None:
        for check in ["txna ApplicationArgs 5; pop", "txn Fee; txn Amount; +; pop",
                      'byte "n"; app_global_get; int 0; +; pop', "txn Note; btoi; pop",
                      "txn Amount; int 987654321; !=; assert", "txn Lease; balance; pop",
                      "int 1; txn Amount; /; pop", "int 1; dupn 250; dupn 250; dupn 250; dupn 250"]:
            with self.subTest(check):
                if "dupn" in check:
                    self.differ("", check + "; return", "the first approves")
                else:
                    self.differ(check, "", "the second approves")
                    self.differ("", check, "the first approves")

    def test_boundary(self) -> None:
        self.differ("txn Amount; int 5000; <; assert", "txn Amount; int 5000; <=; assert",
                    "approves")

    def test_effects(self) -> None:
        self.differ('byte "a"; log', 'byte "b"; log', 'log 0 is "a" in the first and "b"')
        self.differ('byte "k"; int 1; app_global_put', "", 'global state "k"')
        self.differ("", 'int 0; byte "k"; app_local_del', 'local state "k"')
        self.differ('byte "b"; int 0; byte "x"; box_replace', "", 'box "b"')
        self.differ(PAYMENT.format(1), PAYMENT.format(2), "Amount of inner transaction 0")

    def test_reads_that_change(self) -> None:
        read = "global CurrentApplicationAddress; balance"
        self.differ(f"{PAYMENT.format(1)}; {read}; itob; log",
                    f"{read}; {PAYMENT.format(1)}; itob; log", "log 0")

    def test_keys_that_may_be_the_same(self) -> None:
        read, write = 'byte "k"; app_global_get', "txn Note; int 7; app_global_put"
        self.differ(f"{write}; {read}; itob; log", f"{read}; {write}; itob; log", "")

    def test_slots_that_may_be_the_same(self) -> None:
        write = "txn Note; btoi; int 7; stores"
        self.differ(f"{write}; load 77; itob; log", f"load 77; {write}; itob; log", "log 0")
        read = "txn Amount; loads; itob; log"
        self.differ(f"int 7; store 201; {read}", read, "log 0")

    def test_slots_count_only_if_they_are_named(self) -> None:
        first, second = program("int 5; store 7; int 1"), program("int 1")
        self.assertFalse(self.compare(first, second)["differs"])
        self.assertFalse(self.compare(first, second, "--keep-slots=6,8")["differs"])
        self.compare(first, second, "--keep-slots=7", status=1)
        self.compare(first + "// pinhole: keep-slots 7", second, status=1)

    def test_all_slots_are_those_that_have_numbers(self) -> None:
        source = program("int 5; store @a; int 6; store 7; load @a")
        self.compare(source, source.replace("@a", "0"), "--keep-slots=all")
        self.compare(source, source.replace("store 7", "store 8"), "--keep-slots=all", status=1)

    def test_cost(self) -> None:
        cheap, dear = program("int 1"), program("int 0; !")
        self.assertEqual([side["dearest_cost"] for side in self.compare(cheap, dear)["programs"]],
                         [1, 2])
        self.compare(dear, cheap, "--check-cost")
        self.assertIn("cost", self.compare(cheap, dear, "--check-cost", status=1)["difference"])

    def test_cost_up_to_an_inner_call(self) -> None:
        late, early = (program(code) for code in (f"{INNER_CALL}; int 1", f"int 1; {INNER_CALL}"))
        self.compare(early, late, "--check-cost")
        self.assertIn("up to an inner call",
                      self.compare(late, early, "--check-cost", status=1)["difference"])

    def test_a_loop_that_never_ends(self) -> None:
        endless = program("x: b x")
        self.compare(program("int 1"), endless, status=1)
        self.assertFalse(self.compare(endless, endless)["checked"])
        self.compare(program("int 1"), program("int 9000; x: int 1; -; dup; bnz x; !"))

    def test_templates_vary(self) -> None:
        report = self.compare(program("int TMPL_A; int 77; !="), program("int 1"), status=1)
        self.assertEqual(report["scenario"]["templates"], {"TMPL_A": 77})

    def test_coverage(self) -> None:
        source = program(GUARDS + "txn Amount; switch a b; err; a: int 0; bz b; err; b: int 1")
        report = self.compare(source, source)
        self.assertTrue(report["checked"])
        self.assertEqual([report["programs"][0][key] for key in (
            "branches", "branches_reached", "approvable_branches", "approvable_branches_approved",
            "asserts", "asserts_held_and_failed")], [5, 4, 3, 3, 6, 6])
        self.assertIn(b"reached 4 of 5 branches (80%)",
                      self.pinhole("compare", "a.teal", "b.teal").stdout)
        self.assertEqual(self.compare(source, source), report)

    def test_what_is_not_checked_is_named(self) -> None:
        for code, name in [("global OpcodeBudget", "OpcodeBudget"),
                           ("byte 0x; mimc BN254Mp110; len", "mimc")]:
            report = self.compare(program(code), program(code))
            self.assertFalse(report["checked"])
            self.assertIn(name, report["programs"][0]["not_checked"])
            self.assertIn(name.encode(), self.pinhole("compare", "a.teal", "b.teal").stdout)

    def test_bad_input(self) -> None:
        good, bad = self.write("good.teal", program("int 1")), self.write("bad.teal", "\nnonsense")
        self.assertIn(b"bad.teal:2:1: error", self.pinhole("compare", good, bad, status=1).stderr)
        self.assertIn(b"bad.teal:2:1: error", self.pinhole("compare", bad, good, status=1).stderr)
        self.pinhole("compare", good, status=2)


if __name__ == "__main__":
    main()
