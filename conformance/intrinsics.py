#!/usr/bin/env python3
"""Compares what wavec and llc make of the intrinsics that are one instruction.

Arithmetic and sparse matrix intrinsics are run: both compilers' kernels must give the same bytes in the emulator, for
every value of their constant operands. For images and formatted buffers, the two instructions must have the same
name, modifiers and operand sizes, and find the same constants in the same address and data registers.
"""

import itertools
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import TRIPLE, WAVEC, attempt, in_parallel, output, report

RUN_CPUS = ["gfx600", "gfx906", "gfx950", "gfx1201"]
IMAGE_CPUS = ["gfx600", "gfx803", "gfx900", "gfx90a", "gfx1030", "gfx1100", "gfx1201"]
LANES, SLOT = 64, 128
# Those for which the IR's table has no plain signature.
SPARSE = [
    ("smfmac.f32.16x16x32.f16", "v4f32:v4f16 v8f16 v4f32 i32 #i1* #i32"),
    ("smfmac.i32.32x32x32.i8", "v16i32:v2i32 v4i32 v16i32 i32 #i1* #i1*"),
    ("smfmac.f32.16x16x128.bf8.fp8", "v4f32:v4i32 v8i32 v4f32 i32 #i1* #i1*"),
    ("swmmac.f32.16x16x32.f16", "v8f32:v8f16 v16f16 v8f32 i16"),
    ("swmmac.i32.16x16x32.iu8", "v8i32:#i1 v2i32 #i1 v4i32 v8i32 i16 #i1"),
]
OVERLOADED = [
    ("bitop3", "i32:i32 i32 i32 #i32"),
    ("fmad.ftz", "f32:f32 f32 f32"),
    ("rsq.clamp", "f32:f32"),
    ("permlane16.var", "i32:i32 i32 i32 #i1 #i1"),
    ("permlanex16.var", "i32:i32 i32 i32 #i1 #i1"),
    *((f"wave.reduce.{op}", "i32:i32 #i1*") for op in ["add", "sub", "min", "umin", "max", "umax", "and", "or", "xor"]),
]


@dataclass(frozen=True)
class Case:
    name: str
    body: str

    def kernel(self, name: str) -> str:
        params = "ptr addrspace(1) %in, ptr addrspace(1) %out, <8 x i32> %image, <4 x i32> %four"
        return f"define amdgpu_kernel void @{name}({params}) {{\n{self.body}\nret void\n}}\n"


def llvm_type(word: str) -> str:
    if vector := re.fullmatch(r"v(\d+)(.*)", word):
        return f"<{vector[1]} x {llvm_type(vector[2])}>"
    return {"f16": "half", "bf16": "bfloat", "f32": "float", "i1*": "i32"}.get(word, word)


def arithmetic_case(name: str, signature: str) -> Case:
    """Calls it once for each combination of constants. `#i1*` is an i32 that is 0 or 1."""
    result, operands = llvm_type(signature.split(":")[0]), signature.split(":")[1].split()
    lines = ["%lane = call i32 @llvm.amdgcn.workitem.id.x()"]

    def address(buffer: str, slot: int) -> str:
        lines.append(
            f"%{buffer}{slot} = getelementptr [{LANES} x [{SLOT} x i8]], ptr addrspace(1) %{buffer}, i32 {slot}, i32 %lane"
        )
        return f"ptr addrspace(1) %{buffer}{slot}, align 16"

    choices = []
    for index, word in enumerate(operands):
        ty = llvm_type(word.lstrip("#"))
        if word.startswith("#"):
            choices.append([f"{ty} {number}" for number in range(4 if word == "#i32" else 2)])
        else:
            lines.append(f"%a{index} = load {ty}, {address('in', index)}")
            choices.append([f"{ty} %a{index}"])
    for index, args in enumerate(itertools.product(*choices)):
        lines.append(f"%r{index} = call {result} @llvm.amdgcn.{name}({', '.join(args)})")
        lines.append(f"store {result} %r{index}, {address('out', index)}")
    return Case(name, "\n".join(lines))


