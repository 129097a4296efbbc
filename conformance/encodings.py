#!/usr/bin/env python3
"""Judges `wavec asm` and `wavec disasm` by the instructions in LLVM's assembler and disassembler tests.

A line counts on a processor if llvm-mc assembles it there, with default modes or with the others in VARIANTS; wavec
must give the same bytes. An encoding counts if llvm-mc's text for it assembles back to it; wavec must decode it, and
its own text must assemble back. LLVM cannot disassemble gfx6 and gfx7, so there the assembled lines' bytes serve.
"""

import json
import re
import struct
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import LLVM_TESTS, TRIPLE, WAVEC, conclude

# What llvm-mc says does not depend on wavec, and takes most of the time to find.
CACHE = Path("target/conformance/encodings")
LEAST_SHARE = 0.995

# Each processor, with a pattern for the processors whose disassembler tests apply to it.
CPUS = {
    "gfx600": "",
    "gfx700": "",
    "gfx803": "gfx8|tonga|fiji|carrizo",
    "gfx900": "gfx90[0-8]",
    "gfx90a": "gfx90",
    "gfx942": "gfx9",
    "gfx950": "gfx9",
    "gfx1010": "gfx10",
    "gfx1030": "gfx10",
    "gfx1100": "gfx11",
    "gfx1201": "gfx120",
}
VARIANTS = {
    "gfx1010": ["+wavefrontsize64"],
    "gfx1030": ["+wavefrontsize64"],
    "gfx1100": ["+wavefrontsize64", "-real-true16"],
    "gfx1201": ["+real-true16", "+wavefrontsize64"],
}
# Each instruction is given a slot of its own, longer than any instruction.
SLOT = 32
ENCODING = re.compile(r"^\s*(.*?)\s*; encoding: \[(.*)\]", re.MULTILINE)


def llvm_mc(cpu: str, features: str, lines: Iterable[str], *flags: str) -> subprocess.CompletedProcess[str]:
    command = ["llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={cpu}", f"-mattr={features}", "-show-encoding"]
    done = subprocess.run(
        [*command, *flags], input="\n".join(lines) + "\n", text=True, capture_output=True, check=False
    )
    if done.returncode not in (0, 1):
        sys.exit(f"llvm-mc-22 failed on {cpu}: {done.stderr[-500:]}")
    return done


def llvm_assemble(cpu: str, features: str, lines: list[str]) -> dict[str, str]:
    """The bytes, in hexadecimal, of each line that assembles without a fixup."""
    done = llvm_mc(cpu, features, (f"{line}\n.byte 0" for line in lines))
    parts = done.stdout.split("\t.byte\t0\n")
    if len(parts) != len(lines) + 1:
        sys.exit(f"llvm-mc-22 gave {len(parts) - 1} results for {len(lines)} lines on {cpu}")
    found = ((line, ENCODING.search(part)) for line, part in zip(lines, parts, strict=False))
    return {line: re.sub("0x|,", "", match[2]) for line, match in found if match and "A" not in match[2]}


def instruction_lines() -> list[str]:
    lines: dict[str, None] = {}
    for path in sorted((LLVM_TESTS / "MC").glob("*.s")):
        text = re.sub(r"(//|;).*", "", path.read_text(errors="replace"))
        lines |= dict.fromkeys(re.findall(r"^[ \t]*([A-Za-z]\w*(?:[ \t]+[^=:\s].*?)?)[ \t]*$", text, re.MULTILINE))
    return [line for line in lines if "/*" not in line and line.count('"') % 2 == 0 and "'" not in line]


def known_lines(cpu: str, lines: list[str]) -> list[str]:
    """Leaves out the mnemonics that the processor lacks, which llvm-mc is slow to refuse."""
    mnemonics = sorted({line.split()[0] for line in lines})
    unknown = r"^<stdin>:(\d+):\d+: error: (?:invalid instruction|instruction not supported on this GPU)"
    errors = llvm_mc(cpu, "", mnemonics).stderr
    missing = {mnemonics[int(number) - 1] for number in re.findall(unknown, errors, re.MULTILINE)}
    return [line for line in lines if line.split()[0] not in missing]


def test_encodings(cpu: str) -> list[str]:
    found: dict[str, None] = {}
    for path in sorted((LLVM_TESTS / "Disassembler").glob("*.txt")):
        text = path.read_text()
        if re.search(f"RUN:.*-mcpu=({CPUS[cpu]})", text):
            lines = re.findall(r"^[ \t]*\[?(0x[^#\]\n]*)", text, re.MULTILINE)
            found |= dict.fromkeys("".join(f"{int(x, 16):02x}" for x in re.findall(r"0x\w+", line)) for line in lines)
    return list(found)


def spaced(encoding: str) -> str:
    return "0x" + bytes.fromhex(encoding).hex(",").replace(",", ",0x")


