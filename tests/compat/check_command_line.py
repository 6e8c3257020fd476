"""Checks pinhole-spirv-opt's command line, and that `pinhole opt` has the same abilities."""

import re
import struct
import subprocess
import tempfile
from pathlib import Path

from harness import binary, tools
from harness.script import Failure, absolute_path, option_parser, run_test

MANUAL = Path(__file__).resolve().parents[2] / "docs/spirv-opt.md"
SHADER = """#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const float scale = 1.5;
layout(constant_id = 2) const uint spare_constant = 3;
layout(binding = 0) buffer Data { float values[]; };
layout(binding = 1) uniform SpareBlock { float unread; };
layout(push_constant) uniform SparePush { float unpushed; };
float twice(float x) { if (x < 0) return 0; return x * 2; }
void main() { for (int i = 0; i < 4; i++) values[i] = twice(values[i]) * scale; }
"""
VALUES = {"--target-env": ["--target-env=vulkan1.1"], "--max-id-bound": ["--max-id-bound=5000000"],
          "--set-spec-const-default-value": ["--set-spec-const-default-value", "1:2.5"],
          **{flag: [flag, "2"] for flag in ("--loop-fission", "--loop-fusion",
                                            "--loop-unroll-partial", "--loop-peeling-threshold")}}
TESTED_APART = ("-o", "-h", "--help", "--version", "-Oconfig", "--print-all", "--time-report")
OP_ENTRY_POINT, OP_STORE = 15, 62


def require(truth: object, claim: str) -> None:
    if not truth:
        raise Failure(f"it should hold that {claim}")


def last_offset(words: list[int], wanted: int) -> int:
    return max(at for at, opcode, _ in binary.instruction_spans(words) if opcode == wanted)


def documented_flags() -> dict[str, str]:
    """Whether the manual's table calls each flag same, stronger, weaker or refused."""
    rows = re.findall(r"^\| (.*?) \| (same|stronger|weaker|refused) \|", MANUAL.read_text(), re.M)
    return {flag: verdict for flags, verdict in rows for flag in re.findall(r"`(-[-\w]+)", flags)}


