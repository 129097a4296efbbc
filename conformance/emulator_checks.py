"""Checks the emulator's checks, its weak memory and its host services, all on llc's code.

- Cases that suit every processor also pass with 64 lanes on RDNA, and pass the sanitizer.
- The emulator and `wavec check` both reject a case once its waits, or its `s_nop`s, are deleted.
- The litmus tests hold on weak memory.
- `printf`, `assert` and `malloc` of the real device library work.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from common import CASES, CORPUS, TRIPLE, WAVEC, attempt, conclude, in_parallel, output

WAITS, NOPS = r"s_waitcnt |s_wait_\w+cnt", r"s_nop"
DELETIONS = [
    *((WAITS, "missing wait", "fence_load_store_loop", cpu) for cpu in ("gfx600", "gfx803", "gfx1010", "gfx1201")),
    *((WAITS, "missing wait", f"triton_matmul_fp16.{cpu}", cpu) for cpu in ("gfx942", "gfx1100")),
    *((NOPS, "hazard", "mfma_unlike_chain", cpu) for cpu in ("gfx908", "gfx90a", "gfx942", "gfx950")),
    *((NOPS, "hazard", f"triton_attention.{cpu}", cpu) for cpu in ("gfx942", "gfx950")),
    ("s_waitcnt_depctr", "hazard", "triton_softmax.gfx1100", "gfx1100"),
    ("s_wait_alu", "hazard", "triton_softmax.gfx1201", "gfx1201"),
]
LITMUS = {
    "message_passing": (2, 4),
    "message_passing_waves": (1, 68),
    "store_buffering": (2, 4),
    "three_parties": (2, 68),
}


def build(module: Path, cpu: str, folder: Path, features: str = "", deleted: str | None = None) -> Path:
    target = (f"-mcpu={cpu}", f"-mattr={features}")
    text = output("llc-22", "-O3", f"-mtriple={TRIPLE}", *target, module, "-o", "-")
    (folder / "k.s").write_text(re.sub(rf"^\s*({deleted}).*", "", text, flags=re.MULTILINE) if deleted else text)
    output("llvm-mc-22", f"-triple={TRIPLE}", *target, "-filetype=obj", folder / "k.s", "-o", folder / "k.o")
    output("ld.lld-22", "-shared", folder / "k.o", "-o", folder / "k.hsaco")
    return folder / "k.hsaco"


def run(code: Path, kernel: str, grid: str, block: str, *rest: str | Path) -> subprocess.CompletedProcess[str]:
    launch = ("--kernel", kernel, "--grid", grid, "--block", block, "--out", code.parent / "out")
    return attempt(WAVEC, "run", code, *launch, *rest)


def run_case(name: str, cpu: str, folder: Path, features: str = "", deleted: str | None = None) -> str:
    """What went wrong, if anything."""
    source = CASES / name
    case = json.loads((source / "case.json").read_text())
    module = next(path for path in (source / f"kernel.{cpu}.ll", source / "kernel.ll") if path.exists())
    grid, block = (",".join(map(str, case[key])) for key in ("grid", "block"))
    arguments = [source / word if word.endswith(".npy") else word for word in case["args"]]
    code = build(module, cpu, folder, features, deleted)
    result = run(code, case["kernel"], grid, block, "--sanitize", "--lds", str(case.get("lds", 0)), *arguments)
    for file, expected in case["expect"].items() if not result.returncode else ():
        got, want = np.load(folder / "out" / file), np.load(source / expected)
        if not (np.array_equal(got, want) or np.allclose(got, want, case["rtol"], case["atol"], equal_nan=True)):
            return f"{file} is wrong"
    return result.stderr


def deletion(deleted: str, message: str, name: str, cpu: str, folder: Path) -> str:
    reports = [
        run_case(name, cpu, folder, deleted=deleted),
        attempt(WAVEC, "check", folder / "k.hsaco").stderr,
    ]
    return "" if all(message in text for text in reports) else f"not reported: {reports}"


def litmus(name: str, cpu: str, features: str, folder: Path) -> str:
    code, (grid, block) = build(Path("tests/litmus", f"{name}.ll"), cpu, folder, features), LITMUS[name]
    np.save(folder / "m.npy", np.zeros(256, np.uint32))
    # There llc 22 does not wait between the relay's write-back and its flag. The emulator must notice.
    is_broken = (name, cpu) == ("three_parties", "gfx942")
    for seed in range(12):
        result = run(code, "k", str(grid), str(block), "--weak-memory", str(seed), folder / "m.npy")
        if result.returncode or list(np.load(folder / "out/m.npy")[128:132]) != [1] * 4:
            return result.stderr or ("" if is_broken else f"seed {seed} gives a forbidden outcome")
    return "the known fault went unnoticed" if is_broken else ""


def printing(cpu: str, folder: Path) -> str:
    code = build(CORPUS / f"hip/printf_assert.{cpu}.ll", cpu, folder)
    np.save(folder / "x.npy", np.array([1, -2.5, 3, -0.125], np.float32))
    np.save(folder / "label.npy", np.frombuffer(b"a label that takes more than one packet " * 2 + b"\0", np.uint8))
    printed, failed = (
        run(code, "report", "1", "4", folder / "x.npy", folder / "label.npy", n) for n in ("i32:4", "i32:3")
    )
    lines = [line.removeprefix("a label that takes more than one packet " * 2) for line in printed.stdout.splitlines()]
    if lines != [": x[1] = -2.500000", ": x[3] = -0.125000"]:
        return f"printf gave {printed.stdout!r} {printed.stderr}"
    has_asserted = "Device-side assertion `i < n' failed" in failed.stdout and "traps" in failed.stderr
    return "" if has_asserted else f"assert gave {failed.stdout!r} {failed.stderr}"


def allocation(cpu: str, folder: Path) -> str:
    sizes = np.array([1, 5, 100, 700, 1, 40_000, 3, 5], np.int32)
    np.save(folder / "rows.npy", np.zeros(len(sizes), np.uint64))
    np.save(folder / "sizes.npy", sizes)
    code = build(CORPUS / f"hip/heap.{cpu}.ll", cpu, folder)
    if error := run(code, "reallocate", "1", str(len(sizes)), folder / "rows.npy", folder / "sizes.npy").stderr:
        return error
    starts = np.load(folder / "out/rows.npy").astype(np.int64)
    order = np.argsort(starts)
    return "" if starts.all() and all(np.diff(starts[order]) >= 4 * sizes[order][:-1]) else f"blocks overlap: {starts}"


def checks() -> Iterator[partial[str]]:
    neutral = [path.parent.name for path in sorted(CASES.glob("*/kernel.ll")) if "." not in path.parent.name]
    for name in neutral:
        case = json.loads((CASES / name / "case.json").read_text())
        for cpu in ("gfx1010", "gfx1100", "gfx1201"):
            if cpu in case["cpus"] and cpu not in case.get("llc_wrong_on", []):
                yield partial(run_case, name, cpu, features="+wavefrontsize64")
    yield from (partial(deletion, *row) for row in DELETIONS)
    for design in ("gfx803", "gfx90a/+tgsplit", "gfx942", "gfx1030", "gfx1100/+cumode", "gfx1201"):
        yield from (partial(litmus, name, *design.partition("/")[::2]) for name in LITMUS)
    yield from (partial(printing, cpu) for cpu in ("gfx900", "gfx942", "gfx1100", "gfx1201"))
    yield from (partial(allocation, cpu) for cpu in ("gfx942", "gfx1100"))


def passes(check: Callable[..., str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        problem = check(folder=Path(folder))
    if problem:
        print(f"FAILED {check}: {problem[:600]}", flush=True)
    return not problem


def main() -> int:
    results = in_parallel(passes, checks())
    return conclude("emulator_checks", sum(results), results.count(False))


if __name__ == "__main__":
    sys.exit(main())
