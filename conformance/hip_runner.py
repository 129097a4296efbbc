"""Checks `bench/run_on_gpu.py` against a mock of the HIP runtime, `hip_mock.c`, which runs kernels on the emulator."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from common import ROOT, WAVEC, attempt, in_parallel, output, report

ONE_CASE = "--only ids_3d"
# The mock's settings, the script's options, and its exit status with part of what it prints.
TRIALS = [
    ("MOCK_TARGET=gfx90a:sramecc+:xnack-", "", 0, "running on gfx90a:sramecc+:xnack-\ncases: 36 passed, 0 failed"),
    ("MOCK_TARGET=gfx1102", "--only kernel_arguments --code-object-version 5", 0, "gfx1102\ncases: 1 passed"),
    ("MOCK_TARGET=gfx906", "--only mfma", 1, "cases: 0 passed, 0 failed"),
    ("MOCK_TARGET=gfx942 MOCK_TROUBLE=skip", ONE_CASE, 1, "FAILED ids_3d on gfx942: out.npy["),
    ("MOCK_TARGET=gfx942 MOCK_TROUBLE=refuse", ONE_CASE, 1, "hipModuleLaunchKernel: an error of the mock"),
    ("MOCK_TARGET=gfx942 MOCK_TROUBLE=abort", ONE_CASE, 1, "the runtime ended the process"),
    ("MOCK_TARGET=gfx942 MOCK_TROUBLE=hang", f"{ONE_CASE} --time-limit 1", 1, "it has not ended after 1 s"),
    ("", "", 1, "run_on_gpu: hipSetDevice: no device"),
    ("", "--runtime ./absent.so", 1, "run_on_gpu: no HIP runtime: install ROCm"),
    ("", "--runtime libm.so.6", 1, "is no HIP runtime: it lacks"),
]


def run(mock: Path, settings: str, options: str, status: int, expected: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        script = map(str, (sys.executable, ROOT / "bench/run_on_gpu.py", "--wavec", WAVEC, "--runtime", mock))
        done = attempt("env", f"MOCK_FOLDER={folder}", f"MOCK_WAVEC={WAVEC}", *settings.split(), *script, *options.split())
    printed = done.stdout + done.stderr
    return "" if done.returncode == status and expected in printed else f"{settings} {options}: {printed}"


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        mock = Path(folder, "libamdhip64.so")
        output("clang-22", "-shared", "-fPIC", "-Wall", "-Werror", ROOT / "conformance/hip_mock.c", "-o", mock)
        return report("hip_runner", in_parallel(lambda trial: run(mock, *trial), TRIALS))


if __name__ == "__main__":
    sys.exit(main())
