#!/usr/bin/env python3
"""Builds a faster `wavec`, guided by a profile of its own runs, as target/guided/release/wavec.

It trains on the modules of a corpus, SOURCE/NAME.CPU.ll, and on the cases, since rustc makes whatever never ran small
and slow. The result must compile every module to the same bytes as the build that was trained.
Needs `llvm-as-22`, and an `llvm-profdata` that is as new as rustc's LLVM and no newer.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from toolchain import Failure, cpu_of, exit_with, output

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / "target/guided"
WAVEC = TARGET / "release/wavec"
# One module in so many also goes through the other readers and subcommands.
SAMPLE = 8


def build(flag: str) -> None:
    command: list[str | Path] = ["cargo", "build", "--release", "--package", "wavec", "--target-dir", TARGET]
    if subprocess.run(command, cwd=ROOT, env=os.environ | {"CARGO_ENCODED_RUSTFLAGS": flag}, check=False).returncode:
        raise Failure(f"the build with {flag} failed")


def compiled(module: Path, folder: Path) -> bytes:
    # The counters are not atomic.
    output(WAVEC, "compile", module, "--target", cpu_of(module), "-j1", "-o", folder / "out.hsaco")
    return (folder / "out.hsaco").read_bytes()


def use_the_rest(module: Path, folder: Path) -> None:
    bitcode, listing, code = (folder / name for name in ("in.bc", "out.s", "out.hsaco"))
    output("llvm-as-22", module, "-o", bitcode)
    output(WAVEC, "compile", bitcode, "--target", cpu_of(module), "-j1", "--emit", "asm", "-o", listing)
    output(WAVEC, "asm", listing, "-o", code)
    output(WAVEC, "disasm", code)
    output(WAVEC, "check", code)
    output(WAVEC, "explain", module, "--target", cpu_of(module), "-j1")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cases", type=Path, default=ROOT / "tests/cases")
    parser.add_argument("--profdata", default="llvm-profdata-22")
    options = parser.parse_args()
    modules = sorted(options.corpus.glob("*/*.ll"))
    if not modules:
        raise Failure(f"{options.corpus} has no modules")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        build(f"-Cprofile-generate={folder / 'building'}")
        os.environ["LLVM_PROFILE_FILE"] = str(folder / "counts/%m.profraw")
        expected = [compiled(module, folder) for module in modules]
        for module in modules[::SAMPLE]:
            use_the_rest(module, folder)
        output(sys.executable, ROOT / "bench/check_cases.py", options.cases, "--wavec", WAVEC, "--cpu", "gfx942,gfx1100")
        output(options.profdata, "merge", folder / "counts", "-o", folder / "wavec.profdata")
        build(f"-Cprofile-use={folder / 'wavec.profdata'}")
        for module, code in zip(modules, expected, strict=True):
            if compiled(module, folder) != code:
                WAVEC.unlink()
                raise Failure(f"the guided build compiled {module} differently, and has been deleted")
    print(WAVEC)
    return 0


if __name__ == "__main__":
    exit_with(main)
