"""Compares wavec's memory model with llc's, for every operation, ordering, scope, address space and cache design.

Each kernel starts a global load, a global store and an LDS store, and then runs one operation between two markers.
Between the markers both compilers must have the same cache instructions and the same cache bits. Before each of those
instructions, and at the second marker, wavec must have waited for every access that llc has waited for.
"""

from __future__ import annotations

import itertools
import re
import sys
import tempfile
from pathlib import Path

from common import WAVEC, in_parallel, output, report

DESIGNS = [
    ("gfx600", ""),
    ("gfx700", ""),
    ("gfx900", ""),
    *((cpu, mode) for cpu in ("gfx90a", "gfx942") for mode in ("", "+tgsplit")),
    *((cpu, mode) for cpu in ("gfx1030", "gfx1100", "gfx1201") for mode in ("", "+cumode")),
]
SPACES = {"flat": 0, "global": 1, "region": 2, "local": 3, "private": 5}
WIDE_SCOPES = ["workgroup", "agent", "", "workgroup-one-as", "agent-one-as", "one-as"]
NARROW_SCOPES = ["singlethread", "wavefront", "singlethread-one-as", "wavefront-one-as"]
ORDERINGS = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"]

KERNEL = """
define amdgpu_kernel void @k{number}(ptr addrspace(1) %in, ptr addrspace(1) %out, i64 %address) {{
  %base = inttoptr i64 %address to {pointer}
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, {pointer} %base, i32 %id
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %lds = inttoptr i32 %id to ptr addrspace(3)
  %early = load i32, ptr addrspace(1) %from
  store {pointer} %p, ptr addrspace(1) %to
  ; An argument, so that the wait for the arguments comes first and does not cover this store by chance.
  %byte = trunc i64 %address to i8
  store i8 %byte, ptr addrspace(3) %lds
  call void @llvm.amdgcn.s.sleep(i32 1)
  {operation}
  call void @llvm.amdgcn.s.sleep(i32 2)
  store i32 %early, ptr addrspace(1) %from
  {use}
  ret void
}}
"""
DECLARATIONS = """
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.sleep(i32)
!0 = !{i32 1}
!1 = !{}
!2 = !{!"amdgpu-synchronize-as", !"global"}
!3 = !{!"amdgpu-synchronize-as", !"local"}
"""

ACCESS = re.compile(r"(buffer|global|flat|scratch|ds)_")
CACHE_OPERATION = re.compile(r"buffer_(wb|inv|gl\d_inv)|global_(wb|inv)")
CACHE_BIT = re.compile(r"\b(glc|slc|dlc|scc|sc0|sc1|nt|gds|th:\w+|scope:\w+)\b")
# An instruction with its cache bits, and the accesses that are known to be complete when it issues.
Event = tuple[str, frozenset[str]]


def atomic_operations(scope: str) -> list[str]:
    """`%r` marks a result that is used, and `P` stands for the pointer."""
    found = [f"%r = load atomic i32, P S {o}, align 4" for o in ("unordered", "monotonic", "acquire", "seq_cst")]
    found += [f"store atomic i32 %id, P S {o}, align 4" for o in ("unordered", "monotonic", "release", "seq_cst")]
    found += [f"{name} = atomicrmw add P, i32 %id S {o}" for name in ("%r", "%unused") for o in ORDERINGS]
    found += [f"%unused = cmpxchg P, i32 1, i32 %id S {o} monotonic" for o in ORDERINGS]
    for success, failure in itertools.product(ORDERINGS, ("monotonic", "acquire", "seq_cst")):
        found.append(f"%x = cmpxchg P, i32 1, i32 %id S {success} {failure}\n  %r = extractvalue {{i32, i1}} %x, 0")
    # Within a wave no ordering needs anything, so the strongest stands for all.
    found = [text for text in found if scope in WIDE_SCOPES or "S seq_cst" in text]
    return [text.replace(" S ", f' syncscope("{scope}") ') for text in found]


def operations(cpu: str) -> list[tuple[str, str]]:
    found = [
        ("global", f'fence syncscope("{scope}") {ordering}{tag}')
        for scope in WIDE_SCOPES + NARROW_SCOPES
        for ordering in ORDERINGS[1:]
        for tag in ("", ", !mmra !2", ", !mmra !3")
    ]
    for space in SPACES:
        # Later processors have no region memory, or llc crashes on it.
        has_gds = cpu in ("gfx600", "gfx700", "gfx900")
        if space == "flat" and cpu == "gfx600" or space == "region" and not has_gds:
            continue
        for volatile, hint in itertools.product(("", "volatile "), ("", ", !nontemporal !0")):
            found += [(space, f"%r = load {volatile}i32, P{hint}"), (space, f"store {volatile}i32 %id, P{hint}")]
            found.append((space, f"%r = load {volatile}i32, P{hint}, !amdgpu.last.use !1"))
            # llc forgets that a read-modify-write of private memory is volatile, and wavec does not.
            if space != "private" or not volatile:
                found.append((space, f"%r = atomicrmw {volatile}add P, i32 %id monotonic{hint}"))
            found.append((space, f"%r = load atomic {volatile}i32, P monotonic, align 4{hint}"))
            found.append((space, f"store atomic {volatile}i32 %id, P monotonic, align 4{hint}"))
        scopes = WIDE_SCOPES + NARROW_SCOPES if space != "private" else ["agent"]
        found += [(space, text) for scope in scopes for text in atomic_operations(scope)]
    # llc cannot select loads and stores of region memory.
    return [(space, text) for space, text in found if space != "region" or "atomicrmw" in text or "cmpxchg" in text]


