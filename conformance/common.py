"""What the conformance checks share: the binary, the data, running tools, and the last line of a report."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

ROOT = Path(__file__).resolve().parent.parent
WAVEC = ROOT / os.environ.get("WAVEC", "target/release/wavec")
DATA = Path("target/data")
CASES, CORPUS, LLVM_TESTS = DATA / "cases", DATA / "corpus", DATA / "llvm-tests"
TRIPLE = "amdgcn-amd-amdhsa"
CPUS = [f"gfx{name}" for name in (600, 700, 803, 900, 908, "90a", 942, 950, 1010, 1030, 1100, 1151, 1201)]


class ToolError(subprocess.CalledProcessError):
    def __str__(self) -> str:
        return f"{Path(self.cmd[0]).name} {self.cmd[1]}: {self.stderr.strip()[:300]}"


def attempt(*command: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
    """Runs a command on `text`, whatever comes of it."""
    return subprocess.run(command, input=text, capture_output=True, text=True, errors="replace", check=False)


def output(*command: str | Path, text: str = "") -> str:
    """What a command prints, which must succeed."""
    done = attempt(*command, text=text)
    if done.returncode:
        raise ToolError(done.returncode, command, done.stdout, done.stderr)
    return done.stdout


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, jobs))


def conclude(name: str, passed: int, failed: int) -> int:
    """Prints the last line and gives the exit status. A check that checked nothing fails."""
    print(f"{name}: {passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


def report(name: str, problems: Iterable[str | None]) -> int:
    """Concludes from one entry for each trial: what went wrong, or nothing."""
    trials = list(problems)
    failures = [problem for problem in trials if problem]
    for failure in failures:
        print("FAILED", failure)
    return conclude(name, len(trials) - len(failures), len(failures))