class Checks:
    def __init__(self, program: Path, pinhole: Path, folder: Path) -> None:
        self.program, self.pinhole, self.folder = program, pinhole, folder
        self.input, self.output = folder / "in.spv", folder / "out.spv"
        (folder / "in.comp").write_text(SHADER)
        tools.build(folder / "in.comp", "vulkan1.1", self.input)
        self.module = self.input.read_bytes()

    def run(self, *arguments: str | Path, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([self.program, *arguments], input=stdin, capture_output=True,
                              timeout=tools.HANG_SECONDS)

    def optimize(self, *flags: str) -> bytes:
        finished = self.run(*flags, self.input, "-o", self.output)
        require(finished.returncode == 0 and not finished.stdout + finished.stderr,
                f"{flags} succeeds in silence: {finished.stderr!r}")
        return self.output.read_bytes()

    def listing(self, *flags: str) -> str:
        self.optimize(*flags)
        return tools.disassemble(self.output)

    def fail(self, reason: str, *flags: str, stdin: bytes = b"") -> None:
        self.output.write_bytes(b"old")
        finished = self.run(*flags, "-o", self.output, stdin=stdin or self.module)
        message = finished.stderr.decode().strip().rpartition("\n")[2]
        require(finished.returncode == 1 and message.startswith("error: ") and reason in message,
                f"{flags} fails with {reason!r}: {finished.returncode} {finished.stderr!r}")
        require(self.output.read_bytes() == b"old", f"the old output survives {flags}")

    def check_files_and_streams(self) -> None:
        require(self.optimize() == self.module, "with no pass the module is copied")
        optimized = self.optimize("-O")
        require(len(optimized) < len(self.module), "-O optimizes")
        require(optimized[:12] == self.module[:12], "the version and generator stay")
        for arguments in ["-o", "-", "-O"], ["-O", "-", "-o", "-"]:
            require(self.run(*arguments, stdin=self.module).stdout == optimized,
                    "standard input and output work")
        self.output.write_bytes(self.module)
        self.run(self.output, "-O", "-o", self.output)
        require(self.output.read_bytes() == optimized, "the output may be the input")
        for flags in ["--strip-debug"], ["-O"], ["--freeze-spec-const", "-Os", "--compact-ids"]:
            swapped = self.run(*flags, "-o", "-", stdin=binary.swap_bytes(self.module)).stdout
            require(binary.swap_bytes(swapped) == self.optimize(*flags), "the byte order stays")

    def check_reports(self) -> None:
        version, usage = self.run("--version"), self.run("--help")
        require(version.returncode == 0 and version.stderr and not version.stdout,
                "--version works")
        require(usage.returncode == 0 and b"not a validator" in usage.stdout, "--help works")
        report = self.run("-O", "--print-all", "--time-report", "-o", "-", stdin=self.module)
        require(report.stderr.count(b"OpEntryPoint") == 2 and b"CPU time" in report.stderr
                and report.stdout == self.optimize("-O"), "reports go to standard error")

    def check_errors(self) -> None:
        require(self.run(self.input).returncode == 1, "-o is required")
        self.fail("unknown flag '-O2'", "-O2")
        self.fail("did you mean '--strip-debug'", "--strip-debg")
        self.fail("takes no value", "--ccp=1")
        self.fail("takes a number", "--loop-fission", "many")
        self.fail("more than one input", "a.spv", "b.spv")
        self.fail("missing.spv", str(self.folder / "missing.spv"))
        self.fail("GLSL source", stdin=b"#version 450")
        self.fail("too new for vulkan1.0", "--target-env=vulkan1.0")
        self.fail("unknown target environment", "--target-env=vulkan9")
        self.fail("at least", "--max-id-bound=100")
        self.fail("two values", "--set-spec-const-default-value", "1:2 1:3")
        self.fail("expected ID:VALUE", "--set-spec-const-default-value=1")

    def check_id_limit(self) -> None:
        large = self.module[:12] + struct.pack("I", 5000000) + self.module[16:]
        self.fail("--max-id-bound", stdin=large)
        require(self.run("--max-id-bound=5000000", "-o", "-", stdin=large).stdout == large,
                "--max-id-bound raises the limit")

    def check_positions_survive_edits(self) -> None:
        words = binary.to_words(self.module)
        at = last_offset(words, OP_STORE)
        words[at + 2] = words[binary.BOUND_AT] + 7
        for flags in ["-O"], ["--strip-debug", "--freeze-spec-const", "-O"]:
            self.fail(f"word {at}: ", *flags, stdin=binary.to_bytes(words))

    def check_validation(self) -> None:
        words = binary.to_words(self.module)
        at = last_offset(words, OP_ENTRY_POINT)
        words[at + 1] = 4  # A fragment shader has no workgroup size.
        require(self.run("-o", "-", stdin=binary.to_bytes(words)).returncode == 0,
                "only spirv-val minds")
        self.fail("spirv-val rejects", "--validate-after-all", stdin=binary.to_bytes(words))
        self.optimize("-O", "--validate-after-all", "--target-env=vulkan1.1",
                      "--scalar-block-layout")

    def check_config(self) -> None:
        config = self.folder / "flags"
        config.write_text("# -O2 is only a comment\n--strip-debug  -Os \r\n\n--loop-fission 3\n")
        require(self.optimize(f"-Oconfig={config}") == self.optimize("--strip-debug", "-Os"),
                "-Oconfig reads flags")
        config.write_text(f"-Oconfig={config}")
        self.fail("cannot be used", f"-Oconfig={config}")

    def check_values(self) -> None:
        flag = "--set-spec-const-default-value"
        require("OpSpecConstant %float 4" in self.listing(flag, "1:3 99:1", f"{flag}=1:4"),
                "the later value wins, and an unknown id is passed over")
        for flags in [flag, "2:-1"], [flag, "2:4294967296"], [flag, "1:x"], [flag, "1:1e99"]:
            finished = self.run(*flags, "-o", "-", stdin=self.module)
            require(finished.stdout == self.module and finished.stderr.startswith(b"warning: "),
                    f"{flags} is left out with a warning")
            finished_opt = tools.run([self.pinhole, "opt", *flags, self.input, "-o", self.output])
            require(finished_opt.returncode == 1, f"pinhole opt refuses {flags}")
        late = self.run("--freeze-spec-const", flag, "1:4", "-o", "-", stdin=self.module)
        require(late.stderr and late.stdout == self.optimize("--freeze-spec-const"),
                "a frozen constant cannot be set")

    def check_what_stays(self) -> None:
        spares = ("SpareBlock", "SparePush", "spare_constant")
        for flags, kept in ((["-O"], []), (["-O", "--preserve-bindings"], spares[:1]),
                            (["-Os", "--preserve-spec-constants"], spares[2:]),
                            (["-O", "--preserve-bindings", "--preserve-interface"], spares[:2]),
                            (["--eliminate-dead-const"], spares[:2]),
                            (["--eliminate-dead-variables"], spares[2:]),
                            (["--ssa-rewrite"], spares)):
            listing = self.listing(*flags)
            require([name for name in spares if name in listing] == list(kept),
                    f"{flags} keeps {kept}")

    def check_single_passes(self) -> None:
        require("OpFunctionCall" in self.listing("--ssa-rewrite", "--ccp"), "only inlining inlines")
        require("OpPhi" in self.listing("--ssa-rewrite"), "--ssa-rewrite makes phis")
        require("OpFunctionCall" not in self.listing("--inline-entry-points-exhaustive"),
                "it inlines")
        repairs = ["--fix-storage-class", "--interpolate-fixup", "--fix-opextinst-opcodes",
                   "--legalize-multidim-array"]
        require(self.optimize(*repairs) == self.module, "repairs leave a legal module alone")
        require(self.listing("--merge-return").count("OpReturnValue") == 1, "returns are merged")

    def check_numbering(self) -> None:
        self.optimize("-O", "--compact-ids")
        ids = set(re.findall(r"%(\d+)", tools.disassemble(self.output, "--raw-id")))
        require(len(ids) + 1 == binary.read_words(self.output)[binary.BOUND_AT], "ids have no gaps")
        compacted = self.optimize("--compact-ids")
        require(compacted != self.module, "the input is not compact already")
        require(self.run("--canonicalize-ids", "-o", "-", stdin=compacted).stdout
                == self.optimize("--canonicalize-ids"),
                "canonical ids do not depend on the old ones")

    def check_pinhole_opt_agrees(self) -> None:
        flags = ["-Os", "--strip-debug", "--set-spec-const-default-value", "0:8 1:0.25",
                 "--freeze-spec-const", "--preserve-bindings", "--compact-ids"]
        expected = self.optimize(*flags)
        tools.run_checked([self.pinhole, "opt", *flags, self.input, "-o", self.output])
        require(self.output.read_bytes() == expected, "pinhole opt gives the same module")

    def check_manual(self) -> None:
        documented = documented_flags()
        usage = tools.run([tools.find("spirv-opt"), "--help"]).stdout
        missing = set(re.findall(r"^  (-[-\w]+)", usage, re.M)) - set(documented)
        require(not missing or not tools.is_current("spirv-val"), f"the manual has {missing}")
        for flag, verdict in documented.items():
            if verdict == "refused":
                self.fail(f"{flag} is not supported", flag)
            elif flag not in TESTED_APART:
                self.optimize(*VALUES.get(flag, [flag]))
                tools.validate(self.output, ["--target-env", "vulkan1.1"])


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--main-program", type=absolute_path, required=True, help="pinhole itself")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        checks = Checks(options.pinhole, options.main_program, Path(folder))
        for name in vars(Checks):
            if name.startswith("check_"):
                getattr(checks, name)()


if __name__ == "__main__":
    run_test(main)
