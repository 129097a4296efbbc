"""Runs the cases in the modes that are not a processor's default, and checks waits and hazards on every path."""

from __future__ import annotations

import sys

from common import CASES, WAVEC, in_parallel, report

sys.path.insert(0, "bench")
from check_cases import Case, cases_in, check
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


def run(case: Case, cpu: str, mode: str) -> str:
    try:
        check(WAVEC, "wavec", case, cpu, None, f"--features={mode}")
    except Failure as failure:
        return f"{case.folder.name} on {cpu} with {mode}: {failure}"
    return ""


def suits(case: Case, cpu: str, mode: str) -> bool:
    if cpu not in case.cpus:
        return False
    # A module written for one processor assumes its wave size.
    return mode != "+wavefrontsize64" or not (case.folder / f"kernel.{cpu}.ll").exists()


def main() -> int:
    cases = cases_in(CASES)
    jobs = [(case, cpu, mode) for mode, cpus in MODES.items() for cpu in cpus for case in cases]
    return report("modes", in_parallel(lambda job: run(*job), [job for job in jobs if suits(*job)]))


if __name__ == "__main__":
    sys.exit(main())
