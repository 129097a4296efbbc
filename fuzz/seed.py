#!/usr/bin/env python3
"""Fills fuzz/corpus with small real inputs and a dictionary for each target.

The inputs are cut from the repository's tests and from LLVM's, which conformance/run.py unpacks. It needs llvm-as-22,
llc-22, ld.lld-22 and a build of wavec. The dictionaries are the string literals of each reader.
"""

from __future__ import annotations

import hashlib
import itertools
import random
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))
from common import CPUS, LLVM_TESTS, ROOT, TRIPLE, WAVEC
from mutants import MOST_BYTES, small_module

CORPUS = ROOT / "fuzz/corpus"
THEIRS = ROOT / LLVM_TESTS
WORDS = {
    "text": ["llvm/src/text", "llvm/src/build", "ir/src/intrinsic.rs"],
    "bitcode": ["llvm/src/build/callee.rs"],
    "mir": ["mir/src/read", "mir/src/names.rs"],
    "assembly": ["asm/src", "elf/src/descriptor.rs", "isa/src/syntax/names.rs"],
    "elf": ["elf/src"],
}


def save(target: str, inputs: Iterable[bytes]) -> None:
    (CORPUS / target).mkdir(parents=True, exist_ok=True)
    for data in inputs:
        if 0 < len(data) <= 2 * MOST_BYTES:
            (CORPUS / target / hashlib.sha1(data).hexdigest()).write_bytes(data)


def piped(data: bytes, *command: str | Path) -> bytes:
    """Empty if the tool refuses."""
    done = subprocess.run(["timeout", "10", *command], input=data, capture_output=True, check=False)
    return b"" if done.returncode else done.stdout


def without_comments(path: Path) -> bytes:
    return re.sub(rb"(?m)^\s*(;|#|//).*\n", b"", path.read_bytes())


def mir_functions() -> Iterator[bytes]:
    for path in sorted((THEIRS / "legalize").glob("*.mir")):
        documents = re.findall(rb"(?ms)^---\n.*?^\.\.\.\n", without_comments(path))
        for document in random.sample(documents, min(6, len(documents))):
            yield f"# {random.choice(CPUS)}\n".encode() + document


def instruction_lines() -> Iterator[bytes]:
    for path in sorted((THEIRS / "MC").glob("*.s")):
        cpus = [cpu for cpu in CPUS if f"={cpu}".encode() in path.read_bytes()] or CPUS
        lines = without_comments(path).splitlines(keepends=True)
        for line in random.sample(lines, min(8, len(lines))):
            yield f'.amdgcn_target "{TRIPLE}--{random.choice(cpus)}"\n'.encode() + line


def write_dictionary(target: str) -> None:
    places = [ROOT / "crates" / place for place in WORDS[target]]
    files = [file for place in places for file in (place.rglob("*.rs") if place.is_dir() else [place])]
    words = {word for file in files for word in re.findall(r'"([\w.@!#-]{2,60})"', file.read_text(), re.ASCII)}
    (CORPUS / f"{target}.dict").write_text("".join(f'"{word}"\n' for word in sorted(words)))


def main() -> None:
    random.seed(1)
    if not THEIRS.is_dir():
        sys.exit(f"{THEIRS} is missing")
    ours = sorted([*ROOT.glob("crates/*/tests/**/*.ll"), *ROOT.glob("tests/cases/*/*.ll")])
    whole = [path.read_bytes() for path in ours]
    cut = [
        module
        for path in [*ours, *sorted((THEIRS / "CodeGen").glob("*.ll"))]
        if (module := small_module(path).encode())
    ]
    save("text", whole + cut)
    save("bitcode", (piped(module, "llvm-as-22") for module in whole + cut[::3]))
    save("bitcode", (path.read_bytes() for path in ROOT.glob("crates/*/tests/**/*.bc")))
    save("mir", mir_functions())
    save("assembly", instruction_lines())
    for path in [*ROOT.glob("fuzz/seeds/*.s"), *ROOT.glob("crates/*/tests/*.s")]:
        save("assembly", [path.read_bytes()])
        save(
            "elf",
            (piped(b"", WAVEC, "asm", path, "--target=gfx1100", f"--emit={to}", "-o-") for to in ("obj", "hsaco")),
        )
    for module, cpu in zip(whole + cut[::12], itertools.cycle(CPUS)):
        for target, to in (("assembly", "asm"), ("elf", random.choice(("obj", "hsaco")))):
            save(target, [piped(module, WAVEC, "compile", "-", "-g", f"--target={cpu}", f"--emit={to}")])
    for module, cpu in zip(cut[::50], itertools.cycle(CPUS)):
        relocatable = piped(module, "llc-22", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj")
        save("elf", [relocatable, piped(relocatable, "ld.lld-22", "-shared", "/dev/stdin", "-o", "-")])
    for target in WORDS:
        write_dictionary(target)
        print(f"{target}: {len(list((CORPUS / target).iterdir()))} inputs")


if __name__ == "__main__":
    main()
