#!/usr/bin/env python3
"""Runs every conformance check: each script in this folder but the helpers.

Needs LLVM 22 (Debian's llvm-22, llvm-22-tools, lld-22 and clang-22), NumPy, PyYAML, a release build of wavec,
ROCm's device libraries in $ROCM_DEVICE_LIB_PATH, the source of Rust's library in $RUST_SRC_PATH, and the
archives corpus, cases, llvm-tests and isa (.tar.xz), which are unpacked into target/data. Fails if any is missing.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import time
from pathlib import Path

from common import DATA, ROOT, WAVEC, conclude

TOOLS = ("llc-22", "opt-22", "llvm-as-22", "llvm-mc-22", "llvm-objdump-22", "llvm-readelf-22", "ld.lld-22", "clang-22")
DATA_SETS = ("cases", "corpus", "isa", "llvm-tests")
FOLDERS = ("ROCM_DEVICE_LIB_PATH", "RUST_SRC_PATH")
HELPERS = ("run.py", "common.py")


def missing_prerequisites(archives: Path) -> list[str]:
    """Unpacks what it can, and lists the rest."""
    missing = [tool for tool in TOOLS if not shutil.which(tool)]
    missing += [f"the folder ${name}" for name in FOLDERS if not os.path.isdir(os.environ.get(name, ""))]
    if not WAVEC.exists():
        missing.append(f"{WAVEC} (cargo build --release)")
    for name in DATA_SETS:
        archive = archives / f"{name}.tar.xz"
        if (DATA / name).is_dir():
            continue
        if archive.exists():
            with tarfile.open(archive) as opened:
                opened.extractall(DATA, filter="data")
        else:
            missing.append(str(archive))
    return missing


def main() -> int:
    scripts = {path.stem: path for path in sorted((ROOT / "conformance").glob("*.py")) if path.name not in HELPERS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data", help="the folder of the archives")
    parser.add_argument("--only", action="append", choices=scripts, help="run this check only; may be repeated")
    options = parser.parse_args()
    archives = options.data.resolve()
    os.chdir(ROOT)
    if missing := missing_prerequisites(archives):
        sys.exit("conformance needs: " + ", ".join(missing))
    failed = []
    names = options.only or list(scripts)
    for name in names:
        start = time.monotonic()
        if subprocess.run([sys.executable, scripts[name]], check=False).returncode:
            failed.append(name)
        print(f"-- {name} {'FAILED' if name in failed else 'passed'} in {time.monotonic() - start:.0f} s", flush=True)
    return conclude("conformance", len(names) - len(failed), len(failed))


if __name__ == "__main__":
    sys.exit(main())
