"""Runs every case on every processor that it names, and compares the buffers with the host's answers.

wavec's code tests the compiler, and llc's tests the emulator.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys


def main() -> int:
    command = [sys.executable, "bench/check_cases.py", "target/data/cases"]
    command += ["--wavec", os.environ.get("WAVEC", "target/release/wavec"), "--compiler"]
    runs = [subprocess.Popen([*command, name], stdout=subprocess.PIPE, text=True) for name in ("wavec", "llc")]
    report = "".join(run.communicate()[0] for run in runs)
    print(re.sub(r"cases: .*\n", "", report), end="")
    passed, failed = (sum(map(int, re.findall(rf"(\d+) {word}", report))) for word in ("passed", "failed"))
    print(f"cases: {passed} passed, {failed} failed")
    return int(any(run.returncode for run in runs))


if __name__ == "__main__":
    sys.exit(main())
