"""Checks that wavec pads every hazard that llc pads.

Instructions are taken from llc's own code, given registers that often collide, and strung into short random
sequences. llc's hazard recognizer pads them; the `repad` example strips that and pads them again. wavec may be
stricter than llc, never laxer. `--stricter` lists where it is.
"""

from __future__ import annotations

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from common import DATA, TRIPLE, conclude, in_parallel, output

SEQUENCES = 3000
COMMON = ["atomics_i64", "divide_64_and_128", "rounding_f64", "subdword_loads_stores", "packed_constants"]
LANES = "llvm.amdgcn.writelane.ptr llvm.amdgcn.readlane.ptr llvm.amdgcn.s.getreg fdiv.f64"
DPP = f"{LANES} llvm.amdgcn.mov.dpp"
MFMA = f"{DPP} llvm.amdgcn.mfma llvm.amdgcn.sdot4 llvm.amdgcn.udot4"
# For each target, the files of LLVM's tests that add rarer instructions.
TARGETS = {
    "gfx600": LANES,
    "gfx700": LANES,
    "gfx803": DPP,
    "gfx900": DPP,
    "gfx908": MFMA,
    "gfx90a": f"{MFMA} llvm.amdgcn.mfma.gfx90a",
    "gfx942": f"{DPP} llvm.amdgcn.sdot4 llvm.amdgcn.mfma.gfx90a llvm.amdgcn.smfmac llvm.amdgcn.cvt.fp8",
    "gfx950": f"{DPP} llvm.amdgcn.mfma.gfx90a llvm.amdgcn.smfmac.gfx950 llvm.amdgcn.permlane16.swap",
    "gfx1010": f"{DPP} permlane16_opsel",
    "gfx1100": f"{DPP} permlane16_opsel",
    "gfx1201": f"{DPP} permlane16_opsel",
}
NOT_SAMPLED = re.compile(r"S_(WAIT|NOP|ENDPGM|C?BRANCH|CLAUSE|SETPC|SENDMSG|GETPC)|V_DUAL|SI_|BUNDLE|%|@|target-flags")
RARE = re.compile(r"MFMA|WMMA|LANE|dpp|sdwa|ACCVGPR|DOT|V_CMP|V_RCP|DIV_FMAS|DWORDX4|V_PK|REG_B32|F64|CNDMASK")
REGISTER = re.compile(r"\$([sva]gpr)\d+((?:_[sva]gpr\d+)*)")


def llc(cpu: str, *arguments: str | Path) -> str:
    return output("llc-22", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", *arguments)


def sample_instructions(cpu: str) -> list[list[str]]:
    """llc's machine instructions, grouped by opcode."""
    files = [DATA / "cases" / case / "kernel.ll" for case in COMMON]
    for case in ("mfma_unlike_chain", "triton_attention", "triton_layernorm"):
        files += DATA.glob(f"cases/{case}*/kernel.{cpu}.ll")
    for name in TARGETS[cpu].split():
        files += DATA.glob(f"llvm-tests/CodeGen/{name}.ll")
    opcodes: dict[str, list[str]] = {}
    for file in files:
        for line in llc(cpu, file, "-stop-before=post-RA-hazard-rec", "-o", "-").splitlines():
            line = re.sub(
                r" :: .*|,? debug-location .*|\b(renamable|killed|undef|dead|internal|early-clobber) ", "", line
            )
            line = re.sub(r", implicit(-def)? \$[sva]gpr\w+|\(tied-def \d+\)", "", line)
            line = re.sub(r"(implicit(-def)? \$vcc)_lo", r"\1", line)
            opcode = re.match(r" {4,6}(?:\$.* = )?(?:[a-z-]+ )*((?:[SV]|DS|BUFFER|GLOBAL|FLAT|SCRATCH)_\w+)", line)
            if opcode and not NOT_SAMPLED.search(line):
                opcodes.setdefault(opcode[1], []).append(line.strip())
    return [lines for name, lines in sorted(opcodes.items()) for _ in range(4 if RARE.search(name) else 1)]


def with_crowded_registers(line: str, rng: random.Random) -> str:
    chosen: dict[str, int] = {}

    def move(match: re.Match[str]) -> str:
        count = 1 + match[2].count("_")
        first = chosen.setdefault(match[0], rng.choice([0, 0, 4, 32]))
        return "$" + "_".join(f"{match[1]}{first + index}" for index in range(count))

    moved = REGISTER.sub(move, line)
    # A move of a register to itself would be taken for padding.
    return line if re.match(r"(\$\w+) = V_MOV_B32_e32 \1,", moved) else moved


def padding(listing: str) -> list[tuple[str, int, set[str]]]:
    """Each instruction, with the wait states and the other cures that precede it."""
    found, states, cures = [], 0, set()
    for text in listing.split(";")[:-1]:
        if text.startswith("+s_nop"):
            states += int(text.split()[1], 0) + 1
        elif text.startswith("+"):
            cures |= set(re.findall(r"depctr_\w+", text)) or {text.split()[0]}
        else:
            found.append((text, states, cures))
            states, cures = 0, set()
    return found


def check(cpu: str, stricter: Counter[str]) -> list[str]:
    rng, groups = random.Random(cpu), sample_instructions(cpu)
    functions, declarations = [], []
    for number in range(SEQUENCES):
        lines = [with_crowded_registers(rng.choice(rng.choice(groups)), rng) for _ in range(rng.choice([2, 3, 6]))]
        body = "".join(f"    {line}\n" for line in [*lines, "S_ENDPGM 0"])
        functions.append(
            f"---\nname: f{number}\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n  bb.0:\n{body}...\n"
        )
        declarations.append(f"  define amdgpu_kernel void @f{number}() {{ ret void }}\n")
    with tempfile.TemporaryDirectory() as folder:
        source, padded = Path(folder, "sequences.mir"), Path(folder, "sequences.o")
        source.write_text("--- |\n" + "".join(declarations) + "...\n" + "".join(functions))
        llc(cpu, source, "-start-before=post-RA-hazard-rec", "-filetype=obj", "-o", padded)
        command: list[str | Path] = ["target/debug/examples/repad", padded, ""]
        listings = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    assert len(listings) == 2 * SEQUENCES
    failures = []
    for theirs, ours in zip(listings[::2], listings[1::2]):
        previous = ""
        for (text, their_states, their_cures), (_, states, cures) in zip(padding(theirs), padding(ours)):
            if states < their_states or not cures >= their_cures:
                failures.append(f"{cpu}: too little before {text}\n  llc:   {theirs}\n  wavec: {ours}")
            elif (states, cures) != (their_states, their_cures):
                stricter[f"{cpu}: {previous} -> {text.split()[0]}"] += 1
            if (states, cures) != (their_states, their_cures):
                break
            previous = text.split()[0]
    return failures


def main() -> int:
    subprocess.run(["cargo", "build", "-q", "-p", "wavec-finish", "--example", "repad"], check=True)
    cpus = [cpu for cpu in sys.argv[1:] if cpu in TARGETS] or list(TARGETS)
    stricter: Counter[str] = Counter()
    failures = [failure for found in in_parallel(lambda cpu: check(cpu, stricter), cpus) for failure in found]
    print(*failures, *(sorted(stricter) if "--stricter" in sys.argv else []), sep="\n")
    return conclude("hazards", len(cpus) * SEQUENCES - len(failures), len(failures))


if __name__ == "__main__":
    sys.exit(main())