def arithmetic_cases() -> list[Case]:
    direct = set(re.findall(r"^    (\w+) V_\w+:", Path("crates/select/src/direct.rs").read_text(), re.MULTILINE))
    table = Path("crates/ir/src/intrinsic.rs").read_text()
    rows = [
        (row[1], row[2]) for row in re.findall(r'(\w+) "amdgcn\.(\S+)" "([^"A-Z]*)" Pure', table) if row[0] in direct
    ]
    # llc 22 cannot select the first, and loses the bytes that the second is to keep.
    rows = [row for row in rows if not row[0].startswith(("fdot2c.", "cvt.scalef32.sr.pk.fp4."))]
    return [arithmetic_case(name, signature) for name, signature in [*rows, *OVERLOADED, *SPARSE]]


def texel_cases() -> Iterator[Case]:
    def case(name: str, result: str, *operands: str) -> Case:
        numbers = itertools.count(3)
        known = {"f": "float {}.0", "h": "half {}.0", "i": "i32 {}", "s": "i16 {}"}
        args = ", ".join(known[word].format(next(numbers)) if word in known else word for word in operands)
        call = f"call {result} @llvm.amdgcn.{name}({args})"
        return Case(
            f"{name} {result} {args}",
            call if result == "void" else f"%r = {call}\nstore {result} %r, ptr addrspace(1) %out",
        )

    four, image, all_four = "<4 x float>", "<8 x i32> %image", "i32 15"
    plain, sampled = [image, "i32 0", "i32 0"], [image, "<4 x i32> %four", "i1 0", "i32 0", "i32 0"]
    floats, halves = (
        "<4 x float> <float 1.0, float 2.0, float 4.0, float 8.0>",
        "<4 x half> <half 1.0, half 2.0, half 4.0, half 8.0>",
    )
    for dimension, count in [
        ("1d", 1),
        ("2d", 2),
        ("3d", 3),
        ("cube", 3),
        ("1darray", 2),
        ("2dmsaa", 3),
        ("2darraymsaa", 4),
    ]:
        yield case(f"image.load.{dimension}", four, all_four, *"i" * count, *plain)
    yield case("image.load.mip.2darray", "<2 x float>", "i32 5", *"ssss", image, "i32 0", "i32 1")
    yield case("image.load.2d", "<4 x half>", all_four, *"ii", *plain)
    yield case("image.load.2d", "{<4 x float>, i32}", all_four, *"ii", image, "i32 1", "i32 0")
    yield case("image.msaa.load.2dmsaa", four, "i32 2", *"iii", *plain)
    yield case("image.getresinfo.2d", four, all_four, "i", *plain)
    yield case("image.store.mip.2d", "void", floats, all_four, *"iii", image, "i32 0", "i32 2")
    yield case("image.store.2d", "void", halves, all_four, *"ii", *plain)
    for op in ["swap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or", "xor", "inc", "dec"]:
        yield case(f"image.atomic.{op}.2d", "i32", *"iii", *plain)
    yield case("image.atomic.cmpswap.1d", "i32", *"iii", *plain)
    wide = case("image.atomic.cmpswap.1d", "i64", "i64 %wide", "i64 %other", "i", *plain)
    own = "%id = call i32 @llvm.amdgcn.workitem.id.x()\n%own = getelementptr <2 x i64>, ptr addrspace(1) %in, i32 %id"
    both_halves = "%wide = extractelement <2 x i64> %pair, i32 0\n%other = extractelement <2 x i64> %pair, i32 1"
    yield Case(wide.name, f"{own}\n%pair = load <2 x i64>, ptr addrspace(1) %own\n{both_halves}\n{wide.body}")
    yield case("image.atomic.pk.add.f16.1d", "<2 x half>", "<2 x half> <half 1.0, half 2.0>", "i", *plain)
    samples = {
        "2d": "ff",
        "lz.3d": "fff",
        "l.cube": "ffff",
        "b.cl.o.1d": "ifff",
        "c.lz.o.2darray": "iffff",
        "d.2d": "ffffff",
    }
    samples |= {"c.d.cl.o.3d": "i" + "f" * 11, "cd.1d": "fff", "b.2d": "hhh", "d.3d": "h" * 9, "c.d.2d": "fhhhhff"}
    for name, operands in samples.items():
        yield case(f"image.sample.{name}", four, all_four, *operands, *sampled)
    yield case("image.sample.l.2d", "float", "i32 4", *"fff", image, "<4 x i32> %four", "i1 1", "i32 0", "i32 0")
    yield case("image.gather4.c.l.2d", four, "i32 2", *"ffff", *sampled)
    yield case("image.getlod.2d", four, all_four, *"ff", *sampled)
    for form, address in [("raw", ["i32 5000"]), ("struct", ["i", "i32 5000"])]:
        # The offset is not a constant, so that neither compiler moves part of it into the instruction.
        where = ["<4 x i32> %four", *address[:-1], "i32 %offset", "i32 7"]
        for stem, extra in [("buffer.{}.format", []), ("tbuffer.{}", ["i32 22"])]:
            for found in [
                *(
                    case(f"{form}.{stem.format('load')}", ty, *where, *extra, "i32 0")
                    for ty in ["float", "<2 x float>", "<4 x half>"]
                ),
                *(
                    case(f"{form}.{stem.format('store')}", "void", data, *where, *extra, "i32 0")
                    for data in [floats, halves]
                ),
            ]:
                yield Case(found.name, f"%offset = call i32 @llvm.amdgcn.workitem.id.x()\n{found.body}")


