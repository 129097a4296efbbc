"""Calls between wavec's objects and llc's, in both directions.

A kernel in one object passes values of many types to functions in another, which store what they got and return what
they load. Every pairing of the two compilers must leave the bytes that the host expects.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import numpy as np
from common import TRIPLE, WAVEC, ToolError, in_parallel, output, report

CPUS = ("gfx700", "gfx803", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201")
LANES, SLOT, RECORD = 40, 160, "[5 x i32]"
# Each type with its size in bytes and its attributes.
TYPES = {
    "i8": (1, "signext"),
    "i16": (2, "zeroext"),
    "i48": (6, ""),
    "i64": (8, ""),
    "i128": (16, ""),
    "float": (4, ""),
    "double": (8, ""),
    "<3 x i8>": (3, ""),
    "<3 x i16>": (6, ""),
    "<2 x double>": (16, ""),
    "<28 x i32>": (112, ""),
    "<40 x i32>": (160, ""),
    "{ i32, <2 x i16>, i64 }": (16, ""),
    "byval": (20, ""),
}
# The result's type, then the parameters'. The long ones overflow to the stack.
SIGNATURES = [
    ["i8", "i8", "i16", "i48", "float"],
    ["<3 x i16>", "<3 x i8>", "<3 x i16>", "double", "i128"],
    ["{ i32, <2 x i16>, i64 }", "{ i32, <2 x i16>, i64 }", "byval", "i64"],
    ["<2 x double>", "<28 x i32>", "i8", "i16", "i64", "byval", "<2 x double>"],
    ["<40 x i32>", "<40 x i32>"],
]
SLOTS = sum(map(len, SIGNATURES))


def parameter(kind: str, name: str) -> str:
    return f"ptr addrspace(5) byval({RECORD}) align 4 {name}" if kind == "byval" else f"{kind} {TYPES[kind][1]} {name}"


def address(buffer: str, slot: int) -> str:
    return f"%{buffer}{slot} = getelementptr i8, ptr addrspace(1) %{buffer}.lane, i32 {slot * SLOT}"


def modules() -> tuple[str, str]:
    """The caller and the callees. Each side finds its lane's memory itself, so the implicit inputs are tested too."""
    find_lane = f"""%x = call i32 @llvm.amdgcn.workitem.id.x()
        %y = call i32 @llvm.amdgcn.workitem.id.y()
        %group = call i32 @llvm.amdgcn.workgroup.id.y()
        %row = mul i32 %y, {LANES // 4}
        %first = mul i32 %group, {LANES // 2}
        %item = add i32 %row, %x
        %lane = add i32 %first, %item
        %offset = mul i32 %lane, {SLOTS * SLOT}
        %in.lane = getelementptr i8, ptr addrspace(1) %in, i32 %offset
        %out.lane = getelementptr i8, ptr addrspace(1) %out, i32 %offset"""
    buffers = "ptr addrspace(1) %in, ptr addrspace(1) %out"
    caller = [f"define amdgpu_kernel void @k({buffers}) {{", f"%copy = alloca {RECORD}, addrspace(5)", find_lane]
    callees, declarations, slot = [], [], 0
    for number, (result, *kinds) in enumerate(SIGNATURES):
        slots = list(enumerate(kinds, slot + 1))
        head = f"{TYPES[result][1]} {result} @f{number}"
        parameters = ", ".join(parameter(kind, f"%v{at}") for at, kind in slots)
        declarations.append(f"declare hidden {head}({buffers}, {parameters})")
        callees += [f"define hidden {head}({buffers}, {parameters}) {{", find_lane]
        for at, kind in slots:
            stored = RECORD if kind == "byval" else kind
            caller += [address("in", at), f"%v{at} = load {stored}, ptr addrspace(1) %in{at}, align 16"]
            caller += [f"store {RECORD} %v{at}, ptr addrspace(5) %copy"] if kind == "byval" else []
            callees += [f"%w{at} = load {RECORD}, ptr addrspace(5) %v{at}"] if kind == "byval" else []
            value = f"%w{at}" if kind == "byval" else f"%v{at}"
            callees += [address("out", at), f"store {stored} {value}, ptr addrspace(1) %out{at}, align 16"]
        arguments = ", ".join(parameter(kind, "%copy" if kind == "byval" else f"%v{at}") for at, kind in slots)
        caller += [f"%r{slot} = call {head}({buffers}, {arguments})", address("out", slot)]
        caller += [f"store {result} %r{slot}, ptr addrspace(1) %out{slot}, align 16"]
        callees += [address("in", slot), f"%r = load {result}, ptr addrspace(1) %in{slot}, align 16"]
        callees += [f"ret {result} %r", "}"]
        slot += len(kinds) + 1
    return "\n".join([*caller, "ret void", "}", *declarations]), "\n".join(callees)


def check(cpu: str) -> list[str | None]:
    data = np.random.default_rng(1).integers(0, 256, (LANES, SLOTS, SLOT), dtype=np.uint8)
    sizes = np.array([TYPES[kind][0] for signature in SIGNATURES for kind in signature])
    expected = np.where(np.arange(SLOT) < sizes[:, None], data, 0)
    results: list[str | None] = []
    with tempfile.TemporaryDirectory() as scratch:
        at = Path(scratch)
        np.save(at / "in.npy", data)
        np.save(at / "out.npy", np.zeros_like(data))
        for side, text in zip(("caller", "callees"), modules(), strict=True):
            (at / f"{side}.ll").write_text(text)
            output(WAVEC, "compile", at / f"{side}.ll", "--target", cpu, "--emit", "obj", "-o", at / f"{side}.wavec.o")
            llc = ("llc-22", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj")
            output(*llc, at / f"{side}.ll", "-o", at / f"{side}.llc.o")
        for caller, callees in (("wavec", "llc"), ("llc", "wavec"), ("wavec", "wavec")):
            # llc gives a kernel too few registers for an external callee, and only wavec's linker puts that right.
            for linker in [(WAVEC, "link")] + [("ld.lld-22", "-shared")] * (caller == "wavec"):
                name = f"{caller} calling {callees} on {cpu}, linked by {linker[0]}"
                try:
                    output(*linker, at / f"caller.{caller}.o", at / f"callees.{callees}.o", "-o", at / "linked")
                    launch = ("--kernel", "k", "--grid", "1,2", "--block", f"{LANES // 4},2", "--out", at / "result")
                    output(WAVEC, "run", at / "linked", *launch, at / "in.npy", at / "out.npy")
                    wrong = np.argwhere(np.load(at / "result/out.npy") != expected)
                    results.append(f"{name}: wrong at lane, slot and byte {wrong[0]}" if len(wrong) else None)
                except ToolError as failure:
                    results.append(f"{name}: {failure}")
    return results


def main() -> int:
    return report("calls", (result for results in in_parallel(check, CPUS) for result in results))


if __name__ == "__main__":
    sys.exit(main())
