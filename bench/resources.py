#!/usr/bin/env python3
"""Measures peak memory beside llc on the largest modules, and the gain from a second thread on those with most functions.

Run it on an idle machine. Times are the least wall time of several whole processes. Exits with 1 if wavec takes more than
a third of llc's memory on a module, or if two threads are less than 1.7 times as fast as one on a module of many
functions: the OpenCL and HIP programs for one processor, linked together.
"""

from __future__ import annotations

import argparse
import os
import tempfile
import time
from pathlib import Path

from toolchain import Failure, cpu_of, exit_with, llc_command, output, peak_kib

MOST_MEMORY = 1 / 3
LEAST_GAIN = 1.7
LINKED_SOURCES = ("darktable", "hip", "science")
LINKED_CPU = "gfx1100"


def memory_share(wavec: str, module: Path, out: Path) -> float:
    cpu = cpu_of(module)
    ours = peak_kib(wavec, "compile", module, "--target", cpu, "-o", out)
    theirs = peak_kib(*llc_command(module, cpu, out))
    print(f"{module.stem:44} {ours / 1024:5.0f} MiB  llc {theirs / 1024:5.0f} MiB  {ours / theirs:.2f}", flush=True)
    return ours / theirs


def thread_gain(wavec: str, module: Path, out: Path, runs: int) -> float:
    def once(threads: int) -> float:
        start = time.perf_counter()
        output(wavec, "compile", module, "--target", cpu_of(module), f"-j{threads}", "-o", out)
        return time.perf_counter() - start

    times = [(once(1), once(2)) for _ in range(runs)]
    one, two = (min(pair[index] for pair in times) for index in (0, 1))
    print(f"{module.stem:44} {one * 1e3:5.1f} ms  two threads {two * 1e3:5.1f} ms  {one / two:.2f}", flush=True)
    return one / two


def linked_programs(corpus: Path, folder: Path) -> Path:
    """Different functions, since copies of one compile 8% faster in a row, which one thread gains more from than two."""
    first, *rest = [
        module
        for source in LINKED_SOURCES
        for module in sorted(corpus.glob(f"{source}/*.{LINKED_CPU}.ll"))
        if "_O0" not in module.name
    ]
    linked = folder / f"linked_programs.{LINKED_CPU}.ll"
    output("llvm-link-22", "-S", first, *(f"--override={module}" for module in rest), "-o", linked)
    return linked


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("target/data/corpus"))
    parser.add_argument("--wavec", default=os.environ.get("WAVEC", "target/release/wavec"))
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    largest = sorted(options.corpus.glob("*/*.ll"), key=lambda module: -module.stat().st_size)
    if not largest:
        raise Failure(f"{options.corpus} has no modules")
    crowded = sorted(largest[:20], key=lambda module: -module.read_bytes().count(b"\ndefine "))[:4]
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        share = max(memory_share(options.wavec, module, out) for module in largest[:10])
        for module in crowded:
            thread_gain(options.wavec, module, out, options.runs)
        gain = thread_gain(options.wavec, linked_programs(options.corpus, Path(scratch)), out, options.runs)
    print(f"memory at most {share:.2f} of llc's  two threads {gain:.2f} times as fast")
    return int(share > MOST_MEMORY or gain < LEAST_GAIN)


if __name__ == "__main__":
    exit_with(main)
