#!/usr/bin/env python3
"""Runs the corpus's kernels with generated arguments on the emulator, wavec's code against llc's.

The buffers must be the same, or close as floats. They are not compared if the kernel's result is undefined on its
input: the sanitizer objects to llc's code, or the two agree once every `undef` and `poison` in the IR is made zero.
"""

from __future__ import annotations

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import launches
import numpy as np
import toolchain
from launches import Launch, Module, Runner

VERDICTS = ("same", "close", "undefined", "different")


def is_close(got: Any, want: Any) -> bool:
    """Whether the words are close as floats of some format. Contraction and reassociation may differ."""

    def bfloats(words: Any) -> Any:
        return (words.view(np.uint16).astype(np.uint32) << 16).view(np.float32)

    for ty, tolerance in ((np.float32, 2e-3), (np.float16, 1e-2), (np.float64, 1e-9), (None, 2e-2)):
        with np.errstate(all="ignore"):
            a, b = ((x.view(ty) if ty else bfloats(x)).astype(float) for x in (got.ravel(), want.ravel()))
            differ = (a != b) & ~(np.isnan(a) & np.isnan(b))
            # Integers read as floats are tiny, and get no tolerance.
            scale = np.maximum(np.abs(b[differ]), 0.05 * (np.abs(b[differ]) > 1e-20))
            if np.all(np.abs(a[differ] - b[differ]) <= tolerance * scale * (np.abs(a[differ]) > 1e-30)):
                return True
    return False


def compare(runner: Runner, reference: Path, ours: Path, command: list[str]) -> tuple[str, str]:
    """`same`, `close` or `different`, and what differs."""
    for code, folder in ((reference, "llc"), (ours, "wavec")):
        if (done := runner.run(code, command, "--out", folder)).returncode:
            return "different", done.stderr
    verdict = "same"
    for name in (word for word in command if word.endswith(".npy")):
        want, got = (np.load(runner.folder / folder / name) for folder in ("llc", "wavec"))
        if got.tobytes() != want.tobytes():
            if not is_close(got, want):
                return "different", name
            verdict = "close"
    return verdict, ""


def without_undef(runner: Runner, module: Module, cache: Path) -> tuple[Path, Path]:
    """llc's code and wavec's, with zero for each undefined operand of an instruction."""
    source, label = runner.folder / "defined.ll", f"{module.label}.defined"
    lines = module.path.read_text().splitlines(keepends=True)
    source.write_text("".join(re.sub(r" (undef|poison)\b", " zeroinitializer", it) if it[0] == " " else it for it in lines))
    toolchain.wavec(runner.binary, source, module.cpu, source.with_suffix(".hsaco"))
    return launches.llc_code(Module(source, label, module.cpu), cache), source.with_suffix(".hsaco")


def judge(runner: Runner, module: Module, cache: Path, ours: Path, launch: Launch) -> tuple[str, str]:
    reference = launches.llc_code(module, cache)
    verdict, detail = compare(runner, reference, ours, launch.command)
    if verdict == "same":
        return verdict, detail
    if objection := runner.run(reference, launch.command, "--sanitize").stderr:
        return "undefined", objection.partition("error: ")[2].partition("\n")[0]
    if verdict == "close":
        return verdict, detail
    if compare(runner, *without_undef(runner, module, cache), launch.command)[0] != "different":
        return "undefined", "a result depends on undef"
    return verdict, f"{detail} under {' '.join(launch.command)}"


def summary(title: str, counts: Counter[str]) -> str:
    share = 100 * counts["reached"] / max(counts["bytes"], 1)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS)
    return f"{title:10}{counts['ended']:5} of {counts['kernels']:4} kernels ended, in {share:.0f}% of their code: {verdicts}"


def main() -> int:
    parser = toolchain.corpus_parser(__doc__)
    parser.add_argument("--each", action="store_true", help="print each kernel's verdict, or why it did not end")
    options = parser.parse_args()
    sources: dict[str, Counter[str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        runner, ours = Runner(options.wavec, Path(scratch)), Path(scratch, "wavec.hsaco")
        for module in launches.modules(options.corpus, options.only):
            counts = sources.setdefault(module.path.parent.name, Counter())
            try:
                toolchain.wavec(options.wavec, module.path, module.cpu, ours)
            except toolchain.Failure as failure:
                counts["refused"] += 1
                print(f"FAILED {module.label}: {failure}", flush=True)
                continue
            for name, launch in launches.choose_launches(runner, module, options.cache).items():
                verdict, detail = "stopped", launch.stop
                if not launch.stop:
                    verdict, detail = judge(runner, module, options.cache, ours, launch)
                    counts.update(ended=1, bytes=launch.size, reached=launch.reached)
                counts.update([verdict, "kernels"])
                if options.each or verdict == "different":
                    mark = "FAILED " if verdict == "different" else ""
                    print(f"{mark}{module.label} {name[:60]}: {verdict} {detail}", flush=True)
    total = sum(sources.values(), Counter[str]())
    print(*(summary(*source) for source in sources.items()), summary("all", total), sep="\n")
    failed = total["different"] + total["refused"]
    print(f"run_corpus: {total['same'] + total['close']} passed, {failed} failed")
    return int(failed > 0 or total["ended"] == 0)


if __name__ == "__main__":
    sys.exit(main())
