#!/usr/bin/env python3
"""Runs the corpus's kernels with generated arguments on the emulator, wavec's code against llc's.

Both code objects of each module also go through `wavec check`. A kernel is tried with a few kinds of input, and the
one under which llc's code ends and reaches the most code is kept. The buffers must then be the same, or close as
floats. A kernel whose result is undefined on that input, as the sanitizer finds, is not compared.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import toolchain

BUFFER_BYTES, IMAGE_SIDE, STEP_LIMIT = 1 << 20, 64, 400_000
# Their IR computes a stored value from `undef`, which a compiler may fold, so that the sanitizer never sees it.
USES_UNDEF = {"filmic_inpaint_noise"}


@dataclass(frozen=True)
class Recipe:
    fill: str
    integer: int


RECIPES = (Recipe("floats", 64), Recipe("halves", 64), Recipe("indices", 4), Recipe("zeros", 1))


def contents(fill: str, seed: int) -> Any:
    generator = np.random.default_rng(seed)
    if fill == "floats":
        return generator.uniform(0.1, 1, BUFFER_BYTES // 4).astype(np.float32)
    if fill == "halves":
        return generator.uniform(-1, 1, BUFFER_BYTES // 2).astype(np.float16).view(np.uint32)
    return generator.integers(0, 16 if fill == "indices" else 1, BUFFER_BYTES // 4, np.uint32)


def parameter_types(text: str, name: str) -> list[str]:
    """The first word of each parameter in the kernel's definition."""
    found = re.search(rf'^define [^@\n]*@"?{re.escape(name)}"?\((.*)', text, re.MULTILINE)
    parameters = found[1] if found else ""
    while (flat := re.sub(r"\([^()]*\)|\{[^{}]*\}", "", parameters)) != parameters:
        parameters = flat
    return [parameter.strip() for parameter in parameters.split(")")[0].split(",")]


class Runner:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder

    def file(self, recipe: Recipe, index: int, is_image: bool) -> str:
        path = self.folder / f"{recipe.fill}{'_image' * is_image}{index}.npy"
        if not path.exists():
            image = contents("floats", index)[: IMAGE_SIDE**2 * 4].reshape(IMAGE_SIDE, IMAGE_SIDE, 4)
            np.save(path, image if is_image else contents(recipe.fill, index))
        return str(path)

    def command(self, metadata: dict[str, Any], types: list[str], recipe: Recipe, lds: int) -> list[str]:
        words = []
        explicit = [argument for argument in metadata.get(".args", []) if "hidden" not in argument[".value_kind"]]
        for index, (argument, ty) in enumerate(zip(explicit, types + [""] * len(explicit), strict=False)):
            kind, size = argument[".value_kind"], argument[".size"]
            if kind in ("global_buffer", "image"):
                words.append(self.file(recipe, index, kind == "image"))
            elif kind == "dynamic_shared_pointer":
                words.append("i32:8192")
            else:
                element = next((f"f{n}" for name, n in (("float", 4), ("double", 8)) if name in ty[:12]), None)
                value = np.array(0.75, element).tobytes() if element else recipe.integer.to_bytes(8, "little")
                words.append("bytes:" + (value * size)[:size].hex())
        most = metadata[".max_flat_workgroup_size"]
        has_images = any(argument[".value_kind"] == "image" for argument in explicit)
        block = metadata.get(".reqd_workgroup_size") or ([16, 4] if has_images else [most if lds else min(most, 64)])
        shape = ["--grid", "2", "--block", ",".join(map(str, block)), "--lds", str(lds)]
        return ["--kernel", metadata[".name"], *shape, "--max-steps", str(STEP_LIMIT), *words]

    def run(self, code: Path, command: list[str], *options: str) -> subprocess.CompletedProcess[str]:
        line = [str(self.binary), "run", str(code), *options, *command]
        return subprocess.run(line, capture_output=True, text=True, errors="replace", check=False)


def figure(report: str, label: str) -> int:
    found = re.search(rf"(\d+) {label}", report)
    return int(found[1]) if found else 0


def is_close(got: Any, want: Any) -> bool:
    """Whether the words are close as floats of some format. Contraction and reassociation may differ."""

    def bfloats(words: Any) -> Any:
        return (words.view(np.uint16).astype(np.uint32) << 16).view(np.float32)

    for ty in (np.float32, np.float16, np.float64, None):
        with np.errstate(all="ignore"):
            a, b = ((x.view(ty) if ty else bfloats(x)).astype(float) for x in (got.ravel(), want.ravel()))
            differ = (a != b) & ~(np.isnan(a) & np.isnan(b))
            # Integers read as floats are tiny, and get no tolerance.
            scale = np.maximum(np.abs(b[differ]), 0.05 * (np.abs(b[differ]) > 1e-20))
            if np.all(np.abs(a[differ] - b[differ]) <= 0.02 * scale * (np.abs(a[differ]) > 1e-30)):
                return True
    return False


