#!/usr/bin/env python3
"""Checks the emulator's arithmetic against the host.

Seeded random expressions over every scalar type are compiled by llc for the host and for each GPU. The emulator must
give the host's bits, with operands that differ between lanes and with operands that are uniform.
"""

from __future__ import annotations

import ctypes
import os
import random
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from common import TRIPLE, WAVEC, ToolError, conclude, in_parallel, output

SEED = int(os.environ.get("SEED", "1"))
CPUS = [
    "gfx600",
    "gfx700",
    "gfx803",
    "gfx900",
    "gfx908",
    "gfx90a",
    "gfx942",
    "gfx950",
    "gfx1010",
    "gfx1030",
    "gfx1100",
    "gfx1151",
    "gfx1201",
]
EXPRESSIONS, ROWS, OPERANDS = 250, 128, 4
INTEGERS = {"i8": 8, "i16": 16, "i32": 32, "i64": 64}
FLOATS = {"half": 16, "float": 32, "double": 64}
BITS = INTEGERS | FLOATS
TYPES = list(BITS)


class Builder:
    """Writes the body of a function that reads operands from %in and stores each expression to %out."""

    def __init__(self, seed: int, types: list[str]) -> None:
        self.random, self.types = random.Random(seed), types
        self.lines: list[str] = []
        self.count = 1

    def type(self, scalar: str) -> str:
        return scalar if self.count == 1 else f"<{self.count} x {scalar}>"

    def constant(self, scalar: str, value: float) -> str:
        return str(value) if self.count == 1 else f"splat ({scalar} {value})"

    def emit(self, text: str) -> str:
        self.lines.append(f"  %v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def binary(self, name: str, scalar: str, a: str, b: str) -> str:
        return self.emit(f"{name} {self.type(scalar)} {a}, {b}")

    def call(self, name: str, scalar: str, *operands: str, flag: str = "") -> str:
        listed = ", ".join(f"{self.type(scalar)} {operand}" for operand in operands)
        return self.emit(f"call {self.type(scalar)} @llvm.{name}({listed}{flag})")

    def leaf(self, scalar: str) -> str:
        if self.random.random() < 0.2:
            choices = [0.5, -1.0, 2.0, 4.0, 3.0, -0.25] if scalar in FLOATS else [1, 2, 3, 8, 15, 16, 24, 127, -1, -8]
            return self.constant(scalar, self.random.choice(choices))
        slot = TYPES.index(scalar) * OPERANDS + self.random.randrange(OPERANDS)
        address = self.emit(f"getelementptr inbounds [16 x i8], ptr addrspace(1) %in, i32 {slot}")
        return self.emit(f"load {self.type(scalar)}, ptr addrspace(1) {address}, align 16")

    def value(self, scalar: str, depth: int) -> str:
        if depth == 0:
            return self.leaf(scalar)
        chance = self.random.random()
        if chance < 0.1:
            return self.select(scalar, depth - 1)
        if chance < 0.3:
            return self.convert(scalar, depth - 1)
        a, b = self.value(scalar, depth - 1), self.value(scalar, self.random.randrange(depth))
        return self.floating(scalar, a, b) if scalar in FLOATS else self.integer(scalar, a, b)

    def select(self, scalar: str, depth: int) -> str:
        compared = self.random.choice(self.types)
        relations = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une" if compared in FLOATS else None
        relation = self.random.choice((relations or "eq ne ugt uge ult ule sgt sge slt sle").split())
        name = f"{'fcmp' if relations else 'icmp'} {relation}"
        condition = self.binary(name, compared, self.value(compared, depth), self.leaf(compared))
        a, b, ty = self.value(scalar, depth), self.leaf(scalar), self.type(scalar)
        return self.emit(f"select {self.type('i1')} {condition}, {ty} {a}, {ty} {b}")

    def convert(self, scalar: str, depth: int) -> str:
        source = self.random.choice([other for other in self.types if other != scalar])
        operand = f"{self.type(source)} {self.value(source, depth)}"
        sign, wider = self.random.choice("su"), BITS[scalar] > BITS[source]
        if source in FLOATS and scalar in INTEGERS:
            return self.emit(f"call {self.type(scalar)} @llvm.fpto{sign}i.sat({operand})")
        if scalar in FLOATS:
            name = f"{sign}itofp" if source in INTEGERS else "fpext" if wider else "fptrunc"
        else:
            name = ("sext" if sign == "s" else "zext") if wider else "trunc"
        return self.emit(f"{name} {operand} to {self.type(scalar)}")

    def integer(self, scalar: str, a: str, b: str) -> str:
        plain, shifts = ["add", "sub", "mul", "and", "or", "xor"], ["shl", "lshr", "ashr"]
        pairs, single = (
            ["smin", "smax", "umin", "umax", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat"],
            ["ctpop", "bitreverse"],
        )
        name = self.random.choice(
            3 * plain + 2 * shifts + pairs + single + ["ctlz", "cttz", "abs", "fshl", "fshr", "udiv", "srem"]
        )
        if name in shifts:
            b = self.binary("and", scalar, b, self.constant(scalar, BITS[scalar] - 1))
        if name in ("udiv", "srem"):
            b = self.call("smax", scalar, b, self.constant(scalar, 1))
        if name in plain + shifts + ["udiv", "srem"]:
            return self.binary(name, scalar, a, b)
        if name in ("fshl", "fshr"):
            return self.call(name, scalar, a, b, self.leaf(scalar))
        return (
            self.call(name, scalar, a, b)
            if name in pairs
            else self.call(name, scalar, a, flag=", i1 0" * (name not in single))
        )

    def floating(self, scalar: str, a: str, b: str) -> str:
        plain, single = ["fadd", "fsub", "fmul", "fdiv"], ["fabs", "floor", "trunc", "roundeven", "sqrt"]
        name = self.random.choice(
            2 * plain + single + ["fneg", "fma", "fma", "minimum", "maximum", "minnum", "maxnum", "ldexp"]
        )
        if name in plain:
            return self.binary(name, scalar, a, b)
        if name == "fneg":
            return self.emit(f"fneg {self.type(scalar)} {a}")
        if name == "fma":
            return self.call(name, scalar, a, b, self.leaf(scalar))
        if name == "ldexp":
            exponent = self.emit(f"sext {self.type('i8')} {self.leaf('i8')} to {self.type('i32')}")
            return self.call(name, scalar, a, flag=f", {self.type('i32')} {exponent}")
        if name in single:
            return self.call(name, scalar, a)
        # Either zero may come out of minnum and maxnum, and adding +0 hides which.
        return self.binary("fadd", scalar, self.call(name, scalar, a, b), self.constant(scalar, 0.0))

    def expression(self, index: int) -> tuple[str, int, str]:
        """Adds one expression. Returns its element type, its length and its text."""
        first, scalar = len(self.lines), self.random.choice(self.types + ["i32", "float"])
        self.count = self.random.choice([1, 1, 2])
        value = self.value(scalar, self.random.choice([1, 2, 2, 3]))
        text = "\n".join(self.lines[first:])
        address = self.emit(f"getelementptr inbounds [16 x i8], ptr addrspace(1) %out, i32 {index}")
        self.lines.append(f"  store {self.type(scalar)} {value}, ptr addrspace(1) {address}, align 16")
        return scalar, self.count, text


def operands(seed: int) -> Any:
    """For each row and type, slots of 16 bytes that mix ordinary values with edge cases."""
    generator = np.random.default_rng(seed)
    columns = []
    for scalar, bits in BITS.items():
        shape = (ROWS, OPERANDS, 128 // bits)
        noise = generator.integers(0, 256, (ROWS, OPERANDS, 16), np.uint8)
        if scalar in FLOATS:
            wild, info = noise.view(f"f{bits // 8}"), np.finfo(f"f{bits // 8}")
            edges: list[Any] = [
                0.0,
                -0.0,
                1.0,
                -1.0,
                0.5,
                2.5,
                np.inf,
                -np.inf,
                np.nan,
                info.max,
                info.smallest_subnormal,
            ]
            choices = [
                np.where(np.isnan(wild), 1, wild),
                generator.normal(0, 50, shape),
                generator.choice(edges, shape),
            ]
        else:
            wild, limits = noise.view(f"i{bits // 8}"), np.iinfo(f"i{bits // 8}")
            choices = [
                wild,
                generator.integers(-9, 70, shape),
                generator.choice([0, -1, limits.min, limits.max], shape),
            ]
        columns.append(np.choose(generator.integers(0, 3, shape), choices).astype(wild.dtype).view(np.uint8))
    return np.concatenate(columns, axis=1)


def on_host(body: str, inputs: Any, folder: Path) -> Any:
    module = f"define void @row(ptr %in, ptr %out) {{\n{body.replace(' addrspace(1)', '')}\n  ret void\n}}\n"
    output("llc-22", "-O1", "-relocation-model=pic", "-filetype=obj", "-o", folder / "host.o", text=module)
    output("clang-22", "-shared", folder / "host.o", "-lm", "-o", folder / "host.so")
    row, results = ctypes.CDLL(str(folder / "host.so")).row, np.zeros((ROWS, EXPRESSIONS, 16), np.uint8)
    for given, result in zip(inputs, results):
        row(ctypes.c_void_p(given.ctypes.data), ctypes.c_void_p(result.ctypes.data))
    return results


def on_emulator(body: str, cpu: str, uniform: bool, folder: Path) -> Any:
    module = f"""
define amdgpu_kernel void @k(ptr addrspace(1) noalias %inputs, ptr addrspace(1) noalias %results) {{
  %row = call i32 @llvm.amdgcn.{"workgroup" if uniform else "workitem"}.id.x()
  %in = getelementptr inbounds [{len(TYPES) * OPERANDS * 16} x i8], ptr addrspace(1) %inputs, i32 %row
  %out = getelementptr inbounds [{EXPRESSIONS * 16} x i8], ptr addrspace(1) %results, i32 %row
{body}
  ret void
}}"""
    here = folder / f"{cpu}-{uniform}"
    here.mkdir()
    output("llc-22", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", "-o", here / "k.o", text=module)
    output("ld.lld-22", "-shared", here / "k.o", "-o", here / "k.hsaco")
    grid, block = (ROWS, 1) if uniform else (1, ROWS)
    launch = ["--kernel", "k", "--grid", str(grid), "--block", str(block)]
    output(WAVEC, "run", here / "k.hsaco", *launch, "--out", here, folder / "in.npy", folder / "out.npy")
    return np.load(here / "out.npy")


def differences(got: Any, want: Any, expressions: list[tuple[str, int, str]]) -> list[str]:
    found = []
    for index, (scalar, count, text) in enumerate(expressions):
        kind = f"{'f' if scalar in FLOATS else 'u'}{BITS[scalar] // 8}"
        a, b = (np.ascontiguousarray(results[:, index]).view(kind)[:, :count] for results in (got, want))
        same = ((a == b) & (np.signbit(a) == np.signbit(b))) | (np.isnan(a) & np.isnan(b))
        for row, element in np.argwhere(~same)[:1]:
            found.append(f"expression {index}, row {row}: {a[row, element]}, not {b[row, element]}\n{text}")
    return found


def check_family(cpus: list[str], types: list[str]) -> int:
    """Returns how many results are wrong."""
    builder = Builder(SEED, types)
    expressions = [builder.expression(index) for index in range(EXPRESSIONS)]
    body, inputs = "\n".join(builder.lines), operands(SEED)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        want = on_host(body, inputs, folder)
        np.save(folder / "in.npy", inputs)
        np.save(folder / "out.npy", np.zeros_like(want))

        def check(run: tuple[str, bool]) -> int:
            try:
                found = differences(on_emulator(body, *run, folder), want, expressions)
            except ToolError as error:
                print(f"FAILED {run}: {error}")
                return EXPRESSIONS
            for difference in found:
                print(f"FAILED {run}: {difference}")
            return len(found)

        return sum(in_parallel(check, [(cpu, uniform) for cpu in cpus for uniform in (False, True)]))


def main() -> int:
    # llc's own code is wrong for half before gfx8, where it skips roundings, and for rounding doubles on gfx6.
    no_half = [scalar for scalar in TYPES if scalar != "half"]
    failed = check_family(["gfx600"], [scalar for scalar in no_half if scalar != "double"])
    failed += check_family(["gfx700"], no_half) + check_family(CPUS[2:], TYPES)
    return conclude("emulator_operations", 2 * len(CPUS) * EXPRESSIONS - failed, failed)


if __name__ == "__main__":
    sys.exit(main())
