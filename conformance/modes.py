"""Runs the cases in the modes that are not a processor's default, and checks waits and hazards on every path."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from common import CASES, WAVEC, in_parallel, report

sys.path.insert(0, "bench")
from check_cases import check
from toolchain import Failure

MODES = {
    "+wavefrontsize64": ["gfx1010", "gfx1030", "gfx1100", "gfx1201"],
    "+cumode": ["gfx1030", "gfx1100", "gfx1201"],
    "+tgsplit": ["gfx90a", "gfx942"],
    "+xnack": ["gfx900", "gfx942"],
    "-xnack": ["gfx90a", "gfx1010"],
    "+enable-flat-scratch": ["gfx900", "gfx1030"],
    "+precise-memory": ["gfx942"],
}


def run(folder: Path, cpu: str, mode: str) -> str:
    try:
        case = json.loads((folder / "case.json").read_text())
        check(WAVEC, "wavec", folder, case, cpu, None, f"--features={mode}")
    except Failure as failure:
        return f"{folder.name} on {cpu} with {mode}: {failure}"
    return ""


def suits(folder: Path, cpu: str, mode: str) -> bool:
    if cpu not in json.loads((folder / "case.json").read_text())["cpus"]:
        return False
    # A module written for one processor assumes its wave size.
    return mode != "+wavefrontsize64" or not (folder / f"kernel.{cpu}.ll").exists()


def main() -> int:
    folders = sorted(file.parent for file in CASES.glob("*/case.json"))
    jobs = [(folder, cpu, mode) for mode, cpus in MODES.items() for cpu in cpus for folder in folders]
    return report("modes", in_parallel(lambda job: run(*job), [job for job in jobs if suits(*job)]))


if __name__ == "__main__":
    sys.exit(main())
