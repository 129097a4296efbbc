#!/usr/bin/env python3
"""Compiles the cases for the GPU in this machine, runs them through the HIP runtime, and compares with the host's answers.

Untried on hardware: it has run only against a mock of the runtime. Wrong code can hang a GPU, so use one that does not
drive your display.
"""

from __future__ import annotations

import argparse
import multiprocessing
import sys
import tempfile
from functools import partial
from pathlib import Path

import toolchain
from check_cases import Case, cases_in, tally
from hip import Gpu
from toolchain import Failure

ROOT = Path(__file__).resolve().parent.parent


def launch(options: argparse.Namespace, code: Path, case: Case, results: Path) -> None:
    try:
        Gpu(options.runtime, options.device).run(code, case, results)
    except Failure as failure:
        (results / "failure").write_text(str(failure))


def check(options: argparse.Namespace, case: Case, module: Path, target: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        code, results = Path(scratch, "kernel.hsaco"), Path(scratch)
        version = ["--code-object-version", options.code_object_version] if options.code_object_version else []
        toolchain.wavec(options.wavec, module, target, code, *version)
        # The runtime ends the whole process when a kernel faults, and cannot be used across a fork.
        child = multiprocessing.get_context("spawn").Process(target=launch, args=(options, code, case, results))
        child.start()
        child.join(options.time_limit)
        if child.is_alive():
            child.kill()
            raise Failure(f"it has not ended after {options.time_limit:g} s")
        if child.exitcode:
            raise Failure(f"the runtime ended the process with status {child.exitcode}")
        if (results / "failure").exists():
            raise Failure((results / "failure").read_text())
        case.judge(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="?", default=ROOT / "tests/cases")
    parser.add_argument("--wavec", type=Path, default=ROOT / "target/release/wavec")
    parser.add_argument("--runtime", metavar="LIBRARY", help="the path of libamdhip64.so")
    parser.add_argument("--device", type=int, default=0, help="the GPU's number")
    parser.add_argument("--target", help="its target id, in place of what the runtime says")
    parser.add_argument("--code-object-version", choices=("5", "6"), help="5 suits older runtimes")
    parser.add_argument("--only", default="", help="only the cases whose name holds this")
    parser.add_argument("--time-limit", type=float, default=60, metavar="SECONDS", help="for each case")
    options = parser.parse_args()
    try:
        gpu = Gpu(options.runtime, options.device)
        target = options.target or gpu.target_id()
    except Failure as failure:
        sys.exit(f"run_on_gpu: {failure}")
    if not options.wavec.exists():
        sys.exit(f"run_on_gpu: there is no {options.wavec}: run `cargo build --release`, or give --wavec")
    cases, cpu = cases_in(options.cases), target.split(":")[0]
    # The cases name one processor of each family, such as gfx1100 for gfx1102.
    named = sorted({it for case in cases for it in case.cpus})
    stand_in = next((it for it in [cpu, *named] if it in named and it[:-1] == cpu[:-1]), cpu)
    print(f"running on {target}", flush=True)
    chosen = (case for case in cases if stand_in in case.cpus and options.only in case.folder.name)
    return tally((case, cpu, partial(check, options, case, case.module(stand_in), target)) for case in chosen)


if __name__ == "__main__":
    sys.exit(main())
