"""The sources keep to their layers, and the check of that can fail."""

import subprocess
import sys

from support import ROOT, Case, main


class Layers(Case):
    def check(self, source: object) -> tuple[int, str]:
        finished = subprocess.run([sys.executable, ROOT / "scripts/check_layers.py", str(source)],
                                  capture_output=True, text=True)
        return finished.returncode, finished.stderr

    def test_they_hold(self) -> None:
        self.assertEqual(self.check(ROOT / "src"), (0, ""))

    def test_breaches_are_found(self) -> None:
        self.write("targets/one/a.c", '#include "targets/one/a.h"\n#include "ir/type.h"\n')
        self.write("targets/two/a.h", '/* exit(1) */ const char *text = "puts(x)";')
        self.assertEqual(self.check(self.folder), (0, ""))
        for name, text in [("ir/a.c", '#include "passes/pass.h"'),
                           ("passes/a.c", '#include "prove/prove.h"'),
                           ("passes/a.c", '#include "../cli/cli.h"'),
                           ("targets/one/b.c", '#include "targets/two/a.h"'),
                           ("driver/a.c", '#include "targets/two/a.h"'),
                           ("base/a.c", "void f(void) { exit(1); }"),
                           ("other/a.c", "")]:
            with self.subTest(name=name, text=text):
                self.write(name, text)
                status, message = self.check(self.folder)
                (self.folder / name).unlink()
                self.assertEqual(status, 1)
                self.assertIn(name, message)


if __name__ == "__main__":
    main()
