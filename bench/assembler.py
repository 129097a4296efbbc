#!/usr/bin/env python3
"""Times `wavec asm` and `wavec disasm` beside llvm-mc and llvm-objdump on a large file.

The file is llc's code for the corpus's Triton kernels, repeated under new labels. Times are the least CPU seconds of
several runs, start-up included. Fails if the bytes differ, or if either speed-up is under five.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from toolchain import TRIPLE, least_time, output

LEAST_SPEED_UP = 5


def large_source(corpus: Path, cpu: str, lines: int) -> str:
    modules = sorted((corpus / "triton").glob(f"*.{cpu}.ll"))
    if not modules:
        sys.exit(f"{corpus} has no Triton kernels for {cpu}")
    listings = (output("llc-22", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", module, "-o", "-") for module in modules)
    bodies = [re.findall(r"^(?:\t[a-z]|\.LBB)[^@\n]*\n", listing, re.MULTILINE) for listing in listings]
    parts: list[str] = []
    while lines > 0:
        body = bodies[len(parts) % len(bodies)]
        parts.append(f"f{len(parts)}:\n" + "".join(body).replace(".LBB", f".L{len(parts)}_"))
        lines -= len(body)
    return "".join(parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("target/data/corpus"))
    parser.add_argument("--wavec", default=os.environ.get("WAVEC", "target/release/wavec"))
    parser.add_argument("--cpu", action="append", help="default: gfx942 and gfx1100")
    parser.add_argument("--lines", type=int, default=300_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        source, ours, theirs = (Path(folder, name) for name in ("large.s", "ours.o", "theirs.o"))
        for cpu in options.cpu or ["gfx942", "gfx1100"]:
            source.write_text(large_source(options.corpus, cpu, options.lines))
            races: dict[str, tuple[list[str | Path], list[str | Path]]] = {
                "asm": (
                    [options.wavec, "asm", source, "--target", cpu, "--emit", "obj", "-o", ours],
                    ["llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", source, "-o", theirs],
                ),
                "disasm": ([options.wavec, "disasm", theirs], ["llvm-objdump-22", "-d", theirs]),
            }
            for name, commands in races.items():
                wavec, llvm = (least_time(command, options.runs) for command in commands)
                print(f"{cpu} {name:6} wavec {wavec:.3f} s  {commands[1][0]} {llvm:.3f} s  {llvm / wavec:.1f} times")
                passed &= llvm >= LEAST_SPEED_UP * wavec
            dumps = (output("llvm-objdump-22", "-s", "--section=.text", file) for file in (ours, theirs))
            if len({dump.partition("Contents")[2] for dump in dumps}) != 1:
                sys.exit(f"the bytes differ on {cpu}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
