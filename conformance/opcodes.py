#!/usr/bin/env python3
"""Checks the instruction tables against AMD's machine-readable specification of CDNA 1-4 and RDNA 1-4.

The tables were made with LLVM, so this is a second source: an instruction that both name must have one opcode.
"""

import json
import re
import sys
from pathlib import Path

from common import DATA, conclude

SPECIFICATION = DATA / "isa"
TABLES = Path("crates/isa/tables")
GENERATIONS = ["6", "7", "8", "9", "90a", "942", "10", "103", "11", "12"]
COLUMNS = {"cdna1": "9", "cdna2": "90a", "cdna3": "942", "cdna4": "942", "rdna1": "10", "rdna2": "103"}
COLUMNS |= {"rdna3": "11", "rdna3_5": "11", "rdna4": "12"}
# The specification's names for our encodings, where they differ.
ENCODINGS = {
    "ds": ["ds", "vds"],
    "flat": ["flat", "vflat"],
    "global": ["flat", "flatglbl", "flatglobal", "vglobal"],
    "scratch": ["flat", "flatscratch", "vscratch"],
    "mubuf": ["mubuf", "vbuffer"],
    "mimg": ["mimg", "vimage"],
    "sample": ["vsample"],
    "ldsdir": ["ldsdir", "vdsdir"],
    "vop3": ["vop3", "vop3sdstenc"],
    "vop3p": ["vop3p", "vop3pmfma"],
}


def our_opcodes(column: str) -> dict[str, set[int]]:
    """By spelling and encoding, run together as in the specification, which confuses `_c_l` with `_cl`."""
    opcodes: dict[str, set[int]] = {}
    for path in TABLES.glob("*.txt"):
        for name, sites in re.findall(r"^(\w+) *\|.*\|(.*)$", path.read_text(), re.MULTILINE):
            for first, last, encoding, opcode, spelling in re.findall(r" (\w+)-?(\w*):(\w+)\.(\w+)=?(\w*)", sites):
                if GENERATIONS.index(first) <= GENERATIONS.index(column) <= GENERATIONS.index(last or first):
                    # For RDNA 1 and 2 it gives the field without the top bit, which lies elsewhere.
                    mask = {"mubuf": 127, "mimg": 127, "mtbuf": 7}.get(encoding, -1) if column[:2] == "10" else -1
                    for theirs in ENCODINGS.get(encoding, [encoding]):
                        key = (spelling or name).replace("_", "") + theirs
                        opcodes.setdefault(key, set()).add(int(opcode, 16) & mask)
    return opcodes


def main() -> int:
    passed = failed = 0
    for architecture, column in COLUMNS.items():
        ours = our_opcodes(column)
        listed = json.loads((SPECIFICATION / f"{architecture}.json").read_text())["opcodes"]
        shared = {name: opcode for name, opcode in listed.items() if name.lower() in ours}
        wrong = [name for name, opcode in shared.items() if opcode not in ours[name.lower()]]
        print(f"{architecture}: {len(shared) - len(wrong)} of {len(shared)} opcodes agree", *wrong)
        passed += len(shared) - len(wrong)
        failed += len(wrong) + (len(shared) < 900)
    return conclude("opcodes", passed, failed)


if __name__ == "__main__":
    sys.exit(main())
