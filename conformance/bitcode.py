"""Checks that each module of the corpus gives the same IR from its text and from llvm-as-22's bitcode.

The IR is compared after inlining, the first pass, with its value numbers. For the sources in COMPILED the code objects
must be equal too.
"""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from common import CORPUS, WAVEC, in_parallel, report

COMPILED = ("triton", "tinygrad")


def compile_module(source: bytes, cpu: str, *flags: str) -> subprocess.CompletedProcess[bytes]:
    command = [str(WAVEC), "compile", "-", "-o", "-", "--target", cpu, "--dump-after", "inline", *flags]
    return subprocess.run(command, input=source, capture_output=True, check=False)


def dump_of(run: subprocess.CompletedProcess[bytes]) -> bytes:
    """Without the message of a later pass, which has a place only in text."""
    start = run.stderr.find(b"; after inline\n")
    return run.stderr[start : run.stderr.rfind(b"\n}\n")] if start >= 0 else b""


def check(path: Path) -> str | None:
    """Returns what is wrong."""
    cpu, is_compiled = path.suffixes[-2][1:], path.parent.name in COMPILED
    bitcode = subprocess.run(["llvm-as-22", path, "-o", "-"], capture_output=True, check=True).stdout
    flags = () if is_compiled else ("-O0",)
    text, binary = (compile_module(source, cpu, *flags) for source in (path.read_bytes(), bitcode))
    if not dump_of(text) or not dump_of(binary):
        return f"not read: {text.stderr[:200]!r}, {binary.stderr[:200]!r}"
    if dump_of(text) != dump_of(binary):
        return "the IR differs"
    if text.stdout != binary.stdout or (is_compiled and not text.stdout):
        return "the code objects differ or are missing"
    return None


def main() -> int:
    paths = sorted(CORPUS.glob("*/*.ll"))
    problems = zip(paths, in_parallel(check, paths), strict=True)
    return report("bitcode", (problem and f"{path}: {problem}" for path, problem in problems))


if __name__ == "__main__":
    sys.exit(main())
