#!/usr/bin/env python3
"""Prints the emulator's wave instructions per CPU second on one thread, and how much sooner a run ends on all cores.

The code is llc's for some of the cases, repeated over a larger grid. Each figure is the best of several runs.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import toolchain
from check_cases import Case
from launches import figure

# The case and its processor.
RUNS = [
    ("triton_layernorm.gfx942", "gfx942"),
    ("triton_layernorm.gfx1100", "gfx1100"),
    ("triton_softmax.gfx942", "gfx942"),
    ("triton_scan.gfx942", "gfx942"),
    ("divide_64_and_128", "gfx942"),
    ("spill_divergent_join", "gfx1100"),
    ("triton_attention.gfx942", "gfx942"),
    ("triton_attention.gfx1100", "gfx1100"),
    ("triton_matmul_fp16.gfx942", "gfx942"),
]
# The grid is repeated along z until a run has about this many wave instructions.
INSTRUCTIONS = 5_000_000


def elapsed(*command: str | Path) -> float:
    start = time.perf_counter()
    toolchain.timed(*command)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--wavec", type=Path, default=Path("target/release/wavec"))
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    for name, cpu in RUNS:
        case = Case.read(options.cases / name)
        with tempfile.TemporaryDirectory() as scratch:
            code = Path(scratch, "kernel.hsaco")
            toolchain.llc(case.module(cpu), cpu, code)
            count = figure(toolchain.output(options.wavec, "run", code, *case.launch(), "--stats"), "wave instructions")
            repeats = INSTRUCTIONS // count
            command = [options.wavec, "run", code, *replace(case, grid=[*case.grid[:2], repeats]).launch()]
            seconds = min(toolchain.timed(*command, "-j1") for _ in range(options.runs))
            alone, shared = (min(elapsed(*command, jobs) for _ in range(options.runs)) for jobs in ("-j1", "-j0"))
        speed = count * repeats / case.grid[2] / seconds / 1e6
        print(f"{name:28}{speed:6.1f} million a second; {alone / shared:.2f} times as fast on all cores", flush=True)


if __name__ == "__main__":
    main()
