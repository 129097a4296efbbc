#!/usr/bin/env python3
"""Compares the modelled cycles of wavec's code and llc's, on every kernel of a corpus that runs on generated arguments.

A kernel's figure is `wavec run --stats`'s cycles per workgroup, with the compute unit full. Matmul and attention kernels
also get one for their loops alone. Unoptimized modules (_raw, _O0) are left out, as they would flatter wavec.
Exits with 1 if a limit given below is missed. bench/run_corpus.py compares the results.
"""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import toolchain
from run_corpus import RECIPES, Recipe, Runner, figure, parameter_types

HAS_MAIN_LOOP = re.compile("matmul|attention|gemm")
# Sizes that give a main loop several trips.
LONG_RECIPES = (Recipe("halves", 512), Recipe("halves", 256))
# Triton's IR does not say how much LDS it needs, so it gets the first of these with which it runs.
LDS_KIB = (1, 4, 8, 16, 24, 32, 48, 64, 96, 160)


@dataclass(frozen=True)
class Comparison:
    label: str
    kernel: str
    command: list[str]
    # The reports of wavec's code and of llc's.
    reports: tuple[str, str]

    def ratio(self, what: str) -> float:
        ours, theirs = (figure(report, f"modelled cycles {what}") for report in self.reports)
        return ours / max(theirs, 1)

    @property
    def whole(self) -> float:
        return self.ratio("per workgroup")

    @property
    def main_loop(self) -> float | None:
        is_timed = HAS_MAIN_LOOP.search(self.label) and figure(self.reports[1], "modelled cycles of those in loops")
        return self.ratio("of those in loops") if is_timed else None


def report_of(runner: Runner, code: Path, command: list[str]) -> str:
    return runner.run(code, command, "--stats").stdout


def launch(runner: Runner, reference: Path, label: str, text: str, kernel: toolchain.Kernel) -> tuple[str, list[str]]:
    """The launch under which llc's code reaches the most code, with its report, which is empty if none ends."""
    types = parameter_types(text, kernel.metadata[".name"])
    sizes = [kib << 10 for kib in LDS_KIB] if "@global_smem" in text else [0]
    runs = []
    for recipe in (LONG_RECIPES if HAS_MAIN_LOOP.search(label) else ()) + RECIPES:
        for lds in sizes:
            command = runner.command(kernel.metadata, types, recipe, lds)
            command[command.index("--grid") + 1] = "1"
            if report := report_of(runner, reference, command):
                runs.append((report, command))
                sizes = sizes[sizes.index(lds) :]
                break
    return max(runs, key=lambda run: figure(run[0], "bytes of code"), default=("", []))


def compare(runner: Runner, module: Path, cache: Path) -> Iterator[Comparison]:
    label, cpu = f"{module.parent.name}.{module.stem}", module.stem.split(".")[-1]
    reference, ours, text = cache / f"{label}.hsaco", runner.folder / "wavec.hsaco", module.read_text()
    if not reference.exists():
        toolchain.llc(module, cpu, reference)
    toolchain.wavec(runner.binary, module, cpu, ours)
    for name, kernel in toolchain.kernels(reference, cpu).items():
        theirs, command = launch(runner, reference, label, text, kernel)
        if not figure(theirs, "modelled cycles per workgroup"):
            continue
        if own := report_of(runner, ours, command):
            yield Comparison(label, name, command, (own, theirs))
        elif not runner.run(reference, command, "--sanitize").returncode:
            raise toolchain.Failure(f"{label} {name}: only llc's code runs to the end")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--wavec", type=Path, default=Path("target/release/wavec"))
    parser.add_argument("--only", default="", help="a regular expression for SOURCE.NAME.CPU")
    parser.add_argument("--cache", type=Path, default=Path("target/llc"), help="keeps llc's code objects")
    parser.add_argument("--each", action="store_true", help="print a line for each kernel")
    parser.add_argument("--max-cycles", type=float, default=float("inf"), help="for the geometric mean")
    parser.add_argument("--max-loop", type=float, default=float("inf"), help="for the worst main loop")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    found: list[Comparison] = []
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(options.wavec, Path(scratch))
        for module in sorted(options.corpus.glob("*/*.ll")):
            if re.search("_raw|_O0", module.name) or not re.search(options.only, f"{module.parent.name}.{module.stem}"):
                continue
            for each in compare(runner, module, options.cache):
                found.append(each)
                if options.each or (each.main_loop or 0) > options.max_loop:
                    loop = f"  main loop {each.main_loop:.3f}" if each.main_loop else ""
                    print(f"{each.label:52} {each.kernel[:32]:32} cycles {each.whole:.3f}{loop}", flush=True)
    if not found:
        raise toolchain.Failure("no kernel runs")
    for source in sorted({each.label.split(".")[0] for each in found}):
        ratios = [each.whole for each in found if each.label.startswith(f"{source}.")]
        print(f"{source:16} {len(ratios):4} kernels  cycles {geometric_mean(ratios):.3f}")
    mean = geometric_mean([each.whole for each in found])
    loops = [each.main_loop for each in found if each.main_loop]
    in_loops = f"  {len(loops)} main loops {geometric_mean(loops):.3f}, the worst {max(loops):.3f}" if loops else ""
    print(f"{len(found)} kernels  cycles {mean:.3f}{in_loops}")
    return int(mean > options.max_cycles or max(loops, default=0) > options.max_loop)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except toolchain.Failure as failure:
        sys.exit(str(failure))
