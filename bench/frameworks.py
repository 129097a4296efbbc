#!/usr/bin/env python3
"""Times Triton and tinygrad with and without wavec. Needs the wavec package, Triton 3.9 and tinygrad 0.14.

Triton: a whole uncached `triton.compile` of each corpus kernel, stock and after `wavec.triton.enable()`, with the
instructions and scratch bytes of the result. tinygrad: its compile step on the corpus's untouched text, which needs
libLLVM for the stock side. Times are CPU seconds, summed over the kernels.
"""

from __future__ import annotations

import argparse
import importlib
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from toolchain import NOT_WORK

import wavec

BUILDER = Path(__file__).parent / "corpus-builder"
# For each kernel: its name, and its costs with stock code and with wavec.
Costs = Iterator[tuple[str, list[dict[str, float]]]]
LEAST_SPEED_UP = {"triton": 1.6, "tinygrad": 10}


def cost(file: bytes, seconds: float) -> dict[str, float]:
    listing = wavec.disassemble(file)
    code = listing.partition('"ax"')[2].partition(".section")[0].rpartition("s_endpgm")[0]
    instructions = [name for name in re.findall(r"^\t([a-z]\w+)", code, re.MULTILINE) if not NOT_WORK.match(name)]
    scratch = sum(map(int, re.findall(r"\.amdhsa_private_segment_fixed_size (\d+)", listing)))
    return {"seconds": seconds, "instructions": len(instructions) + 1, "scratch": scratch}


def triton_costs(cpus: list[str], pattern: str) -> Costs:
    sys.path += [str(BUILDER / "drivers"), str(BUILDER / "kernels")]
    triton, driver, hook = (importlib.import_module(name) for name in ("triton", "emit_triton", "wavec.triton"))

    def measure(case: Any, cpu: str, switch: Any) -> dict[str, float]:
        switch()
        with tempfile.TemporaryDirectory() as triton.knobs.cache.dir:
            start = time.process_time()
            code = driver.compile_case(case, cpu).asm["hsaco"]
            return cost(code, time.process_time() - start)

    # The first compilation loads libraries and hashes Triton's own files.
    switches = (hook.disable, hook.enable)
    for switch in switches:
        measure(driver.cases(cpus[0])["vector_add"], cpus[0], switch)
    for cpu in cpus:
        for name, case in driver.cases(cpu).items():
            if re.search(pattern, f"{name}.{cpu}"):
                yield f"{name}.{cpu}", [measure(case, cpu, switch) for switch in switches]


def tinygrad_costs(corpus: Path, pattern: str) -> Costs:
    stock = importlib.import_module("tinygrad.runtime.support.compiler_llvm").AMDLLVMCompiler
    ours = importlib.import_module("wavec.tinygrad").WavecCompiler

    def measure(compiler: Any, text: str) -> dict[str, float]:
        start = time.process_time()
        return cost(compiler.compile(text), time.process_time() - start)

    for path in sorted(path for path in (corpus / "tinygrad").glob("*.txt") if re.search(pattern, path.name)):
        cpu = re.findall(r"gfx[0-9a-f]+", path.name)[0]
        yield path.stem, [measure(kind(cpu), path.read_text()) for kind in (stock, ours)]


def row(name: str, stock: Any, ours: Any) -> None:
    times = f"{stock['seconds']:7.3f} s {ours['seconds']:7.3f} s {stock['seconds'] / ours['seconds']:5.2f} times"
    sizes = "".join(f"  {key} {stock[key]:6} {ours[key]:6}" for key in ("instructions", "scratch"))
    print(f"{name:44} {times}{sizes}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("framework", choices=LEAST_SPEED_UP)
    parser.add_argument("--corpus", type=Path, default=Path("target/data/corpus"))
    parser.add_argument("--cpu", action="append", help="for Triton; default: gfx90a, gfx942, gfx950, gfx1100, gfx1201")
    parser.add_argument("--only", default="", metavar="REGEX", help="the kernels to compile")
    options = parser.parse_args()
    if options.framework == "triton":
        costs = triton_costs(options.cpu or ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"], options.only)
    else:
        costs = tinygrad_costs(options.corpus, options.only)
    print("Each pair is stock, then wavec.")
    stock: Counter[str] = Counter()
    ours: Counter[str] = Counter()
    for name, (theirs, own) in costs:
        row(name, theirs, own)
        stock.update(theirs)
        ours.update(own | {"kernels": 1})
    if not ours:
        sys.exit("there is no kernel to compile")
    row(f"all {ours['kernels']}", stock, ours)
    is_fast = stock["seconds"] >= LEAST_SPEED_UP[options.framework] * ours["seconds"]
    is_good = options.framework != "triton" or all(ours[key] <= stock[key] for key in ("instructions", "scratch"))
    return 0 if is_fast and is_good else 1


if __name__ == "__main__":
    sys.exit(main())
