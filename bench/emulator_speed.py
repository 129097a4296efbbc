#!/usr/bin/env python3
"""Prints the emulator's wave instructions per CPU second, on llc's code for some cases repeated over a larger grid."""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from pathlib import Path

import toolchain

# The case, its processor, and how many times its grid is repeated along z.
RUNS = [
    ("triton_layernorm.gfx942", "gfx942", 400),
    ("triton_layernorm.gfx1100", "gfx1100", 300),
    ("triton_softmax.gfx942", "gfx942", 300),
    ("triton_scan.gfx942", "gfx942", 300),
    ("divide_64_and_128", "gfx942", 100),
    ("spill_divergent_join", "gfx1100", 200),
    ("triton_attention.gfx942", "gfx942", 30),
    ("triton_attention.gfx1100", "gfx1100", 20),
    ("triton_matmul_fp16.gfx942", "gfx942", 50),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--wavec", type=Path, default=Path("target/release/wavec"))
    options = parser.parse_args()
    for name, cpu, repeats in RUNS:
        folder = options.cases / name
        case = json.loads((folder / "case.json").read_text())
        grid, block = (",".join(map(str, sizes)) for sizes in ([*case["grid"][:2], repeats], case["block"]))
        with tempfile.TemporaryDirectory() as scratch:
            code = Path(scratch, "kernel.hsaco")
            toolchain.llc(next(p for p in (folder / f"kernel.{cpu}.ll", folder / "kernel.ll") if p.exists()), cpu, code)
            command = [options.wavec, "run", code, "--kernel", case["kernel"], "--grid", grid, "--block", block]
            command += ["--lds", str(case.get("lds", 0))]
            command += [folder / word if word.endswith(".npy") else word for word in case["args"]]
            count = int(re.findall(r"(\d+) wave instructions", toolchain.output(*command, "--stats"))[0])
            seconds = min(toolchain.timed(*command) for _ in range(5))
        print(f"{name:28}{count / seconds / 1e6:6.1f} million a second")


if __name__ == "__main__":
    main()
