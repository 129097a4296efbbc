#!/usr/bin/env python3
"""Compiles the compute files among LLVM's code generation tests, each for the processor that `compute.txt` names.

At least 97% must compile, with the IR checked after each pass. The others must be refused in so many words: a crash,
an internal error or a run that does not end is a failure whatever the share.

Each file is also given one other processor, in turn, or all of them with `--every-cpu`. There a refusal counts only if
llc compiles the file.
"""

import os
import subprocess
import sys

from common import CPUS, LLVM_TESTS, TRIPLE, WAVEC, conclude, in_parallel

LEAST_SHARE = 0.97
SECONDS_PER_FILE = 30
SECONDS_FOR_LLC = 10
REFUSED = 1


def compile_file(line: str) -> tuple[int, str]:
    """The exit status and the first line of the complaint."""
    name, cpu = line.split()
    flags = ["--target", cpu, "--emit", "obj", "--verify", "-j1", "-o", os.devnull]
    try:
        command = [str(WAVEC), "compile", str(LLVM_TESTS / "CodeGen" / name), *flags]
        result = subprocess.run(command, capture_output=True, errors="replace", timeout=SECONDS_PER_FILE, check=False)
    except subprocess.TimeoutExpired:
        return -1, f"still running after {SECONDS_PER_FILE} s"
    return result.returncode, result.stderr.split("\n")[0].removeprefix(command[2]).lstrip(":")


def llc_compiles(line: str) -> bool:
    name, cpu = line.split()
    flags = [f"-mtriple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", "-o", "-", "--disable-symbolication"]
    # llc never ends on some intrinsics that the processor lacks.
    command = ["timeout", str(SECONDS_FOR_LLC), "llc-22", *flags, str(LLVM_TESTS / "CodeGen" / name)]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def judge(title: str, lines: list[str], ask_llc: bool) -> bool:
    problems = {line: result for line, result in zip(lines, in_parallel(compile_file, lines), strict=True) if result[0]}
    compiled = len(lines) - len(problems)
    refused = [line for line, (status, _) in problems.items() if status == REFUSED]
    for line, counts in zip(refused, in_parallel(llc_compiles, refused) if ask_llc else (), strict=ask_llc):
        if not counts:
            del problems[line]
    for line, (status, complaint) in problems.items():
        print(f"{'refused' if status == REFUSED else 'FAIL'} {line}: {complaint.strip()[:200]}")
    total = compiled + len(problems)
    print(f"{title}: {compiled} of {total} files compile ({compiled / total:.1%})", flush=True)
    return compiled >= LEAST_SHARE * total and all(status == REFUSED for status, _ in problems.values())


def main() -> int:
    lines = (LLVM_TESTS / "compute.txt").read_text().splitlines()
    verdicts = [judge("their own processors", lines, ask_llc=False)]
    others = [[f"{name} {cpu}" for cpu in CPUS if cpu != own] for name, own in map(str.split, lines)]
    if "--every-cpu" in sys.argv:
        chosen = [line for choices in others for line in choices]
    else:
        chosen = [choices[index % len(choices)] for index, choices in enumerate(others)]
    verdicts.append(judge("other processors", chosen, ask_llc=True))
    return conclude("llvm_tests", sum(verdicts), verdicts.count(False))


if __name__ == "__main__":
    sys.exit(main())
