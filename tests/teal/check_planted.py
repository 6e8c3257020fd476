"""Plants one fault at a time in the public example contracts, and counts those that compare finds.

Some of the changes alter nothing that can be seen, so not all can be found. Each scenario that
compare prints must show the difference again under `pinhole run`.
"""

import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from harness import SHARED, finish, output_of, pinhole, shared_programs, sweep_options
from support import require_folder

FAULTS = {"assert": "pop", "==": "!=", "<": "<=", "<=": "<", ">": ">=", ">=": ">", "+": "|",
          "-": "^", "&&": "||", "||": "&&", "bz": "bnz", "bnz": "bz", "log": "pop",
          "concat": "swap; concat", "app_global_put": "pop; pop", "*": "+"}
LEAST_SHARE = 0.7


def replays(paths: list[Path], scenario: Path) -> bool:
    outcomes = [json.loads(output_of("run", "--json", path, "--scenario", scenario))
                for path in paths]
    first, second = ([outcome[key] for key in ("approved", "logs", "changes", "inner_groups")]
                     for outcome in outcomes)
    return first != second


def main() -> None:
    parser = sweep_options(__doc__, 80)
    parser.add_argument("--verbose", action="store_true", help="list those that are missed")
    options = parser.parse_args()
    require_folder(SHARED)
    choices = random.Random(options.seed)
    paths = [path for path in shared_programs() if "examples" in path.parts
             and not re.search(r"OpcodeBudget|TMPL_|verify|\bec_", path.read_text())]
    planted, found = Counter[str](), Counter[str]()
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        changed, scenario = Path(folder, "changed.teal"), Path(folder, "scenario.json")
        while planted.total() < options.count:
            path, name = choices.choice(paths), choices.choice(list(FAULTS))
            lines = path.read_text().splitlines()
            places = [n for n, line in enumerate(lines) if line.split()[:1] == [name]]
            if not places:
                continue
            place = choices.choice(places)
            lines[place] = lines[place].replace(name, FAULTS[name], 1)
            changed.write_text("\n".join(lines))
            report = json.loads(pinhole("compare", "--json", path, changed).stdout)
            planted[name] += 1
            found[name] += report["differs"]
            if report["differs"]:
                scenario.write_text(json.dumps(report["scenario"]))
                if not replays([path, changed], scenario):
                    faults.append(f"{path}:{place + 1}: the scenario for '{name}' does not replay")
            elif options.verbose:
                print(f"missed: {path}:{place + 1}: {name} to {FAULTS[name]}")
    print(", ".join(f"{name} {found[name]}/{count}" for name, count in planted.items()))
    if found.total() < LEAST_SHARE * options.count:
        faults.append("too few were found")
    finish(faults, f"{found.total()} of {options.count} planted faults found")


if __name__ == "__main__":
    main()