def expectations(cpu: str) -> tuple[dict[str, dict[str, str]], list[str]]:
    """For each list of features, the lines with their bytes; and the encodings to disassemble."""
    path = CACHE / f"{cpu}.json"
    if not path.exists():
        rest = known_lines(cpu, instruction_lines())
        assembled = {}
        for features in ["", *VARIANTS.get(cpu, [])]:
            assembled[features] = llvm_assemble(cpu, features, rest)
            rest = [line for line in rest if line not in assembled[features]]
        encodings = set(assembled[""].values())
        if CPUS[cpu]:
            given = test_encodings(cpu)
            features = "+real-true16" if cpu == "gfx1201" else ""
            listing = llvm_mc(cpu, features, (f"[{spaced(encoding)}]" for encoding in given), "-disassemble").stdout
            texts = [text for text, _ in ENCODING.findall(listing) if "/*" not in text]
            encodings = set(given) & set(llvm_assemble(cpu, features, texts).values())
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([assembled, sorted(encodings)]))
    assembled, listed = json.loads(path.read_text())
    return assembled, listed


def wavec_asm(cpu: str, features: str, source: str) -> subprocess.CompletedProcess[bytes]:
    command = [str(WAVEC), "asm", "-", "--target", cpu, f"--features={features}", "--emit", "obj"]
    return subprocess.run(command, input=source.encode(), capture_output=True, check=False)


def first_section(elf: bytes) -> bytes:
    (table,) = struct.unpack_from("<Q", elf, 40)
    offset, size = struct.unpack_from("<QQ", elf, table + 64 + 24)
    return elf[offset : offset + size]


def wrong_lines(cpu: str, features: str, cases: list[tuple[str, str]]) -> list[str]:
    """Assembles lines a batch at a time, dropping each that is refused."""
    wrong = []
    for start in range(0, len(cases), 4000):
        batch = cases[start : start + 4000]
        while (done := wavec_asm(cpu, features, "".join(f"{x}\n.balign {SLOT}, 0xee\n" for x, _ in batch))).returncode:
            place = re.match(rb"<stdin>:(\d+):\d+: error: (.*)", done.stderr)
            if done.returncode != 1 or not place:
                sys.exit(f"wavec asm failed on {cpu}: {done.stderr.decode()}")
            wrong.append(f"{batch.pop(int(place[1]) // 2)[0]}: {place[2].decode()}")
            if len(wrong) > len(cases) // 100:
                return [*wrong, *(f"{line}: not tried" for line, _ in cases[start:])]
        code = first_section(done.stdout).hex()
        for index, (line, expected) in enumerate(batch):
            if (found := code[2 * SLOT * index : 2 * SLOT * (index + 1)]) != expected.ljust(2 * SLOT, "e"):
                wrong.append(f"{line}: {found.rstrip('e')}, not {expected}")
    return wrong


def wrong_encodings(cpu: str, encodings: list[str]) -> list[str]:
    source = "".join(f"e{index}: .byte {spaced(encoding)}\n" for index, encoding in enumerate(encodings))
    file = wavec_asm(cpu, "", source).stdout
    listing = subprocess.run([WAVEC, "disasm", "-"], input=file, capture_output=True, check=True).stdout.decode()
    again = wavec_asm(cpu, "", listing)
    if again.returncode:
        return [f"the listing is refused: {again.stderr.decode()}"] * len(encodings)
    wrong, offset, code = [], 0, first_section(again.stdout).hex()
    for encoding, text in zip(encodings, re.split(r"^e\d+:\n", listing, flags=re.MULTILINE)[1:], strict=True):
        lines = [line for line in text.splitlines() if ";" in line]
        if len(lines) != 1 or lines[0].startswith("\t.") or not code.startswith(encoding, offset):
            wrong.append(f"{encoding}: {' '.join(text.split())}")
        offset += len(encoding)
    return wrong


def judge(cpu: str) -> list[tuple[str, int, list[str]]]:
    assembled, encodings = expectations(cpu)
    wrong = [line for features, cases in assembled.items() for line in wrong_lines(cpu, features, [*cases.items()])]
    return [
        ("lines assemble", sum(map(len, assembled.values())), wrong),
        ("encodings decode and assemble back", len(encodings), wrong_encodings(cpu, encodings)),
    ]


def main() -> int:
    if not (LLVM_TESTS / "MC").is_dir():
        sys.exit(f"{LLVM_TESTS} is missing")
    cpus = [word for word in sys.argv[1:] if word != "-v"] or [*CPUS]
    verdicts = []
    with ProcessPoolExecutor(2) as pool:
        for cpu, results in zip(cpus, pool.map(judge, cpus), strict=True):
            print(f"{cpu}:", "; ".join(f"{total - len(wrong)} of {total} {what}" for what, total, wrong in results))
            for _, total, wrong in results:
                verdicts.append(total > 1000 and total - len(wrong) >= LEAST_SHARE * total)
                for line in wrong if "-v" in sys.argv else [] if verdicts[-1] else wrong[:10]:
                    print("   ", line)
    return conclude("encodings", sum(verdicts), verdicts.count(False))


if __name__ == "__main__":
    sys.exit(main())
