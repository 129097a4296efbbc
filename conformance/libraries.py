"""Links OpenCL that clang has not optimized with a bitcode library, runs it, and compares the results with NumPy's.

The libraries are a small one of our own, and ROCm's, whose folder ROCM_DEVICE_LIB_PATH must name.
"""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import TRIPLE, WAVEC, ToolError, output, report

CPUS = ("gfx600", "gfx803", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201")

OWN_KERNEL = """
float hyperbolic(float); size_t position(void);
kernel void k(global const float *in, global float *out) { out[position()] = hyperbolic(in[position()]); }
"""
OWN_LIBRARY = """
constant float signs[2] = { 1, -1 };
static float term(float x, int which) { return __builtin_expf(signs[which] * x); }
float hyperbolic(float x) { return (term(x, 0) + term(x, 1)) / 2; }
size_t position(void) { return __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x(); }
void never_used(void) { __builtin_trap(); }
"""
ROCM_KERNEL = """
kernel void k(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  out[i] = cosh(in[i]) + (sin(1e9f * in[i]) - (float)sin((double)(1e9f * in[i]))) + (pow(in[i], 2) - in[i] * in[i]);
}
"""


def bitcode(path: Path, source: str, cpu: str) -> Path:
    path.write_text(source)
    flags = ("-target", TRIPLE, f"-mcpu={cpu}", "-nogpulib", "-O2", "-Xclang", "-disable-llvm-passes")
    output("clang-22", "-cl-std=CL1.2", *flags, "-c", "-emit-llvm", path, "-o", path.with_suffix(".bc"))
    return path.with_suffix(".bc")


def check(at: Path, cpu: str, kernel: str, libraries: list[Path]) -> str | None:
    values = np.linspace(-3, 3, 128, dtype=np.float32)
    np.save(at / "in.npy", values)
    np.save(at / "out.npy", np.zeros_like(values))
    try:
        module = bitcode(at / "kernel.cl", kernel, cpu)
        output(WAVEC, "compile", module, *libraries, "--target", cpu, "--verify", "-o", at / "linked")
        launch = ("--kernel", "k", "--grid", "2", "--block", "64", "--out", at / "result")
        output(WAVEC, "run", at / "linked", *launch, at / "in.npy", at / "out.npy")
    except ToolError as failure:
        return f"{libraries[0].name} on {cpu}: {failure}"
    right = np.allclose(np.load(at / "result/out.npy"), np.cosh(values), rtol=1e-5)
    lean = b"never_used" not in (at / "linked").read_bytes()
    return None if right and lean else f"{libraries[0].name} on {cpu}: wrong results, or unused code"


def main() -> int:
    results = []
    rocm = [Path(os.environ["ROCM_DEVICE_LIB_PATH"], f"{name}.bc") for name in ("opencl", "ocml", "ockl")]
    with tempfile.TemporaryDirectory() as scratch:
        at = Path(scratch)
        for cpu in CPUS:
            results.append(check(at, cpu, OWN_KERNEL, [bitcode(at / "own.cl", OWN_LIBRARY, cpu)]))
            results.append(check(at, cpu, ROCM_KERNEL, rocm))
    return report("libraries", results)


if __name__ == "__main__":
    sys.exit(main())
