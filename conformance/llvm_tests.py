#!/usr/bin/env python3
"""Compiles the compute files among LLVM's code generation tests, each for the processor that `compute.txt` names.

At least 97% must compile, with the IR checked after each pass. The others must be refused in so many words: a crash,
an internal error or a run that does not end is a failure whatever the share.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WAVEC = os.environ.get("WAVEC", "target/release/wavec")
TESTS = Path("target/data/llvm-tests")
LEAST_SHARE = 0.97
SECONDS_PER_FILE = 30
REFUSED = 1


def attempt(line: str) -> tuple[int, str]:
    """The exit status and the first line of the complaint."""
    name, cpu = line.split()
    flags = ["--target", cpu, "--emit", "obj", "--verify", "-j1", "-o", os.devnull]
    try:
        command = [WAVEC, "compile", str(TESTS / "CodeGen" / name), *flags]
        result = subprocess.run(command, capture_output=True, errors="replace", timeout=SECONDS_PER_FILE, check=False)
    except subprocess.TimeoutExpired:
        return -1, f"still running after {SECONDS_PER_FILE} s"
    return result.returncode, result.stderr.split("\n")[0].removeprefix(command[2]).lstrip(":")


def main() -> int:
    lines = (TESTS / "compute.txt").read_text().splitlines()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(attempt, lines))
    for line, (status, complaint) in zip(lines, results, strict=True):
        if status != 0:
            print(f"{'refused' if status == REFUSED else 'FAIL'} {line}: {complaint.strip()[:200]}")
    statuses = [status for status, _ in results]
    compiled, refused = statuses.count(0), statuses.count(REFUSED)
    print(f"{compiled} of {len(lines)} files compile ({compiled / len(lines):.1%}), and {refused} are refused")
    failed = len(lines) - compiled - (refused if compiled >= LEAST_SHARE * len(lines) else 0)
    print(f"llvm_tests: {compiled} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