def accepted(cases: list[Case], cpu: str) -> tuple[list[Case], list[str]]:
    """Those that wavec compiles. It may refuse the others only for want of an instruction."""
    results = [
        attempt(WAVEC, "compile", "-", "--target", cpu, "--verify", "-o", os.devnull, text=case.kernel("k"))
        for case in cases
    ]
    pairs = list(zip(cases, results, strict=True))
    lacks = re.compile("this needs `|has no instruction")
    faults = [f"{cpu} {case.name}: {it.stderr}" for case, it in pairs if it.returncode and not lacks.search(it.stderr)]
    return [case for case, it in pairs if it.returncode == 0], faults


def both(cases: list[Case], cpu: str, folder: Path, kind: str) -> tuple[Path, Path]:
    source, ours, theirs = folder / "kernels.ll", folder / "ours", folder / "theirs"
    source.write_text("".join(case.kernel(f"k{index}") for index, case in enumerate(cases)))
    output(WAVEC, "compile", source, "--target", cpu, "--emit", kind, "-o", ours)
    flags = [f"-mtriple={TRIPLE}", f"-mcpu={cpu}", "-filetype=asm" if kind == "asm" else "-filetype=obj"]
    output("llc-22", *flags, source, "-o", theirs)
    if kind == "asm":
        return ours, theirs
    output("ld.lld-22", "-shared", theirs, "-o", folder / "linked")
    return ours, folder / "linked"


