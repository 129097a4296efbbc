#!/usr/bin/env python3
"""Checks that a front end needs no `opt`, on the text that tinygrad's renderer writes.

Each `_raw.txt` must compile, and together they may take 5% more instructions than `opt -O2` and `llc -O3` give.
The corpus holds the output of `opt -O2` beside each. For one processor, the first workgroup of each kernel must also
write the same bytes in the interpreter before and after the optimizer.
"""

import re
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import CORPUS, TRIPLE, WAVEC, conclude, output

MODULES = CORPUS / "tinygrad"
MOST_INSTRUCTIONS = 1.05
INSTRUCTION = re.compile(r"\n\s+(?!s_(?:wait|delay_alu|clause|code_end))(?:[sv]|ds|buffer|flat|global|scratch)_")
INTERPRETED_CPU = "gfx942"
LAST_PASS_BEFORE_LOWERING = "vectorize"
BUFFER_WORDS = 1 << 22


def instruction_counts(raw: Path, cpu: str) -> tuple[int, int]:
    optimized = raw.with_name(raw.name.replace("_raw", "")).with_suffix(".ll")
    ours = output(WAVEC, "compile", raw, "--target", cpu, "--features", "+cumode", "--emit", "asm", "-o", "-")
    theirs = output("llc-22", "-O3", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", optimized, "-o", "-")
    return len(INSTRUCTION.findall(ours)), len(INSTRUCTION.findall(theirs))


def computes_the_same(raw: Path, folder: Path) -> bool:
    """Runs the first kernel, whose first buffer is its result."""
    text = raw.read_text()
    name, params = re.findall(r"amdgpu_kernel void @(\w+)\((.*)\)", text)[0]
    block = "64" if "amdgcn.mfma" in text else "2"
    buffers = [folder / ("input.npy" if index else "result.npy") for index in range(params.count("%"))]
    for index, buffer in enumerate(buffers[1:], 1):
        buffers[index] = folder / f"input{index}.npy"
        if not buffers[index].exists():
            buffers[index].symlink_to(buffer)
    results = []
    for stage in ([], ["--after", LAST_PASS_BEFORE_LOWERING]):
        launch = ["--kernel", name, "--grid", "1", "--block", block, "--out", str(folder / "out")]
        output(WAVEC, "run", raw, "--target", INTERPRETED_CPU, "--interpret", *stage, *launch, *buffers)
        results.append(np.load(folder / "out/result.npy"))
    return bool(np.array_equal(*results) and not np.array_equal(results[0], np.load(buffers[0])))


def main() -> int:
    files = sorted(MODULES.glob("*_raw.*.txt"))
    if not files:
        sys.exit(f"{MODULES} has no _raw.txt files")
    outcomes = []
    ours, theirs = np.sum([instruction_counts(raw, raw.suffixes[0][1:]) for raw in files], axis=0)
    print(f"{len(files)} modules: {ours} instructions, {ours / theirs:.3f} of the {theirs} from opt -O2 and llc")
    outcomes.append(ours <= theirs * MOST_INSTRUCTIONS)
    with tempfile.TemporaryDirectory() as scratch:
        # As halves or as floats, these are modest numbers.
        halves = np.random.default_rng(1).uniform(-1, 1, 2 * BUFFER_WORDS).astype(np.float16)
        np.save(Path(scratch, "input.npy"), halves.view(np.uint32))
        np.save(Path(scratch, "result.npy"), np.full(BUFFER_WORDS, 0xDEADBEEF, np.uint32))
        for raw in (raw for raw in files if raw.suffixes[0] == f".{INTERPRETED_CPU}"):
            outcomes.append(computes_the_same(raw, Path(scratch)))
            if not outcomes[-1]:
                print(f"{raw.name}: the optimizer changes the result, or the kernel writes nothing")
    return conclude("unoptimized", sum(outcomes), len(outcomes) - sum(outcomes))


if __name__ == "__main__":
    sys.exit(main())
