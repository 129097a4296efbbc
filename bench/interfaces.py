#!/usr/bin/env python3
"""Times each way to call wavec on a small kernel and on a large module, beside the LLVM tools that do the same job.

Times are the least CPU milliseconds of several runs, on one thread. Commands count as whole processes. It needs
`cargo build --release --workspace --example time`, the wavec package in this Python, and ROCM_DEVICE_LIB_PATH.
Exits with 1 if the small kernel takes 0.3 ms in process, or 3 ms as a process.
"""

from __future__ import annotations

import argparse
import ctypes
import importlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from toolchain import TRIPLE, Failure, cpu_of, exit_with, least_time, llc_command, output

SMALL = Path(__file__).parent.parent / "examples/saxpy.ll"
MOST_MS = {"in process": 0.3, "as a process": 3}
LIBRARY_USER = "kernel void k(global float *p) { size_t i = get_global_id(0); p[i] = cosh(p[i]) + sin(p[i]); }"
Command = list[str | Path]
# A job's name, wavec's command, and LLVM's commands for it.
Job = tuple[str, Command, list[Command]]


class COptions(ctypes.Structure):
    """`WavecOptions`, whose zeros are the defaults."""

    _fields_ = (
        *((name, ctypes.c_char_p) for name in ("target", "features")),
        *((name, ctypes.c_uint32) for name in ("emit", "code_object_version", "threads")),
        *((name, ctypes.c_bool) for name in ("no_optimization", "contract_floats", "line_table")),
    )


def least_call_time(call: Callable[[], object], runs: int) -> float:
    def once() -> float:
        start = time.process_time()
        call()
        return time.process_time() - start

    return min(once() for _ in range(runs))


def call_times(build: Path, module: Path, cpu: str, runs: int) -> dict[str, float]:
    text, library = module.read_bytes(), ctypes.CDLL(str((build / "libwavec_c.so").resolve()))
    options, result = COptions(target=cpu.encode(), threads=1), ctypes.create_string_buffer(128)
    package = importlib.import_module("wavec")

    def call_c() -> None:
        if library.wavec_compile(text, ctypes.c_size_t(len(text)), ctypes.byref(options), result):
            raise Failure(f"the C library refuses {module}")
        library.wavec_result_free(result)

    return {
        "Rust call": float(output(build / "examples/time", module, cpu, str(runs))),
        "C call": least_call_time(call_c, runs),
        "Python call": least_call_time(lambda: package.compile(text, target=cpu, threads=1), runs),
    }


def llvm_build(module: Path, cpu: str, folder: Path) -> list[Command]:
    relocatable = folder / "llc.o"
    return [llc_command(module, cpu, relocatable), ["ld.lld-22", "-shared", relocatable, "-o", folder / "llc.hsaco"]]


def jobs(module: Path, cpu: str, folder: Path) -> Iterator[Job]:
    bitcode, listing, code, out = (folder / name for name in ("module.bc", "module.s", "module.hsaco", "out"))
    output("llvm-as-22", module, "-o", bitcode)
    target = ["--target", cpu]
    yield "compile text", ["compile", module, *target, "-j1", "-o", code], llvm_build(module, cpu, folder)
    yield "compile bitcode", ["compile", bitcode, *target, "-j1", "-o", out], llvm_build(bitcode, cpu, folder)
    llc = llc_command(module, cpu, out, "asm")
    yield "--emit asm", ["compile", module, *target, "-j1", "--emit", "asm", "-o", listing], [llc]
    mc: Command = ["llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", listing, "-o", out]
    yield "asm", ["asm", listing, *target, "--emit", "obj", "-o", out], [mc]
    yield "disasm", ["disasm", code], [["llvm-objdump-22", "-d", code]]
    yield "check", ["check", code], []
    yield "explain", ["explain", module, *target, "-j1"], []


def linking_job(cpu: str, folder: Path) -> Job:
    source, kernel, linked = (folder / name for name in ("user.cl", "user.bc", "linked.bc"))
    source.write_text(LIBRARY_USER)
    flags = ("-target", TRIPLE, f"-mcpu={cpu}", "-nogpulib", "-O2", "-c", "-emit-llvm")
    output("clang-22", "-cl-std=CL1.2", *flags, source, "-o", kernel)
    libraries = [Path(os.environ["ROCM_DEVICE_LIB_PATH"], f"{name}.bc") for name in ("opencl", "ocml", "ockl")]
    switches = ("daz_opt_off", "finite_only_off", "unsafe_math_off", f"isa_version_{cpu[3:]}", "abi_version_600")
    controls = [libraries[0].with_stem(f"oclc_{name}") for name in switches]
    link: Command = ["llvm-link-22", "--only-needed", "--internalize", kernel, *libraries, *controls, "-o", linked]
    optimize: Command = ["opt-22", "-O2", f"-mcpu={cpu}", linked, "-o", linked]
    ours: Command = ["compile", kernel, *libraries, "-j1", "-o", folder / "out"]
    return "device libraries", ours, [link, optimize, *llvm_build(linked, cpu, folder)]


def run_job(build: Path, job: Job, runs: int) -> float:
    name, ours, theirs = job
    wavec, llvm = least_time([build / "wavec", *ours], runs), sum(least_time(command, 3) for command in theirs)
    beside = f"  LLVM {llvm * 1e3:7.1f} ms  {llvm / wavec:5.1f} times" if theirs else ""
    print(f"  {name:18}{wavec * 1e3:8.2f} ms{beside}", flush=True)
    return wavec


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("large", type=Path, nargs="?", default=Path("target/data/corpus/darktable/basic.gfx1100.ll"))
    parser.add_argument("--build", type=Path, default=Path("target/release"))
    options = parser.parse_args()
    cpu = cpu_of(options.large)
    small: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for module, runs in ((SMALL, 50), (options.large, 7)):
            print(f"{module.name}, {module.stat().st_size:,} bytes, for {cpu}")
            calls = call_times(options.build, module, cpu, runs)
            for name, seconds in calls.items():
                print(f"  {name:18}{seconds * 1e3:8.2f} ms")
            commands = [run_job(options.build, job, runs) for job in jobs(module, cpu, Path(scratch))]
            small = small or {"in process": max(calls.values()), "as a process": max(commands[:3])}
        print("a kernel that calls cosh and sin")
        run_job(options.build, linking_job(cpu, Path(scratch)), 20)
    missed = [way for way, seconds in small.items() if seconds * 1e3 >= MOST_MS[way]]
    print("the small kernel is too slow " + " and ".join(missed) if missed else "the small kernel is within its limits")
    return int(bool(missed))


if __name__ == "__main__":
    exit_with(main)
