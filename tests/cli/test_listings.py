"""The commands `rules` and `passes`."""

import re

from support import ROOT, Case, main


def names_in(text: str) -> list[str]:
    return re.findall(r"^([a-z][\w-]*):", text, re.MULTILINE)


class Rules(Case):
    def test_every_rule_of_the_sources_is_listed(self) -> None:
        expected = [(path.stem, name) for folder in ("", "stack", "teal", "riscv", "p4")
                    for path in sorted((ROOT / "rules" / folder).glob("*.rules"))
                    for name in names_in(path.read_text())]
        self.assertGreater(len(expected), 100)
        self.assertEqual([(rule["file"], rule["name"]) for rule in self.json("rules")], expected)
        self.assertEqual(names_in(self.printed("rules")), [name for _, name in expected])

    def test_a_file_name_lists_its_rules(self) -> None:
        self.assertEqual(names_in(self.printed("rules", "shifts")),
                         names_in((ROOT / "rules" / "shifts.rules").read_text()))

    def test_one_rule_is_explained(self) -> None:
        (rule,) = self.json("rules", "add-zero")
        self.assertEqual(list(rule), ["name", "file", "line", "rule", "status", "proof", "targets"])
        lines = (ROOT / "rules" / f"{rule['file']}.rules").read_text().splitlines()
        self.assertEqual(" ".join(lines[rule["line"] - 1].split()), f"add-zero: {rule['rule']}")
        self.assertIn("spirv", rule["targets"])
        text = self.printed("rules", "add-zero")
        for part in (rule["rule"], f"proof:   {rule['proof']}", "targets: spirv", "-fno-add-zero"):
            self.assertIn(part, text)

    def test_a_users_rule_has_its_own_status_and_targets(self) -> None:
        self.write("mine.rules", "unbounded: sub(x, x) => 0 for int\n")
        arguments = ("rules", "unbounded", "--rules", "mine.rules", "--trust-rules")
        (rule,) = self.json(*arguments)
        self.assertEqual((rule["file"], rule["line"], rule["status"]), ("mine", 1, "trusted"))
        self.assertNotIn("spirv", rule["targets"])
        self.assertIn("trusted without a proof", self.printed(*arguments))


class Passes(Case):
    def test_text_and_json_list_the_same(self) -> None:
        passes = {item["name"]: item for item in self.json("passes")}
        self.assertEqual(re.findall(r"^\S+", self.printed("passes"), re.MULTILINE), list(passes))
        self.assertIsNone(passes["simplify"]["part_of"])
        self.assertEqual(passes["constant-folding"]["part_of"], "simplify")
        self.assertIn("dominators", passes["ssa"]["needs"])
        self.assertIn("teal", [use["family"] for use in passes["inline"]["families"]])
        (use,) = passes["sub-const-to-add"]["families"]
        self.assertEqual((use["family"], use["on"]), ("p4", "only if asked for"))

    def test_every_listed_name_is_a_flag(self) -> None:
        names = [item["name"] for item in self.json("passes") + self.json("rules")]
        self.assertEqual(len(set(names)), len(names))
        self.assertEqual(self.optimized(self.shader(), *(f"-fno-{name}" for name in names)),
                         self.read("in.spv"))


if __name__ == "__main__":
    main()
