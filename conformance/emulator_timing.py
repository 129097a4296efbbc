"""Compares the emulator's modelled cycles with llvm-mca's, on the arithmetic of hot loops.

The largest block that llc makes of a corpus module is stripped of memory accesses and waits, which llvm-mca does not
time, and run as one wave. The two models share no figures, so they need only agree within a factor.
"""

from __future__ import annotations

import re
import sys
import tempfile
from pathlib import Path

from common import CORPUS, TRIPLE, WAVEC, conclude, output

REPEATS, TOLERANCE = 8, 1.2
MODULES = ["triton/matmul_fp16_64x64x32", "triton/matmul_fp32_64x64x16", "triton/attention_fwd_fp16_d64"]
MODULES += ["triton/dropout_philox", "triton/softmax", "tinygrad/matmul_fp32", "tinygrad/conv3x3_relu"]
# llvm-mca counts GCN's time in issue slots of four cycles.
CYCLES_PER_STEP = {"gfx942": 4, "gfx1100": 1}
# On RDNA llvm-mca gives wide multiplies and WMMA a latency only. They also hold the pipe, so the model must be slower.
SLOWER = {("triton/dropout_philox", "gfx1100"), ("triton/attention_fwd_fp16_d64", "gfx1100")}


def hot_block(assembly: str) -> list[str]:
    blocks = [
        re.findall(r"^\t([a-z][^;\n]*)", block, re.MULTILINE) for block in re.split(r"\n.LBB|s_cbranch", assembly)
    ]
    untimed = r"ds_|global_|buffer_|flat_|scratch_|s_(load|waitcnt |barrier|endpgm|branch|sendmsg)"
    return ["ds_nop" if re.match(untimed, line) else line for line in max(blocks, key=len)] + ["s_nop 15"] * 2


def modelled(assembly: str, block: list[str], cpu: str, folder: Path) -> int:
    """The cycles of the block, put in the place of the module's only kernel."""
    name = re.findall(r"\.amdhsa_kernel (\S+)", assembly)[0]
    body = "\n".join([".rept 64", "s_nop 0", ".endr", f".rept {REPEATS}", *block, ".endr", "s_endpgm"])
    source = re.sub(
        rf"^{name}:.*?(?=\n\t\.section)", f"{name}:\n{body}", assembly, count=1, flags=re.MULTILINE | re.DOTALL
    )
    source = re.sub(r"\n +\.reqd_workgroup_size:(\n +- \d+)*", "", re.sub(r"\.args:(\n {6}.*)*", ".args: []", source))
    (folder / "k.s").write_text(source)
    output(WAVEC, "asm", folder / "k.s", "--target", cpu, "-o", folder / "k.hsaco")
    printed = output(WAVEC, "run", folder / "k.hsaco", "--kernel", name, "--grid", "1", "--block", "32", "--stats")
    return int(re.findall(r"(\d+) modelled cycles for a workgroup alone", printed)[0])


def main() -> int:
    failed = 0
    for module in MODULES:
        for cpu, step in CYCLES_PER_STEP.items():
            assembly = output(
                "llc-22",
                f"-mtriple={TRIPLE}",
                f"-mcpu={cpu}",
                "-o",
                "-",
                text=output("opt-22", "-S", "--strip-debug", CORPUS / f"{module}.{cpu}.ll"),
            )
            block = hot_block(assembly)
            with tempfile.TemporaryDirectory() as folder:
                ours = modelled(assembly, block, cpu, Path(folder)) - modelled(assembly, [], cpu, Path(folder))
            # It takes every s_nop for one slot, and gives hints a slot too.
            nops = [["s_nop 0"] * (int(line.split()[1]) + 1) if line.startswith("s_nop") else [line] for line in block]
            text = "\n".join(line for lines in nops for line in lines if not line.startswith(("s_delay", "s_clause")))
            printed = output("llvm-mca-22", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", f"-iterations={REPEATS}", text=text)
            ratio = ours / (step * int(re.findall(r"Total Cycles: +(\d+)", printed)[0]))
            is_close = 1 < ratio < 2.5 if (module, cpu) in SLOWER else 1 / TOLERANCE <= ratio <= TOLERANCE
            failed += not is_close
            print(f"{'' if is_close else 'FAILED '}{module}.{cpu}: {ratio:.2f} of llvm-mca's cycles")
    return conclude("emulator_timing", len(MODULES) * len(CYCLES_PER_STEP) - failed, failed)


if __name__ == "__main__":
    sys.exit(main())
