#!/usr/bin/env python3
"""Changes a type, a number, an operand or the order of lines in small real modules, and compiles what results.

Over half are no longer valid. Each must be refused, or give code that passes `--verify` and `wavec check`.
Usage: mutants.py [SEED [MUTANTS_PER_FILE]]
"""

from __future__ import annotations

import itertools
import random
import re
import sys
from pathlib import Path

from common import CASES, CPUS, LLVM_TESTS, WAVEC, attempt, in_parallel, report

MOST_BYTES = 6000
NUMBERS = [str(number) for bits in (0, 1, 2, 3, 4, 5, 6, 8, 12, 16, 31, 32, 63) for number in (2**bits - 1, 2**bits)]
# What to look for, what may take its place, and whether every such word changes alike.
CHANGES = [
    (r"(?<=i32 |i64 |i16 |ign )-?\d+", [*NUMBERS, "-1", "-2147483648"], False),
    (r'(?<=["=,])\d+(?=[",])|(?<=\[)\d+', NUMBERS, False),
    (r"(?<![.\w])i\d+\b", [f"i{bits}" for bits in (1, 3, 8, 16, 24, 32, 48, 64, 65, 128, 256)], True),
    (r"(?<![.\w])(?:half|bfloat|float|double)\b", ["half", "bfloat", "float", "double"], True),
    (r"addrspace\(\d\)", [f"addrspace({space})" for space in range(10)], True),
    (r"<\d+ x", [f"<{lanes} x" for lanes in (1, 2, 3, 4, 5, 7, 8, 16, 33, 64)], True),
]


def small_module(path: Path) -> str:
    """The whole module, or else one of its functions and all that is outside functions. Empty if that is large."""
    text, function = re.sub(r"(?m)^\s*;.*\n", "", path.read_text(errors="replace")), re.compile(r"(?ms)^define .*?^}\n")
    choices = [found for found in function.findall(text) if len(found) < MOST_BYTES // 2]
    if len(text) > MOST_BYTES // 3 and choices:
        text = random.choice(choices) + function.sub("", text)
    return text if len(text) <= MOST_BYTES else ""


def mutate(text: str) -> str:
    if random.randrange(8) == 0:
        lines = text.split("\n")
        lines.insert(random.randrange(len(lines)), lines.pop(random.randrange(len(lines))))
        return "\n".join(lines)
    operands = (r"%[\w.]+|(?<=i32 )\d+", [*re.findall(r"%[\w.]+", text), "poison", "zeroinitializer"], False)
    pattern, words, everywhere = random.choice([*CHANGES, operands])
    if not (places := list(re.finditer(pattern, text))):
        return text
    place, word = random.choice(places), random.choice(words)
    if everywhere:
        return re.sub(pattern, lambda other: word if other[0] == place[0] else other[0], text)
    return text[: place.start()] + word + text[place.end() :]


def judge(job: tuple[str, str]) -> str | None:
    text, cpu = job
    done = attempt("timeout", "20", WAVEC, "check", "-", "--target", cpu, "--verify", "-j1", text=text)
    findings = re.findall(r"(?m)^-: (?!the emulator does not model)", done.stderr)
    is_fine = done.returncode in (0, 1) and not findings
    return None if is_fine else f"status {done.returncode} on {cpu}: {done.stderr[:300]}\n{text}"


def main() -> int:
    seed, count = [int(word) for word in sys.argv[1:]] + [1, 3][len(sys.argv) - 1 :]
    random.seed(seed)
    listed = [
        LLVM_TESTS / "CodeGen" / line.split()[0] for line in (LLVM_TESTS / "compute.txt").read_text().splitlines()
    ]
    modules = [small_module(path) for path in [*listed, *sorted(CASES.glob("*/*.ll"))]]
    mutants = [mutant for text in modules for _ in range(count) if text and (mutant := mutate(mutate(text))) != text]
    return report("mutants", in_parallel(judge, zip(mutants, itertools.cycle(CPUS))))


if __name__ == "__main__":
    sys.exit(main())
