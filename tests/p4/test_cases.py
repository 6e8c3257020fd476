"""The files in cases/ and errors/, which carry their own expectations.

In cases/, a line that ends in `// => TEXT` must become that text, and every other line must stay as
it is. A first line `// flags: ...` gives options. In errors/, a line that ends in `// error: TEXT`
must get a message with that text, and no other line may get any."""

import re
from pathlib import Path

from running import SHARED
from support import ROOT, Case, main

HERE = Path(__file__).parent


class Cases(Case):
    def test_rewrites(self) -> None:
        for path in sorted((HERE / "cases").glob("*.p4")):
            with self.subTest(path.name):
                text = path.read_text()
                header = re.match(r"// flags: (.*)", text)
                flags = header[1].replace("@", f"@{ROOT}/").split() if header else []
                expected = [re.sub(r"^( *).*?// => (.*)", r"\1\2 // => \2", line)
                            for line in text.splitlines()
                            if not ("--flatten" in flags and line.startswith(("#", "// flags")))]
                output = self.printed("opt", str(path), *flags)
                self.assertEqual([re.sub(r" +// =>", " // =>", line)
                                  for line in output.strip().splitlines()], expected)
                again = self.printed("opt", self.write("again.p4", output), *flags)
                self.assertEqual(again, output)

    def test_errors(self) -> None:
        for path in sorted((HERE / "errors").glob("*.p4")):
            with self.subTest(path.name):
                messages = self.messages("check", str(path), status=1)
                found = sorted(re.findall(r"^\S+:(\d+):\d+: error: (.*)", messages, re.M),
                               key=lambda error: int(error[0]))
                expected = [(str(number), line.partition("// error: ")[2])
                            for number, line in enumerate(path.read_text().splitlines(), 1)
                            if "// error: " in line]
                self.assertEqual([line for line, _ in found], [line for line, _ in expected],
                                 messages)
                for (line, message), (_, wanted) in zip(found, expected):
                    self.assertIn(wanted, message, f"line {line}")

    def test_faults_reported_against_p4c(self) -> None:
        if not SHARED.is_dir():
            self.skipTest(f"there is no {SHARED}")
        changes = {"fold-before-cast.p4": ["bit<5> f", "n = 5;"],
                   "slice-of-shift.p4": ["r = x[0:0] ++ 3w0;"]}
        for path in sorted((SHARED / "cases").glob("*.p4")):
            with self.subTest(path.name):
                output = self.printed("opt", "--flatten", str(path))
                for text in changes.get(path.name, [path.read_text()]):
                    self.assertIn(text, output)


if __name__ == "__main__":
    main()
