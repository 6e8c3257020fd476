"""The same modules with swapped bytes, a huge id bound and sparse huge ids.

None may make pinhole allocate much, which a build with AddressSanitizer enforces."""

import re
import tempfile
from collections import Counter
from pathlib import Path

from harness import binary, hostile, tools
from harness.script import Failure, option_parser, run_test

# A little below the specification's limit of 0x3FFFFF, to leave room for new ids.
LEGAL_BOUND = 0x3F0000
# These may be rejected.
ILLEGAL_BOUNDS = (0x7FFFFFFF, 0xFFFFFFF0, 0xFFFFFFFF)
STRING_OR_ID = re.compile(r'"(?:[^"\\]|\\.)*"|%(\d+)', re.DOTALL)


def with_bound(module: Path, bound: int) -> bytes:
    words = binary.read_words(module)
    words[binary.BOUND_AT] = bound
    return binary.to_bytes(words)


def with_sparse_ids(module: Path, bound: int, scratch: Path) -> bytes:
    words = binary.read_words(module)
    stride = bound // words[binary.BOUND_AT]
    text = STRING_OR_ID.sub(lambda found: f"%{int(found[1]) * stride}" if found[1] else found[0],
                            tools.disassemble(module, "--raw-id"))
    env = f"spv{words[1] >> 16}.{words[1] >> 8 & 0xFF}"
    tools.run_checked([tools.find("spirv-as"), "--preserve-numeric-ids", "--target-env", env,
                       "-", "-o", scratch], stdin=text)
    return scratch.read_bytes()


def opcode_counts(data: bytes) -> Counter[int]:
    return Counter(opcode for _, opcode, _ in binary.instruction_spans(binary.to_words(data)))


def check_module(pinhole: Path, module: Path, scratch: Path) -> None:
    plain = hostile.optimize_or_reject(pinhole, module.read_bytes())
    if plain is None:
        raise Failure("it is rejected as it stands")
    swapped = hostile.optimize_or_reject(pinhole, binary.swap_bytes(module.read_bytes()))
    if swapped != binary.swap_bytes(plain):
        raise Failure("swapped input does not give the same output, swapped")
    for bound in (LEGAL_BOUND, *ILLEGAL_BOUNDS):
        for what, data in ((f"a bound of {bound:#x}", with_bound(module, bound)),
                           (f"ids up to {bound:#x}", with_sparse_ids(module, bound, scratch))):
            try:
                output = hostile.optimize_or_reject(pinhole, data)
                if output and opcode_counts(output) != opcode_counts(plain):
                    raise Failure("it is optimized differently")
                if bound == LEGAL_BOUND:
                    if output is None:
                        raise Failure("it is rejected")
                    scratch.write_bytes(output)
                    tools.validate(scratch, ["--scalar-block-layout"])
            except Failure as failure:
                raise Failure(f"with {what}, {failure}") from None


def main() -> None:
    parser = option_parser(__doc__)
    hostile.add_sample_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        samples = hostile.build_samples(options, Path(folder))
        for name, module in samples.items():
            try:
                check_module(options.pinhole, module, Path(folder) / "scratch.spv")
            except Failure as failure:
                raise Failure(f"{name}: {failure}") from None
    print(f"{len(samples)} modules passed")


if __name__ == "__main__":
    run_test(main)