def module(cases: list[tuple[str, str]]) -> str:
    kernels = []
    for number, (space, text) in enumerate(cases):
        pointer = f"ptr addrspace({SPACES[space]})"
        use = "store i32 %r, ptr addrspace(1) %to" if "%r =" in text else ""
        operation = re.sub(r"\bP\b", f"{pointer} %p", text)
        kernels.append(KERNEL.format(number=number, pointer=pointer, operation=operation, use=use))
    return DECLARATIONS + "".join(kernels)


def counters(line: str, cpu: str) -> set[str]:
    """The counters on which an instruction is outstanding."""
    if line.startswith("ds_"):
        return {"lds"}
    if CACHE_OPERATION.match(line) and "_wb" not in line or "wbinvl1" in line:
        return set()
    returns = "_load" in line or "_atomic" in line and re.search(r"\bglc\b|ATOMIC_RETURN|_RT\b", line)
    vector = "load" if returns or len(cpu) < len("gfx1000") else "store"
    return {vector, "lds"} if line.startswith("flat_") else {vector}


def drained(line: str) -> set[str]:
    names = {"vm": "load", "load": "load", "vs": "store", "store": "store", "lgkm": "lds", "ds": "lds"}
    found = re.findall(r"(\w+)cnt\(0\)", line) if "(" in line else re.findall(r"_([a-z]+?)cnt", line[6:])
    return {names[name] for name in found if name in names} if "(" in line or line.endswith("0x0") else set()


def events(body: str, cpu: str) -> list[Event]:
    pending: set[tuple[str, str]] = set()
    done: set[str] = set()
    found: list[Event] = []
    inside = False
    for line in (line.split(";")[0].strip() for line in body.splitlines()):
        if line == "s_sleep 1":
            inside = True
        elif line == "s_sleep 2":
            return [*found, ("end", frozenset(done))]
        elif line.startswith("s_wait"):
            over = {entry for entry in pending if entry[1] in drained(line)}
            pending -= over
            done |= {" on ".join(entry) for entry in over}
        elif ACCESS.match(line):
            kind = (
                line.split()[0]
                if CACHE_OPERATION.match(line)
                else re.sub(r".*?(load|read|store|write|$).*", r"\1", line)
            )
            name = kind if inside else f"earlier {kind}"
            pending |= {(name, counter) for counter in counters(line, cpu)}
            if inside:
                found.append((" ".join([kind or "atomic", *sorted(CACHE_BIT.findall(line))]), frozenset(done)))
    raise ValueError(f"no second marker in:\n{body}")


def kernel_events(assembly: str, cpu: str) -> dict[int, list[Event]]:
    bodies = re.findall(r"^k(\d+):(.*?)s_endpgm", assembly, re.MULTILINE | re.DOTALL)
    return {int(number): events(body, cpu) for number, body in bodies}


def difference(ours: list[Event], theirs: list[Event]) -> str:
    if [name for name, _ in ours] != [name for name, _ in theirs]:
        return f"wavec has {[name for name, _ in ours[:-1]]}, llc {[name for name, _ in theirs[:-1]]}"
    missing = [(name, sorted(needed - done)) for (name, done), (_, needed) in zip(ours, theirs) if needed - done]
    return f"no wait before {missing[0][0]} for {missing[0][1]}" if missing else ""


def check(cpu: str, mode: str) -> list[str]:
    """One entry for each operation, which is empty if it passes."""
    cases = operations(cpu)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "model.ll")
        source.write_text(module(cases))
        commands: list[list[str | Path]] = [
            [WAVEC, "compile", source, "--target", cpu, f"--features={mode}", "--emit", "asm", "-o", "-"],
            ["llc-22", "-O1", f"-mcpu={cpu}", f"-mattr={mode}", source, "-o", "-"],
        ]
        texts = [output(*command) for command in commands]
    ours, theirs = (kernel_events(text, cpu) for text in texts)
    problems = [difference(ours[number], theirs[number]) for number in range(len(cases))]
    return [
        problem and f"{cpu}{mode} {space} {text.splitlines()[0]}: {problem}"
        for (space, text), problem in zip(cases, problems)
    ]


def main() -> int:
    designs = [design for design in DESIGNS if len(sys.argv) == 1 or "".join(design) in sys.argv]
    results = in_parallel(lambda design: check(*design), designs)
    return report("memory_model", (result for found in results for result in found))


if __name__ == "__main__":
    sys.exit(main())
