#!/usr/bin/env python3
"""Times pinhole on a generated P4 program of about 7,000 lines, and on one ten times as long.

The peer is the C preprocessor, which p4c runs before it reads anything, since no P4 checker is
packaged."""

import argparse
import tempfile
from pathlib import Path

from meter import Meter, settled_cost
from programs import DEFAULT_PINHOLE, find_program
from table import print_table

PRELUDE = """#define IS_SET(field) ((field) != 0)
match_kind { exact }
extern packet_in { void extract<T>(out T header_); }
"""
UNIT = """
// Protocol {n}.
const bit<16> TYPE_{n} = 0x800 + {n};
header h{n}_t {{ bit<48> address; bit<16> length; bit<8> ttl; }}
parser P{n}(packet_in packet, out h{n}_t h) {{
    state start {{
        packet.extract(h);
        transition select(h.length) {{ TYPE_{n}: accept; 1 .. 1: reject; }}
    }}
}}
control C{n}(inout h{n}_t h, inout bit<9> port) {{
    action forward(bit<9> to) {{
        port = to;
        h.ttl = h.ttl - 1;
        h.length = h.length - 14 + 1 + (bit<16>)h.address[7:0] * 4;
    }}
    table t {{
        key = {{ h.address : exact; }}
        actions = {{ forward; }}
        size = 1 << 10;
    }}
    apply {{
        if (h.isValid() && IS_SET(h.ttl) && !(h.length < 64)) {{
            t.apply();
        }} else if (1 > 2) {{
            port = 0;
        }}
    }}
}}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pinhole", default=DEFAULT_PINHOLE)
    parser.add_argument("--lines", type=int, default=7000)
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    pinhole = find_program(options.pinhole)
    commands = {"cpp": [find_program("cpp"), "-undef", "-nostdinc", "-x", "assembler-with-cpp",
                        "-o", "/dev/null"],
                "check": [pinhole, "check"],
                "opt": [pinhole, "opt", "-o", "/dev/null"],
                "opt --flatten": [pinhole, "opt", "--flatten", "-o", "/dev/null"]}
    with tempfile.TemporaryDirectory() as folder:
        meter = Meter(Path(folder), timeout_seconds=60)
        paths = [Path(folder, "small.p4"), Path(folder, "large.p4")]
        for path, factor in zip(paths, (1, 10)):
            units = factor * (options.lines // UNIT.count("\n") + 1)
            path.write_text(PRELUDE + "".join(UNIT.format(n=n) for n in range(units)))
        times = {name: [settled_cost([meter.measure([*command, path])
                                      for _ in range(options.repeats)]).cpu_seconds
                        for path in paths] for name, command in commands.items()}
    print_table(f"CPU time for {options.lines} lines, and for ten times as many",
                ["command", "ms", "ms at 10x", "growth", "to cpp"],
                [[name, f"{small * 1000:.1f}", f"{large * 1000:.1f}", f"{large / small:.1f}",
                  f"{large / times['cpp'][1]:.2f}"] for name, (small, large) in times.items()],
                text_columns=1)


if __name__ == "__main__":
    main()
