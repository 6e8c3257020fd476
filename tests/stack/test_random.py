"""Random programs do what the reference interpreter does, in every engine and once written back.

$PINHOLE_SEED picks the first program, and $PINHOLE_EFFORT multiplies their number."""

import os
import random
from collections.abc import Iterator

import generate
import harness
import reference
import support

FIRST_SEED = int(os.environ.get("PINHOLE_SEED", "0"))


def samples(first: int, count: int) -> Iterator[tuple[int, generate.Sample, reference.Machine]]:
    for seed in range(FIRST_SEED + first, FIRST_SEED + first + count * harness.EFFORT):
        sample = generate.sample(seed)
        try:
            yield seed, sample, reference.run(sample.language, sample.source, sample.stdin,
                                              sample.options)
        except reference.TooLong:
            pass


class RandomPrograms(harness.Case):
    def arguments(self, sample: generate.Sample) -> list[str]:
        return [self.write(f"p.{sample.language}", sample.source), *sample.options.flags()]

    def check(self, result: harness.Result, sample: generate.Sample, expected: reference.Machine,
              what: object) -> None:
        self.assertEqual((result.output, result.status),
                         (expected.output, int(expected.fault is not None)), (what, result.message))
        if expected.fault:
            line, column = reference.line_and_column(sample.source, expected.offset)
            self.assertRegex(result.message,
                             rf"^p\.\w+:{line}:{column}: error: (\w+: )?{expected.fault}\n$", what)

    def check_written(self, sample: generate.Sample, expected: reference.Machine, seed: int,
                      *flags: str) -> None:
        written = self.optimized(*self.arguments(sample), *flags)
        again = reference.run(sample.language, written, sample.stdin, sample.options)
        self.assertEqual((again.output, bool(again.fault)),
                         (expected.output, bool(expected.fault)), (seed, flags))
        self.assertLessEqual(len(written), len(sample.source), (seed, flags))
        if not expected.fault:
            self.assertLessEqual(again.steps, expected.steps, (seed, flags))

    def test_engines(self) -> None:
        faults = []
        for seed, sample, expected in samples(0, 150):
            faults.append(expected.fault)
            for engine in harness.ENGINES:
                result = self.run_program(*self.arguments(sample), *engine, stdin=sample.stdin)
                self.check(result, sample, expected, (seed, engine))
        # A generator whose programs all failed at once would test little.
        self.assertGreater(faults.count(None), len(faults) / 5)
        self.assertGreater(len(set(faults)), 6)

    def test_written_back(self) -> None:
        for seed, sample, expected in samples(1_000_000, 250):
            self.check_written(sample, expected, seed)

    def test_any_choice_of_passes(self) -> None:
        names = [entry["name"] for entry in self.json("passes")]
        for seed, sample, expected in samples(2_000_000, 80):
            chooser = random.Random(seed)
            flags = [f"-fno-{name}" for name in names if chooser.random() < 0.3]
            result = self.run_program(*self.arguments(sample), *flags, stdin=sample.stdin)
            self.check(result, sample, expected, (seed, flags))
            self.check_written(sample, expected, seed, *flags, f"--fuel={chooser.randrange(200)}")

    def test_step_limit_is_exact(self) -> None:
        for seed, sample, expected in samples(3_000_000, 30):
            if expected.fault or not expected.steps:
                continue
            for engine in harness.ENGINES:
                for missing in (0, 1):
                    result = self.run_program(*self.arguments(sample), *engine,
                                              f"--max-steps={expected.steps - missing}",
                                              stdin=sample.stdin)
                    self.assertEqual(result.status, missing, (seed, engine, result.message))

    def test_llvm(self) -> None:
        for seed, sample, expected in samples(4_000_000, 24):
            program = self.build(*self.arguments(sample), "-O" if seed % 3 else "-O0")
            self.check(self.execute(program, stdin=sample.stdin), sample, expected, seed)


if __name__ == "__main__":
    support.main()
