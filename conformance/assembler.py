#!/usr/bin/env python3
"""Checks `wavec asm`, `disasm`, `link` and `targets` on whole programs, with LLVM's tools.

- Every processor that llc lists is known, and its ELF flags are LLVM's.
- llc's assembly gives the sections that llvm-mc makes of it.
- The disassembly of llvm-mc's object gives the same sections again, under wavec and under llvm-mc.
- The disassembly of ld.lld's code object gives the same code again, after linking.
"""

import re
import sys
import tempfile
from pathlib import Path

from common import CASES, TRIPLE, WAVEC, ToolError, attempt, conclude, in_parallel, output

TARGETS = [(cpu, "") for cpu in ["gfx600", "gfx700", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950"]] + [
    (cpu, wave) for cpu in ("gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201") for wave in ("", "+wavefrontsize64")
]


class Failure(Exception):
    pass


def expect_same(what: str, ours: Path, theirs: Path, sections: tuple[str, ...]) -> None:
    def contents(file: Path) -> list[str]:
        dump = output("llvm-objdump-22", "-s", *(f"--section={name}" for name in sections), file)
        return sorted(dump.split("Contents of section ")[1:])

    if not contents(theirs) or contents(ours) != contents(theirs):
        raise Failure(f"{what} gives other bytes")


def check_program(source: Path, cpu: str, features: str, folder: Path) -> bool:
    """Returns false if llc cannot compile it there."""
    text, theirs, ours, linked = (folder / name for name in ("a.s", "theirs.o", "ours.o", "theirs.hsaco"))
    llvm = (f"-mcpu={cpu}", f"-mattr={features}")
    mc = ("llvm-mc-22", f"-triple={TRIPLE}", *llvm, "-filetype=obj", "-o")
    everything = (".text", ".rodata", ".data", ".note")
    try:
        output("llc-22", f"-mtriple={TRIPLE}", *llvm, source, "-o", text)
        output(*mc, theirs, text)
    except ToolError:
        return False
    output(WAVEC, "asm", text, "--emit", "obj", "-o", ours)
    expect_same("llc's assembly", ours, theirs, everything)
    listing = output(WAVEC, "disasm", theirs)
    if re.search(r"^\t\.long .*;", listing, re.MULTILINE):
        raise Failure("an instruction is not decoded")
    output(WAVEC, "asm", "-", "--emit", "obj", "-o", ours, text=listing)
    expect_same("the disassembly", ours, theirs, everything)
    output(*mc, ours, text=listing)
    expect_same("the disassembly, under llvm-mc,", ours, theirs, everything)

    # Addresses depend on the linker's layout, so the two are compared as wavec links them.
    output("ld.lld-22", "-shared", theirs, "-o", linked)
    output(WAVEC, "asm", "-", "-o", ours, text=output(WAVEC, "disasm", linked))
    if "@gotpcrel" not in listing:
        output(WAVEC, "link", theirs, "-o", linked)
        expect_same("the linked disassembly", ours, linked, (".text", ".rodata"))
    return True


def check_processors(folder: Path) -> None:
    listing = attempt("llc-22", f"-mtriple={TRIPLE}", "-mcpu=help").stderr
    names = [x for x in re.findall(r"^ +(\S+) +- Select the", listing, re.MULTILINE) if not re.match("gen|gfx125", x)]
    known = output(WAVEC, "targets").replace(",", " ").split()
    if len(names) < 60 or not set(names) <= set(known):
        raise Failure(f"`wavec targets` lacks {set(names) - set(known)}")
    for name in names:
        output("llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={name}", "-filetype=obj", "-o", folder / "theirs.o")
        output(WAVEC, "asm", "-", "--target", name, "--emit", "obj", "-o", folder / "ours.o")
        if (folder / "ours.o").read_bytes()[48:52] != (folder / "theirs.o").read_bytes()[48:52]:
            raise Failure(f"the ELF flags of {name} differ")


def judge(job: tuple[Path, str, str] | None) -> bool | None:
    """None if the job does not apply."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            if job is None:
                check_processors(Path(folder))
                return True
            return check_program(*job, Path(folder)) or None
        except (Failure, ToolError) as failure:
            print(f"{' '.join(map(str, job or ['processors']))}: {failure}")
            return False


def main() -> int:
    sources = sorted(path for path in CASES.glob("*/*.ll") if not path.parent.name.startswith(("triton", "tinygrad")))
    if not sources:
        sys.exit(f"{CASES} is missing")
    # Each program runs on one target, so that all of both are covered in little time.
    jobs = [(source, *TARGETS[index % len(TARGETS)]) for index, source in enumerate(sources)]
    results = in_parallel(judge, [None, *jobs])
    failed = results.count(False) + (results.count(True) < len(jobs) // 2)
    return conclude("assembler", results.count(True), failed)


if __name__ == "__main__":
    sys.exit(main())
