"""Interprets every case and compares the buffers with the host's answers.

The IR as it is read tests the reader and the interpreter. The IR that selection gets tests every pass before it.
"""

from __future__ import annotations

import re
import subprocess
import sys

from common import CASES, WAVEC, conclude

# Every case names one of the first four, which cover both wave sizes and all matrix layouts. gfx600 expands the most.
MODES = (
    ["--cpu", "gfx942,gfx950,gfx1100,gfx1201"],
    ["--cpu", "gfx942,gfx950,gfx1100,gfx1201,gfx600", "--after", "prepare"],
)


def main() -> int:
    command = [sys.executable, "bench/check_cases.py", str(CASES), "--compiler", "interpreter"]
    command += ["--wavec", str(WAVEC)]
    runs = [subprocess.Popen([*command, *mode], stdout=subprocess.PIPE, text=True) for mode in MODES]
    passed = failed = 0
    for mode, run in zip(MODES, runs, strict=True):
        for line in run.communicate()[0].splitlines():
            if counts := re.fullmatch(r"cases: (\d+) passed, (\d+) failed", line):
                passed, failed = passed + int(counts[1]), failed + int(counts[2])
            else:
                print(line, *mode[2:])
    return conclude("interpreter", passed, failed) or int(any(run.returncode for run in runs))


if __name__ == "__main__":
    sys.exit(main())
