#!/usr/bin/env python3
"""Gives the command input that is past a limit, invalid, or too much for the processor.

With 1 GiB of address space, it must exit with 1, say briefly what is wrong and where, and leave the earlier output
alone.
"""

from __future__ import annotations

import re
import sys
import tempfile
from pathlib import Path

from common import WAVEC, attempt, output, report

MOST_MESSAGE_BYTES = 1500
ADDRESS_SPACE = 1 << 30
# Only ends a command that runs away. It is no test of speed.
CPU_SECONDS = 60
LINE = r":\d+:\d+: "


def kernel(body: str, before: str = "") -> str:
    return f"{before}\ndefine amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %i) {{\n{body}\nret void\n}}\n"


LDS = kernel("store volatile i8 1, ptr addrspace(3) @l", "@l = addrspace(3) global [70000 x i8] poison")
MATRIX = kernel(
    "%a = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float 1.0, <4 x float> poison, i32 0, i32 0, i32 0)"
    "\nstore <4 x float> %a, ptr addrspace(1) %p"
)
LATE_BYTE = "{[268435000 x i8], i8} {[268435000 x i8] zeroinitializer, i8 1}"
DOUBLING = "".join(f".macro m{level + 1}\nm{level}\nm{level}\n.endm\n" for level in range(60))

# The file's name, its text or its size, and what the message must hold. Bitcode is made from the text.
CASES: list[tuple[str, str | int, str]] = [
    ("types.ll", kernel("alloca " + "[1 x " * 10**5 + "i8" + "]" * 10**5), LINE + ".*at most 64 deep"),
    (
        "constants.ll",
        kernel("freeze i32 " + "add (i32 " * 10**5 + "1" + ", i32 1)" * 10**5),
        LINE + ".*at most 64 deep",
    ),
    ("lanes.ll", kernel("load <4097 x i8>, ptr addrspace(1) %p"), LINE + ".*4096 elements"),
    ("bits.ll", kernel("load i2049, ptr addrspace(1) %p"), LINE + ".*2048 bits"),
    ("members.ll", kernel("load [4097 x i8], ptr addrspace(1) %p"), LINE + ".*4096 members"),
    ("aggregates.ll", kernel("load [4096 x i8], ptr addrspace(1) %p\n" * 5000), LINE + ".*more pieces"),
    ("aggregates.bc", kernel("load [4096 x i8], ptr addrspace(1) %p\n" * 5000), "`@k`.*more pieces"),
    ("parameters.ll", "%t = type [4096 x i8]\ndeclare void @f(" + "%t," * 10**4 + "%t)", LINE + ".*more pieces"),
    ("copied.ll", "declare void @f(ptr addrspace(5) byval([4294967295 x i8]))", LINE + ".*at most 1 MiB"),
    (
        "initializers.ll",
        "".join(f"@g{n} = addrspace(1) global {LATE_BYTE}\n" for n in range(30)),
        LINE + ".*more pieces",
    ),
    ("formats.ll", f'!llvm.printf.fmts = !{{{"!0," * 10**5}!0}}\n!0 = !{{!"{"x" * 10**5}"}}', "more pieces"),
    ("zeros.ll", "@g = addrspace(4) constant [100000000000 x i8] zeroinitializer", "variable g.*2 GiB"),
    ("private.ll", kernel("%a = alloca [1073741824 x i8]\nstore volatile i8 1, ptr %a"), LINE + ".*private memory"),
    ("undefined.ll", kernel("add i32 %" + "x" * 10**6 + ", 1"), LINE + ".*is not defined"),
    ("order.ll", kernel("%a = add i32 %b, 1\n%b = add i32 %i, 1"), LINE + ".*does not dominate"),
    ("lds.ll", LDS, LINE + ".*70000 bytes of LDS"),
    ("lds.bc", LDS, "`k` needs 70000 bytes of LDS"),
    ("matrix.ll", MATRIX, LINE + ".*not available on gfx1100.*`mai-insts`"),
    ("matrix.bc", MATRIX, "`k`.*not available on gfx1100"),
    ("large.ll", 2**30 + 1, "large.ll.*1 GiB"),
    ("large.s", 2**30 + 1, "large.s.*1 GiB"),
    ("large.o", 2**31 + 1, "large.o.*2 GiB"),
    ("included.s", '.incbin "large.o"', LINE + ".*1 GiB"),
    ("expression.s", ".long " + "(" * 10**5, LINE + ".*500 levels"),
    ("recursion.s", ".macro m\nm\n.endm\nm", LINE + ".*100 deep"),
    ("doubling.s", f".macro m0\nv_mov_b32 v0, v1\n.endm\n{DOUBLING}m60", LINE + ".*64 MiB"),
    ("repeats.s", ".rept 100000\n.rept 1000\nv_mov_b32 v0, v1\n.endr\n.endr", LINE + ".*64 MiB"),
    ("symbols.s", ".rept 1000000\n.long .,.,.,.,.,.,.,.,.,.,.,.,.,.\n.endr", LINE + ".*64 MiB"),
    ("padding.s", ".zero 1 << 20\n.zero 1 << 30", LINE + ".*1024 MiB"),
    ("padding.ll", kernel('call void asm sideeffect ".zero 1000000000", ""()'), LINE + ".*more than 1 MiB"),
    ("comments.s", ".if 0\n" + "/* \n" * 10**6 + ".endif", LINE + ".*comment has no end"),
    ("parameters.s", ".macro m" + " a" * 10**5 + "\n.endm\n.rept 1000000\nm\n.endr", LINE + ".*64 MiB"),
    ("shrinking.s", ".macro m\n" + "\\()" * 10**5 + "\n.endm\n.rept 1000000\nm\n.endr", LINE + ".*64 MiB"),
    ("sections.s", '.macro m\n.section a\\@,"a"\n.p2align 20\n.byte 1\n.endm\n.rept 10000\nm\n.endr', "2 GiB"),
]


def judge(folder: Path, name: str, contents: str | int, expected: str) -> str | None:
    file, result = folder / name, folder / "result"
    if isinstance(contents, int):
        with file.open("w") as sparse:
            sparse.truncate(contents)
    elif file.suffix == ".bc":
        output("llvm-as-22", "-o", file, text=contents)
    else:
        file.write_text(contents)
    result.write_text("earlier")
    command = {".s": ["asm", "--target=gfx1100"], ".o": ["link"]}.get(file.suffix, ["compile", "--target=gfx1100"])
    done = attempt("prlimit", f"--as={ADDRESS_SPACE}", f"--cpu={CPU_SECONDS}", WAVEC, *command, file, "-o", result)
    is_clear = len(done.stderr) <= MOST_MESSAGE_BYTES and re.search(expected, done.stderr)
    is_refused = done.returncode == 1 and is_clear and result.read_bytes() == b"earlier"
    return None if is_refused else f"{name}: status {done.returncode}: {done.stderr[:300]}"


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        return report("limits", [judge(Path(folder), *case) for case in CASES])


if __name__ == "__main__":
    sys.exit(main())
