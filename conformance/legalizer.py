#!/usr/bin/env python3
"""Judges `wavec llc -run-pass=legalizer` by LLVM's own legalizer tests.

The tests of G_FCEIL, G_FMAD and G_FCMP must pass under FileCheck as they stand. Of the other RUN lines, those count for
which llc's legalizer accepts its own output unchanged; for nine in ten of them it must find our output legal too.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from common import LLVM_TESTS, WAVEC, attempt, conclude, in_parallel, output

TESTS = LLVM_TESTS / "legalize"
# Which RUN lines count depends on llc alone, and takes most of the time to find.
CACHE = Path("target/conformance/legalizer-stable.txt")
EXACT = ["legalize-fceil.mir", "legalize-fmad.s32.mir", "legalize-fcmp.mir"]
# LLVM's f64 ceil on gfx6 turns -0.5 into +0.0. Ours differs, and `cargo test -p wavec-legalize` runs it.
DIFFERENT = {("tahiti", "test_fceil_s64"), ("tahiti", "test_fceil_v2s64")}
LEAST_LEGAL_SHARE = 0.9

# Extensions, merges and constants, which LLVM's legalizer reshapes even when they are legal.
RESHAPED = re.compile(
    r"COPY|G_(ANY|Z|S)EXT|G_TRUNC|G_BITCAST|G_(UN)?MERGE_VALUES|G_BUILD_VECTOR|G_CONCAT_VECTORS|G_F?CONSTANT"
    r"|G_IMPLICIT_DEF"
)
# How it spells them. It may add these, but not take ours away.
SPELLINGS = {"G_AND", "G_OR", "G_SHL", "G_LSHR", "G_SEXT_INREG"}
INSTRUCTION = re.compile(r"^    (?:(.*?) = )?(?:[a-z]+ )*([A-Z][A-Z0-9_]+)\b.*?(?::: \([a-z ]*\((.*?)\).*)?$")


@dataclass(frozen=True)
class Run:
    path: Path
    flags: tuple[str, ...]
    check: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.path.name, *(flag for flag in self.flags if flag.startswith(("-mcpu", "-mattr", "-O")))])


def runs_of(path: Path) -> list[Run]:
    runs = []
    for command in re.findall(r"^# RUN: *(llc .*)$", path.read_text(), re.MULTILINE):
        first, _, check = command.partition("|")
        flags = [word for word in shlex.split(first)[1:] if word.startswith("-") and word not in ("-", "-o")]
        runs.append(Run(path, tuple(flags), tuple(word for word in shlex.split(check) if word.startswith("-"))))
    return runs


def legalize(tool: list[str | Path], run: Run, text: str | None = None) -> subprocess.CompletedProcess[str]:
    source = [str(run.path)] if text is None else ["-x", "mir", "-"]
    return attempt(*tool, *run.flags, "-o", "-", *source, text=text or "")


def operations(mir: str) -> dict[str, Counter[tuple[str, str]]]:
    """For each function, how often each opcode occurs with each list of result and memory types."""
    functions: dict[str, Counter[tuple[str, str]]] = {}
    for name, body in re.findall(r"^name: *(\S+).*?^body:(.*?)^\.\.\.", mir, re.MULTILINE | re.DOTALL):
        found = filter(None, map(INSTRUCTION.match, body.splitlines()))
        functions[name] = Counter(
            (match[2], " ".join([*re.findall(r"\((.*?)\)", match[1] or ""), match[3] or ""]).strip())
            for match in found
            if not RESHAPED.fullmatch(match[2])
        )
    return functions


def is_stable(run: Run) -> bool:
    once = legalize(["llc-22"], run)
    if once.returncode != 0 or re.search(r"^failedISel: *true", once.stdout, re.MULTILINE):
        return False
    twice = legalize(["llc-22"], run, once.stdout)
    return twice.returncode == 0 and operations(once.stdout) == operations(twice.stdout)


def first_line(text: str) -> str:
    return next((line for line in text.splitlines() if "error" in line.lower()), text.strip())[:160]


def illegality(run: Run) -> str | None:
    ours = legalize([WAVEC, "llc"], run)
    if ours.returncode != 0:
        return f"refused: {first_line(ours.stderr)}"
    strict = Run(run.path, tuple(flag for flag in run.flags if not flag.startswith("-global-isel-abort")), ())
    again = legalize(["llc-22", "-global-isel-abort=1"], strict, ours.stdout)
    if again.returncode != 0:
        return f"llc refuses our output: {first_line(again.stderr)}"
    before, after = operations(ours.stdout), operations(again.stdout)
    if not before or before.keys() != after.keys():
        return "the functions differ"
    for name, counts in before.items():
        added = [key for key in after[name] - counts if key[0] not in SPELLINGS]
        if changed := [*(counts - after[name]), *added]:
            return f"llc changes {' '.join(changed[0])} in {name}"
    return None


def mismatch(run: Run) -> str | None:
    ours = legalize([WAVEC, "llc"], run)
    if ours.returncode != 0:
        return first_line(ours.stderr)
    excused = [name for cpu, name in DIFFERENT if f"-mcpu={cpu}" in run.flags]
    documents = re.split(r"^(?=---)", run.path.read_text(), flags=re.MULTILINE)
    with tempfile.NamedTemporaryFile("w") as checks:
        checks.writelines(text for text in documents if not any(f"name: {name}\n" in text for name in excused))
        checks.flush()
        command = ["FileCheck-22", *run.check, checks.name]
        result = subprocess.run(command, input=ours.stdout, text=True, capture_output=True, check=False)
    return first_line(result.stderr) if result.returncode != 0 else None


def stable_runs(runs: list[Run]) -> list[Run]:
    version = output("llc-22", "--version").split("\n")[0]
    keys = [f"{version} {run.path.name} {run.flags}" for run in runs]
    known = dict(line.rsplit("\t", 1) for line in CACHE.read_text().splitlines()) if CACHE.exists() else {}
    new = {key: run for key, run in zip(keys, runs, strict=True) if key not in known}
    known |= zip(new, map(str, in_parallel(is_stable, new.values())), strict=True)
    CACHE.parent.mkdir(parents=True, exist_ok=True)
    CACHE.write_text("".join(f"{key}\t{verdict}\n" for key, verdict in known.items()))
    return [run for key, run in zip(keys, runs, strict=True) if known[key] == "True"]


def main() -> int:
    exact = [run for name in EXACT for run in runs_of(TESTS / name)]
    others = [run for path in sorted(TESTS.glob("*.mir")) if path.name not in EXACT for run in runs_of(path)]
    mismatches = [(run, why) for run, why in zip(exact, in_parallel(mismatch, exact), strict=True) if why]
    stable = stable_runs(others)
    illegal = [(run, why) for run, why in zip(stable, in_parallel(illegality, stable), strict=True) if why]
    for run, why in illegal:
        print(f"not legal for LLVM: {run}: {why}")
    for run, why in mismatches:
        print(f"FAIL {run}: {why}")
    legal = len(stable) - len(illegal)
    print(f"{len(exact) - len(mismatches)} of {len(exact)} RUN lines pass FileCheck")
    print(f"{legal} of {len(stable)} others give output that LLVM finds legal")
    failed = len(mismatches) + (0 if legal >= LEAST_LEGAL_SHARE * len(stable) > 0 else len(illegal) or 1)
    return conclude("legalizer", len(exact) - len(mismatches) + legal, failed)


if __name__ == "__main__":
    sys.exit(main())
