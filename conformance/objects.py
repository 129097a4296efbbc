"""Checks wavec's object files with LLVM's tools.

For each module and processor:

- llvm-mc assembles `--emit asm` to the sections, symbols and relocations of `--emit obj`;
- llvm-readelf has no complaint about that object or about the linked one;
- ld.lld links the object to the same exported symbols and metadata as wavec does;
- the explicit arguments and the launch limits in the metadata are those that llc gives.

The whole corpus gets the first check, on its sections' bytes. Line tables (`-g`) must pass llvm-dwarfdump's verifier,
and agree between object and assembly, and between text and bitcode.
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml
from common import DATA, TRIPLE, WAVEC, attempt, in_parallel, report

CPUS = ["gfx600", "gfx700", "gfx802", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950"]
CPUS += ["gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201"]
EVERYWHERE = ["kernel_arguments", "dynamic_indexing", "recursion_and_pointers"]
LAUNCH_KEYS = [".name", ".symbol", ".max_flat_workgroup_size", ".reqd_workgroup_size", ".wavefront_size"]

# Variables of each section, pointers between them, preloaded arguments, and names that need quoting.
GLOBALS = r"""
@counter = addrspace(1) global i32 5
@zeros = protected addrspace(1) global [40 x i32] zeroinitializer
@"odd; name" = internal addrspace(4) constant [3 x i32] [i32 1, i32 2, i32 3]
@pointers = protected addrspace(1) global [2 x ptr addrspace(1)]
    [ptr addrspace(1) @counter, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @zeros, i64 8)]

define amdgpu_kernel void @"true"(ptr addrspace(1) inreg %"null", i32 inreg %"a: b", i32 %"12") {
  %slot = getelementptr i32, ptr addrspace(4) @"odd; name", i32 %"a: b"
  %value = load i32, ptr addrspace(4) %slot
  store i32 %value, ptr addrspace(1) @counter
  store i32 %"12", ptr addrspace(1) @zeros
  store ptr addrspace(1) %"null", ptr addrspace(1) @pointers
  ret void
}

define amdgpu_kernel void @"second kernel"() {
  ret void
}
"""


class Failure(Exception):
    pass


def run(*command: str | Path) -> str:
    done = attempt(*command)
    if done.returncode or done.stderr:
        raise Failure(f"{Path(command[0]).name}: {done.stderr.strip()[:200]}")
    return done.stdout


def expect_equal(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Failure(f"{what} differ:\n  {str(ours)[:300]}\n  {str(theirs)[:300]}")


def contents(file: Path) -> list[str]:
    sections = [f"--section={name}" for name in (".text", ".rodata", ".data", ".data.rel.ro", ".note")]
    dump = subprocess.run(["llvm-objdump-22", "-s", *sections, file], capture_output=True, text=True, check=True)
    return sorted(dump.stdout.split("Contents of section ")[1:])


def describe(file: Path) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]], Any]:
    """The global symbols without their addresses, the relocations' places and types, and the metadata."""
    text = run("llvm-readelf-22", "--all", "--wide", file)
    symbols = re.findall(r"^ +\d+: \w{16} +(\d+) (\w+) +(GLOBAL|WEAK) +(\w+) +\w+ (.*)$", text, re.MULTILINE)
    relocations = re.findall(r"^(\w{16}) +\w{16} (R_AMDGPU\w+)", text, re.MULTILINE)
    notes = re.search(r"---\n(.*?)\n\.\.\.", text, re.DOTALL)
    if not notes or "Invalid AMDGPU Metadata" in text:
        raise Failure("llvm-readelf finds no valid metadata")
    return sorted(set(symbols)), sorted(relocations), yaml.load(notes[1], yaml.BaseLoader)


def interface(metadata: Any) -> list[object]:
    keys = (".name", ".offset", ".size", ".value_kind", ".address_space")
    return [
        [kernel.get(key) for key in LAUNCH_KEYS]
        + [[arg.get(key) for key in keys] for arg in kernel.get(".args", []) if "hidden" not in arg[".value_kind"]]
        for kernel in metadata["amdhsa.kernels"]
    ]


