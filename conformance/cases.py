"""Runs every case on every processor that it names, and compares the buffers with the host's answers.

wavec's code tests the compiler, and llc's tests the emulator.
"""

from __future__ import annotations

import re
import subprocess
import sys

from common import CASES, WAVEC, conclude

# Where llc 22's code is wrong, beyond what the cases' own files say. The emulator must notice each.
LLC_FAULTS = {
    # It truncates to bfloat instead of rounding.
    "bf16_vectors": ["gfx600", "gfx700"],
    # An SDWA `or` extends a byte's sign over the other half of the register.
    "subdword_loads_stores": ["gfx803"],
    # It folds a constant into the offset of a load into LDS, which moves the LDS address too.
    "load_to_lds": ["gfx900", "gfx908", "gfx90a", "gfx1010", "gfx1030"],
}


def main() -> int:
    command = [sys.executable, "bench/check_cases.py", str(CASES), "--wavec", str(WAVEC), "--compiler"]
    expected = {"wavec": set(), "llc": {(case, cpu) for case, cpus in LLC_FAULTS.items() for cpu in cpus}}
    runs = {name: subprocess.Popen([*command, name], stdout=subprocess.PIPE, text=True) for name in expected}
    passed, problems = 0, []
    for name, run in runs.items():
        printed = run.communicate()[0]
        found = {(case, cpu): why for case, cpu, why in re.findall(r"FAILED (\S+) on (\S+): (.*)", printed)}
        problems += [f"{name}: {key}: {why}" for key, why in found.items() if key not in expected[name]]
        problems += [f"{name}: {key}: the known fault went unnoticed" for key in expected[name] - found.keys()]
        count = re.search(r"cases: ([1-9]\d*) passed", printed)
        problems += [] if count else [f"{name}: no case passed"]
        passed += int(count[1]) if count else 0
    for problem in problems:
        print("FAILED", problem)
    return conclude("cases", passed, len(problems))


if __name__ == "__main__":
    sys.exit(main())
