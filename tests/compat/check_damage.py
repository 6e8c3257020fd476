"""Changes words of valid and of illegal modules at random. With any flags, pinhole-spirv-opt must
then succeed, or fail with an error and no output."""

import random
import tempfile
from pathlib import Path

from check_combinations import EXTRAS
from harness import binary, tools
from harness.script import Failure, option_parser, positive, run_test

HERE = Path(__file__).resolve().parent


def damage(words: list[int], generator: random.Random) -> list[int]:
    words = list(words)
    for _ in range(generator.randint(1, 2)):
        at, _, length = generator.choice(list(binary.instruction_spans(words)))
        word = at + generator.randrange(length)
        if word == at:
            words[at] = binary.first_word(generator.randrange(1, 130), length)
        else:
            words[word] = generator.choice([generator.randrange(words[binary.BOUND_AT]), 0,
                                            generator.randrange(words[binary.BOUND_AT]),
                                            binary.WORD_MASK])
    return words


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--count", type=positive, default=25, help="runs for each module")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    generator = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        module, result = Path(folder) / "in.spv", Path(folder) / "out.spv"
        for source in sorted(HERE.glob("*/*.spvasm")):
            if not tools.build_sample(source, "vulkan1.2", module):
                continue
            words = binary.read_words(module)
            for _ in range(options.count):
                module.write_bytes(binary.to_bytes(damage(words, generator)))
                result.unlink(missing_ok=True)
                flags = [flag for flag in ["-Os", "--set-spec-const-default-value=0:3", *EXTRAS]
                         if generator.random() < 0.5]
                run = tools.run([options.pinhole, *flags, module, "-o", result])
                is_refused = run.stderr.strip().rpartition("\n")[2].startswith("error: ")
                if run.returncode != is_refused or result.exists() == is_refused:
                    raise Failure(f"{source.name} with {' '.join(flags)}: {tools.describe(run)}")


if __name__ == "__main__":
    run_test(main)