def compare(runner: Runner, reference: Path, ours: Path, command: list[str]) -> tuple[str, str]:
    """The verdict, and our run's report."""
    folders = [runner.folder / name for name in ("llc", "wavec")]
    runner.run(reference, command, "--out", str(folders[0]))
    result = runner.run(ours, command, "--stats", "--out", str(folders[1]))
    verdict = "same"
    for name in [Path(word).name for word in command if word.endswith(".npy") and not result.returncode]:
        want, got = (np.load(folder / name) for folder in folders)
        if got.tobytes() != want.tobytes() and verdict != "different":
            verdict = "close" if is_close(got, want) else "different"
    if result.returncode or verdict == "different":
        verdict = "undefined" if runner.run(reference, command, "--sanitize").returncode else "different"
    return verdict, result.stdout + result.stderr


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--wavec", type=Path, default=Path("target/release/wavec"))
    parser.add_argument("--only", default="", help="a regular expression for SOURCE.NAME.CPU")
    parser.add_argument("--cache", type=Path, default=Path("target/llc"), help="keeps llc's code objects")
    parser.add_argument("--each", action="store_true", help="print each kernel's verdict and modelled cycles")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    counts: Counter[str] = Counter()
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        runner, ours = Runner(options.wavec, Path(scratch)), Path(scratch, "wavec.hsaco")
        for module in sorted(options.corpus.glob("*/*.ll")):
            label, cpu = f"{module.parent.name}.{module.stem}", module.stem.split(".")[-1]
            if not re.search(options.only, label):
                continue
            reference, text = options.cache / f"{label}.hsaco", module.read_text()
            if not reference.exists():
                toolchain.llc(module, cpu, reference)
            try:
                toolchain.wavec(options.wavec, module, cpu, ours)
                toolchain.timed(options.wavec, "check", ours)
                toolchain.timed(options.wavec, "check", reference)
            except toolchain.Failure as failure:
                counts["failed modules"] += 1
                print(f"FAILED {label}: {failure}", flush=True)
                continue
            sizes = toolchain.output("llvm-readelf-22", "--symbols", reference)
            for name, kernel in toolchain.kernels(reference, cpu).items():
                counts["kernels"] += 1
                types = parameter_types(text, name)
                lds = (160 if cpu == "gfx950" else 64) << 10 if "@global_smem" in text else 0
                commands = [runner.command(kernel.metadata, types, recipe, lds) for recipe in RECIPES]
                if any(other in label for other in ("fp16", "bf16")):
                    commands.pop(0)
                runs = [(runner.run(reference, command, "--stats").stdout, command) for command in commands]
                report, command = max(runs, key=lambda run: figure(run[0], "bytes of code"))
                if not figure(report, "bytes of code"):
                    continue
                verdict, own_report = compare(runner, reference, ours, command)
                verdict = "undefined" if verdict == "different" and name in USES_UNDEF else verdict
                symbol = re.search(rf"(\d+) FUNC .* {re.escape(name)}$", sizes, re.MULTILINE)
                size = int(symbol[1]) if symbol else 0
                counts.update({verdict: 1, "ended": 1, "bytes": size})
                counts["reached"] += min(size, figure(report, "bytes of code"))
                cycles = [figure(each, "modelled cycles per workgroup") for each in (own_report, report)]
                ratios += [cycles[0] / cycles[1]] if all(cycles) else []
                if verdict == "different":
                    print(f"FAILED {label} {name}: {'' if cycles[0] else own_report}{' '.join(command)}", flush=True)
                elif options.each:
                    print(
                        f"{label} {name[:40]}: {verdict}, {cycles[0]} modelled cycles against {cycles[1]}", flush=True
                    )
    print(f"{counts['ended']} of {counts['kernels']} kernels ran to the end", end=", ")
    print(f"reaching {100 * counts['reached'] / max(counts['bytes'], 1):.0f}% of their code")
    print(", ".join(f"{counts[verdict]} {verdict}" for verdict in ("same", "close", "undefined", "different")))
    print(
        f"modelled cycles against llc's: {np.exp(np.log(ratios or [1]).mean()):.3f} (geometric mean of {len(ratios)})"
    )
    failed = counts["different"] + counts["failed modules"]
    print(f"run_corpus: {counts['same'] + counts['close']} passed, {failed} failed")
    return int(failed > 0 or counts["ended"] == 0)


if __name__ == "__main__":
    sys.exit(main())
