#!/usr/bin/env python3
"""Compiles kernels of ten shapes at one, ten and a hundred times a base size, and shows how the cost grows.

Times are the least CPU seconds of several runs, less an empty module's. Memory is the peak resident size.
Exits with 1 if ten times the input takes more than fifteen times the time or the memory.
"""

from __future__ import annotations

import argparse
import os
import tempfile
from itertools import pairwise
from pathlib import Path

from shapes import SHAPES
from toolchain import Failure, exit_with, least_time, llc_command, peak_kib, timed

SCALES = (1, 10, 100)
MOST_GROWTH = 15


def llc_time(command: list[str | Path]) -> str:
    """In milliseconds. Some shapes take llc past the time limit."""
    try:
        return f"{timed(*command) * 1e3:.0f}"
    except Failure:
        return "(failed)"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--wavec", default=os.environ.get("WAVEC", "target/release/wavec"))
    parser.add_argument("--cpu", default="gfx942")
    parser.add_argument("--only", default="", help="only the shapes whose name holds this")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--llc", action="store_true", help="also time llc at the first two sizes")
    options = parser.parse_args()
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        module, out = Path(folder, "shape.ll"), Path(folder, "out")
        ours = (options.wavec, "compile", module, "--target", options.cpu, "-j", "1", "-o", out)
        theirs = llc_command(module, options.cpu, out)
        module.write_text("")
        start_up = least_time(ours, 10)
        for name, (generate, base) in ((name, shape) for name, shape in SHAPES.items() if options.only in name):
            times, memory, llc = [], [], []
            for scale in SCALES:
                module.write_text(generate(base * scale))
                times.append(least_time(ours, options.runs) - start_up)
                memory.append(peak_kib(*ours) / 1024)
                llc += [llc_time(theirs)] if options.llc and scale < SCALES[-1] else []
            growth = [max(after / before for before, after in pairwise(costs)) for costs in (times, memory)]
            missed += [name] if max(growth) > MOST_GROWTH else []
            columns = (" ".join(f"{time * 1e3:7.1f}" for time in times), " ".join(f"{size:4.0f}" for size in memory))
            beside = f"  llc {' '.join(llc)} ms" if llc else ""
            print(f"{name:19}{columns[0]} ms  x{growth[0]:<5.1f}{columns[1]} MiB  x{growth[1]:.1f}{beside}", flush=True)
    print("missed: " + ", ".join(missed) if missed else f"no shape grows more than {MOST_GROWTH} times")
    return int(bool(missed))


if __name__ == "__main__":
    exit_with(main)
