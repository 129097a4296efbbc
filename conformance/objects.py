"""Checks wavec's object files with LLVM's tools.

For each module and processor:

- llvm-mc assembles `--emit asm` to the sections, symbols and relocations of `--emit obj`;
- llvm-readelf has no complaint about that object or about the linked one;
- ld.lld links the object to the same exported symbols and metadata as wavec does;
- the explicit arguments and the launch limits in the metadata are those that llc gives.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

WAVEC = os.environ.get("WAVEC", "target/release/wavec")
CASES = Path("target/data/cases")
TRIPLE = "amdgcn-amd-amdhsa"
CPUS = "gfx600 gfx700 gfx802 gfx803 gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1201".split()
EVERYWHERE = ["kernel_arguments", "ids_3d", "dynamic_indexing", "many_branches", "handover_lds_and_global"]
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
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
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


def check(module: Path, cpu: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        text, ours, linked, assembled, by_lld, by_llc = (Path(folder, name) for name in "abcdef")
        try:
            for emit, file in (("asm", text), ("obj", ours), ("hsaco", linked)):
                run(WAVEC, "compile", module, "--target", cpu, "--emit", emit, "-o", file)
            run("llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", text, "-o", assembled)
            for section, theirs in zip(contents(ours), contents(assembled), strict=True):
                for line, their_line in zip(section.splitlines(), theirs.splitlines()):
                    expect_equal(f"the bytes of {section.split(':')[0]}", line, their_line)
                expect_equal("section sizes", len(section), len(theirs))
            expect_equal("the objects' symbols, relocations or metadata", describe(ours), describe(assembled))
            run("ld.lld-22", "-shared", ours, "-o", by_lld)
            expect_equal("the linked symbols or metadata", describe(linked)[::2], describe(by_lld)[::2])
            run("llc-22", "-O0", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", module, "-o", by_llc)
            expect_equal("the kernels' interfaces", interface(describe(linked)[2]), interface(describe(by_llc)[2]))
        except Failure as failure:
            return f"{module} on {cpu}: {failure}"
    return None


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        own = Path(folder, "globals.ll")
        own.write_text(GLOBALS)
        jobs = [(module, cpu) for module in [own, *(CASES / name / "kernel.ll" for name in EVERYWHERE)] for cpu in CPUS]
        specific = [(module, module.suffixes[0][1:]) for module in sorted(CASES.glob("t*/kernel.gfx*.ll"))]
        assert specific, f"{CASES} is missing"
        jobs += specific
        with ThreadPoolExecutor(2) as pool:
            failures = [failure for failure in pool.map(lambda job: check(*job), jobs) if failure]
    print(*failures, f"objects: {len(jobs) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
