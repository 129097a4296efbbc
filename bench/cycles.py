#!/usr/bin/env python3
"""Compares the modelled cycles of wavec's code and llc's, on every kernel of a corpus that runs on generated arguments.

A kernel's figure is `wavec run --stats`'s cycles per workgroup, with the compute unit full. Matmul and attention kernels
also get one for their loops alone. Unoptimized modules (_raw, _O0) are left out, as they would flatter wavec.
Exits with 1 if a limit given below is missed. bench/run_corpus.py compares the results.
"""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import launches
import toolchain
from launches import Module, Runner, figure

HAS_MAIN_LOOP = re.compile("matmul|attention|gemm")
# The integer arguments of those kernels, the first with which they run: enough for several trips.
SIZES = (512, 256, 64)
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


def changed(command: list[str], option: str, value: int) -> list[str]:
    at = command.index(option) + 1
    return [*command[:at], str(value), *command[at + 1 :]]


def variants(module: Module, command: list[str]) -> Iterator[list[str]]:
    """The launches to time, the most telling first. One workgroup, so that any number on a unit do the same work each."""
    command = changed(command, "--grid", 1)
    commands = [command]
    if HAS_MAIN_LOOP.search(module.label):
        sizes = [size.to_bytes(4, "little").hex() for size in SIZES]
        # 0000403f is the float 0.75.
        commands[:0] = [
            [re.sub(r"^bytes:(?!0000403f)\w{8}$", f"bytes:{size}", word) for word in command] for size in sizes
        ]
    most = int(command[command.index("--lds") + 1])
    for each in commands:
        yield from (changed(each, "--lds", kib << 10) for kib in LDS_KIB if kib << 10 < most)
        yield each


def time(runner: Runner, module: Module, name: str, codes: tuple[Path, Path], command: list[str]) -> Comparison | None:
    ours, reference = codes
    for variant in variants(module, command):
        if not figure(theirs := report_of(runner, reference, variant), "modelled cycles per workgroup"):
            continue
        if HAS_MAIN_LOOP.search(module.label) and not figure(theirs, "modelled cycles of those in loops"):
            # Later workgroups of a causal kernel make more trips. With all the LDS, both compilers fit as many of them.
            longer = changed(changed(variant, "--grid", 2), "--lds", int(command[command.index("--lds") + 1]))
            if figure(report := report_of(runner, reference, longer), "modelled cycles of those in loops"):
                variant, theirs = longer, report
        if own := report_of(runner, ours, variant):
            return Comparison(module.label, name, variant, (own, theirs))
        if not runner.run(reference, variant, "--sanitize").returncode:
            raise toolchain.Failure(f"{module.label} {name}: only llc's code runs to the end")
        break
    return None


def compare(runner: Runner, module: Module, cache: Path) -> Iterator[Comparison]:
    codes = runner.folder / "wavec.hsaco", launches.llc_code(module, cache)
    toolchain.wavec(runner.binary, module.path, module.cpu, codes[0])
    for name, launch in launches.choose_launches(runner, module, cache).items():
        if not launch.stop and (found := time(runner, module, name, codes, launch.command)):
            yield found


def main() -> int:
    parser = toolchain.corpus_parser(__doc__)
    parser.add_argument("--each", action="store_true", help="print a line for each kernel")
    parser.add_argument("--max-cycles", type=float, default=float("inf"), help="for the geometric mean")
    parser.add_argument("--max-loop", type=float, default=float("inf"), help="for the worst main loop")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    found: list[Comparison] = []
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(options.wavec, Path(scratch))
        for module in launches.modules(options.corpus, options.only):
            if re.search("_raw|_O0", module.label):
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
    toolchain.exit_with(main)
