"""Runs the recipes of docs/builds.md as they stand there, and then their code objects.

Needs ROCM_DEVICE_LIB_PATH and RUST_SRC_PATH, as the recipes do.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import WAVEC, report

RUN = "wavec run saxpy.hsaco --kernel saxpy --grid 2 --block 64 --out result x.npy y.npy f32:2 i32:100"


def check(recipe: str) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree("examples/recipes", scratch, dirs_exist_ok=True)
        x = np.arange(100, dtype=np.float32)
        np.save(Path(scratch, "x.npy"), x)
        np.save(Path(scratch, "y.npy"), np.ones_like(x))
        script = f'set -eu\nwavec() {{ "{WAVEC}" "$@"; }}\n{recipe}{RUN}'
        done = subprocess.run(["bash", "-c", script], cwd=scratch, capture_output=True, text=True, check=False)
        if done.returncode:
            return done.stderr.strip()[:400]
        return None if np.array_equal(np.load(Path(scratch, "result/y.npy")), 2 * x + 1) else "wrong results"


def main() -> int:
    recipes = re.findall(r"## (.*?)\n.*?```sh\n(.*?)```", Path("docs/builds.md").read_text(), re.DOTALL)
    return report("recipes", ((problem := check(recipe)) and f"{name}: {problem}" for name, recipe in recipes))


if __name__ == "__main__":
    sys.exit(main())