def check_assembly(module: Path, cpu: str, folder: Path) -> None:
    """Leaves wavec's object in `ours.o`, and llvm-mc's in `assembled.o`."""
    text, ours, assembled = folder / "ours.s", folder / "ours.o", folder / "assembled.o"
    for emit, file in (("asm", text), ("obj", ours)):
        run(WAVEC, "compile", module, "--target", cpu, "--emit", emit, "-o", file)
    run("llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", text, "-o", assembled)
    for section, theirs in zip(contents(ours), contents(assembled), strict=True):
        for line, their_line in zip(section.splitlines(), theirs.splitlines()):
            expect_equal(f"the bytes of {section.split(':')[0]}", line, their_line)
        expect_equal("section sizes", len(section), len(theirs))


def check_linking(module: Path, cpu: str, folder: Path) -> None:
    check_assembly(module, cpu, folder)
    ours, linked, by_lld, by_llc = (folder / name for name in ("ours.o", "ours.hsaco", "lld.hsaco", "llc.o"))
    expect_equal("the objects' symbols, relocations or metadata", describe(ours), describe(folder / "assembled.o"))
    run(WAVEC, "compile", module, "--target", cpu, "-o", linked)
    run("ld.lld-22", "-shared", ours, "-o", by_lld)
    expect_equal("the linked symbols or metadata", describe(linked)[::2], describe(by_lld)[::2])
    run("llc-22", "-O0", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", module, "-o", by_llc)
    expect_equal("the kernels' interfaces", interface(describe(linked)[2]), interface(describe(by_llc)[2]))


def line_rows(file: Path) -> list[tuple[str, str, str]]:
    """The offset, line and column of each row but the last of a function."""
    dump = run("llvm-dwarfdump-22", "--debug-line", file)
    return re.findall(r"^0x(\w{16}) +(\d+) +(\d+)(?!.*end_sequence).*$", dump, re.MULTILINE)


def check_lines(module: Path, cpu: str, folder: Path) -> None:
    text, ours, linked, other, bitcode = (folder / name for name in ("a.s", "a.o", "a.hsaco", "b.o", "a.bc"))
    for emit, file in (("asm", text), ("obj", ours), ("hsaco", linked)):
        run(WAVEC, "compile", module, "-g", "--target", cpu, "--emit", emit, "-o", file)
    run("llvm-dwarfdump-22", "--verify", linked)
    rows = line_rows(ours)
    given = set(re.findall(r"DILocation\(line: (\d+)(?:, column: (\d+))?", module.read_text()))
    if len(rows) < 3 or not all((line, column.lstrip("0")) in given for _, line, column in rows):
        raise Failure(f"the line table has too few rows, or lines that the module lacks: {rows[:5]}")
    run("llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", text, "-o", other)
    expect_equal("the lines of the object and of the assembly", rows, line_rows(other))
    run("llc-22", f"-mcpu={cpu}", module, "-o", text)
    run("llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", text, "-o", other)
    run(WAVEC, "asm", text, "--emit", "obj", "-o", ours)
    run("llvm-dwarfdump-22", "--verify", ours)
    expect_equal("the lines of llc's assembly", line_rows(ours), line_rows(other))
    run("llvm-as-22", module, "-o", bitcode)
    run(WAVEC, "compile", bitcode, "-g", "--target", cpu, "--emit", "obj", "-o", other)
    expect_equal(
        "the lines from text and from bitcode", {row[1:] for row in rows}, {row[1:] for row in line_rows(other)}
    )


def judge(check: Callable[[Path, str, Path], None], module: Path, cpu: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            check(module, cpu, Path(folder))
        except Failure as failure:
            return f"{module} on {cpu}: {failure}"
    return None


def with_cpus(pattern: str) -> list[tuple[Path, str]]:
    """The modules whose names end in their processor."""
    modules = sorted(DATA.glob(pattern))
    assert modules, f"{DATA / pattern} is missing"
    return [(module, module.suffixes[-2][1:]) for module in modules]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        own = Path(folder, "globals.ll")
        own.write_text(GLOBALS)
        neutral = [own, *(DATA / "cases" / name / "kernel.ll" for name in EVERYWHERE)]
        jobs = [(check_linking, module, cpu) for module in neutral for cpu in CPUS]
        jobs += [(check_linking, *job) for job in with_cpus("cases/t*/kernel.gfx942.ll")]
        jobs += [(check_lines, *job) for job in with_cpus("cases/triton*/kernel.gfx1100.ll")]
        jobs += [(check_assembly, *job) for job in with_cpus("corpus/*/*.gfx*.ll")]
        return report("objects", in_parallel(lambda job: judge(*job), jobs))


if __name__ == "__main__":
    sys.exit(main())