def inputs() -> np.ndarray:
    """Bytes that are moderate numbers in every float format, so that no NaN hides a difference."""
    random = np.random.default_rng(1)
    data = random.integers(0, 256, 8 * LANES * SLOT, dtype=np.uint8)
    data[1::2] = data[1::2] & 0x87 | random.choice(np.array([0x38, 0x40], dtype=np.uint8), data.size // 2)
    return data


def compare_results(cases: list[Case], cpu: str, folder: Path) -> Iterator[str | None]:
    np.save(folder / "in.npy", inputs())
    np.save(folder / "out.npy", np.zeros(8 * LANES * SLOT, dtype=np.uint8))
    files = both(cases, cpu, folder, "hsaco")
    for index, case in enumerate(cases):
        results: list[bytes | str] = []
        for file in files:
            launch = ["--kernel", f"k{index}", "--grid", "1", "--block", str(LANES), "--out", str(folder / "results")]
            ran = attempt(
                WAVEC,
                "run",
                file,
                *launch,
                folder / "in.npy",
                folder / "out.npy",
                "bytes:" + "00" * 32,
                "bytes:" + "00" * 16,
            )
            results.append(ran.stderr if ran.returncode else np.load(folder / "results/out.npy").tobytes())
        errors = [result for result in results if isinstance(result, str)]
        yield (
            None if results[0] == results[1] and not errors else f"{cpu} {case.name}: {errors or 'the results differ'}"
        )


def described(kernel: str) -> str:
    """The access, with each vector register replaced by the constant in it."""
    values: dict[int, str] = {}

    def contents(match: re.Match[str]) -> str:
        first = int(match[1] or match[2])
        return " ".join(values.get(number, "?") for number in range(first, int(match[3] or first) + 1))

    register = r"\bv(?:(\d+)|\[(\d+):(\d+)\])"
    for line in (part.strip() for whole in kernel.splitlines() for part in whole.split("::")):
        if move := re.fullmatch(r"v_(?:dual_)?mov_b32\w* v(\d+), (\S+)", line):
            values[int(move[1])] = re.sub(register, contents, move[2])
        elif re.match(r"image_|t?buffer_\w+format", line):
            name, result, rest = re.split(r",?\s+", line, maxsplit=2)
            data = re.sub(register, contents, result)
            data = data if re.search("store|atomic", name) else str(len(data.split()))
            return " ".join(
                [name, data, re.sub(r"\bs(\d+|\[\S+?\])|\b7,?(?= |$)|[][,]", "", re.sub(register, contents, rest))]
            )
        elif written := re.match(rf"(?:v_|\w+_load)\w+ {register}", line):
            first = int(written[1] or written[2])
            values.update(dict.fromkeys(range(first, int(written[3] or first) + 1), "?"))
    return "no access"


def compare_texts(cases: list[Case], cpu: str, folder: Path) -> Iterator[str | None]:
    # LLVM's assembler gives both one spelling.
    texts = [
        attempt("llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={cpu}", file) for file in both(cases, cpu, folder, "asm")
    ]
    ours, theirs = (re.split(r"^k\d+:", text.stdout, flags=re.MULTILINE)[1:] for text in texts)
    for case, *kernels in zip(cases, ours, theirs, strict=True):
        found, expected = (described(kernel).split() for kernel in kernels)
        yield (
            None
            if found == expected != ["no", "access"]
            else f"{cpu} {case.name}:\n  {' '.join(found)}\n  {' '.join(expected)}"
        )


def check(job: tuple[list[Case], str, bool]) -> tuple[list[Case], list[str | None]]:
    cases, cpu, runs = job
    cases, faults = accepted(cases, cpu)
    with tempfile.TemporaryDirectory() as folder:
        return cases, [*faults, *(compare_results if runs else compare_texts)(cases, cpu, Path(folder))]


def main() -> int:
    arithmetic, texels = arithmetic_cases(), list(texel_cases())
    # On gfx6 llc crashes on reductions, and its rsq.clamp keeps the NaNs that it clamps elsewhere.
    oldest = [case for case in arithmetic if not case.name.startswith(("wave.reduce", "rsq.clamp"))]
    jobs = [(oldest if cpu == "gfx600" else arithmetic, cpu, True) for cpu in RUN_CPUS]
    jobs += [(texels, cpu, False) for cpu in IMAGE_CPUS]
    results = in_parallel(check, jobs)
    compiled = {case for cases, _ in results for case in cases}
    verdicts = [verdict for _, found in results for verdict in found]
    verdicts += [f"{case.name}: compiled for no processor" for case in arithmetic + texels if case not in compiled]
    return report("intrinsics", verdicts)


if __name__ == "__main__":
    sys.exit(main())
