"""Checks that each pass and step has a case, pass-NAME.*, that shows what -fno-NAME turns off.

With the flag, the result must be valid and compute the same, but miss what the case expects of its
code. A later -fNAME must bring that back."""

import json
import tempfile
from pathlib import Path

import check_case
from harness import tools
from harness.device import Device
from harness.script import Failure, absolute_path, option_parser, run_test


def pass_names(pinhole: Path) -> list[str]:
    listing = json.loads(tools.run_checked([pinhole, "passes", "--json"]).stdout)
    names = [entry["name"] for entry in listing if entry["on_ir"]]
    if not names:
        raise Failure("`pinhole passes` lists nothing")
    return names


def check_flag(name: str, case: check_case.Case, pinhole: Path, device: Device,
               folder: Path) -> None:
    original, optimized = folder / "in.spv", folder / "out.spv"
    flags = [*case.words("flags"), f"-fno-{name}"]
    check_case.build(case, original)
    tools.optimize(pinhole, original, optimized, [*flags, f"-f{name}"])
    check_case.check_code(case, optimized)

    tools.optimize(pinhole, original, optimized, flags)
    tools.validate(optimized, check_case.validator_flags(case))
    if case.keys & check_case.OUTPUT_HEADERS:
        check_case.check_output(case, device, original, optimized)
    try:
        check_case.check_code(case, optimized)
    except Failure:
        return
    raise Failure("the case holds without it")


def main() -> None:
    parser = option_parser(__doc__, runs_shaders=True)
    parser.add_argument("cases", type=absolute_path, help="the folder of cases")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Device(options.runner) as device:
        for name in pass_names(options.pinhole):
            source = next(options.cases.glob(f"pass-{name}.*"), None)
            if source is None:
                raise Failure(f"there is no case pass-{name}.*")
            try:
                check_flag(name, check_case.Case(source), options.pinhole, device, Path(folder))
            except Failure as failure:
                raise Failure(f"{name}: {failure}") from None


if __name__ == "__main__":
    run_test(main)
