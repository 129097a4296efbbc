"""Makes up arguments for the corpus's kernels, and keeps llc's code and the chosen launches in a cache.

A kernel is tried with a few uniform kinds of input, and then with seeded changes to the best so far. The launch under
which llc's code ends and reaches the most code is kept.
"""

from __future__ import annotations

import hashlib
import json
import random
import re
import subprocess
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import toolchain

IMAGE_SIDE, STEP_LIMIT = 64, 1_000_000
# A buffer has 1 MiB, or this many if the kernel runs past that.
LARGE_MIB = 17
INTEGERS = (0, 1, 2, 4, 8, 16, 32, 64, 128, 256)
FILLS = ("floats", "halves", "indices", "zeros", "ones", "ramp", "pairs")
# The search ends once this much of the kernel is reached, or after this many changes.
ENOUGH, CHANGES = 0.8, 10


@dataclass(frozen=True)
class Module:
    path: Path
    # SOURCE.NAME.CPU
    label: str
    cpu: str


@dataclass(frozen=True)
class Launch:
    """A kernel's command line for `wavec run`, and what llc's code does under it."""

    command: list[str]
    size: int
    reached: int
    # Why it did not run to the end, if so.
    stop: str


def modules(corpus: Path, only: str = "") -> Iterator[Module]:
    for path in sorted(corpus.glob("*/*.ll")):
        if re.search(only, label := f"{path.parent.name}.{path.stem}"):
            yield Module(path, label, path.stem.split(".")[-1])


def llc_assembly(module: Module, cache: Path) -> Path:
    path = cache / f"{module.label}.s"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        toolchain.timed(*toolchain.llc_command(module.path, module.cpu, path, "asm"))
    return path


def llc_code(module: Module, cache: Path) -> Path:
    path = cache / f"{module.label}.hsaco"
    if not path.exists():
        try:
            toolchain.assemble(llc_assembly(module, cache).read_text(), module.cpu, path)
        except toolchain.Failure:
            # llvm-mc does not take all of llc's text.
            toolchain.llc(module.path, module.cpu, path)
    return path


def contents(fill: str, seed: int, mib: int = 1) -> Any:
    generator, words = np.random.default_rng(seed), mib << 18
    match fill:
        case "floats":
            return generator.uniform(0.1, 1, words).astype(np.float32)
        case "image":
            return contents("floats", seed)[: IMAGE_SIDE**2 * 4].reshape(IMAGE_SIDE, IMAGE_SIDE, 4)
        case "halves":
            return generator.uniform(-1, 1, 2 * words).astype(np.float16).view(np.uint32)
        case "indices":
            return generator.integers(0, 16, words, np.uint32)
        case "ramp":
            return np.arange(words, dtype=np.uint32)
        case "pairs":
            # Small as 64-bit integers too.
            return generator.integers(1, 64, words // 2, np.uint64).view(np.uint32)
        case _:
            return np.full(words, fill == "ones", np.uint32)


class Runner:
    """Runs launches in a folder, where it makes their buffers."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary.resolve(), folder

    def run(self, code: Path, command: list[str], *options: str) -> subprocess.CompletedProcess[str]:
        for name, fill, seed, mib in re.findall(r"(([a-z]+)(\d+)x(\d+)\.npy)", " ".join(command)):
            if not (path := self.folder / name).exists():
                np.save(path, contents(fill, int(seed), int(mib)))
        line = [str(self.binary), "run", str(code.resolve()), *options, *command]
        return subprocess.run(line, cwd=self.folder, capture_output=True, text=True, errors="replace", check=False)


def figure(report: str, label: str) -> int:
    found = re.search(rf"(\d+) {label}", report)
    return int(found[1]) if found else 0


def parameter_types(text: str, name: str) -> list[str]:
    """Each parameter in the kernel's definition."""
    found = re.search(rf'^define [^@\n]*@"?{re.escape(name)}"?\((.*)', text, re.MULTILINE)
    parameters = found[1] if found else ""
    while (flat := re.sub(r"\([^()]*\)|\{[^{}]*\}", "", parameters)) != parameters:
        parameters = flat
    return [parameter.strip() for parameter in parameters.split(")")[0].split(",")]


@dataclass(frozen=True)
class Choice:
    """What one argument gets, if it is a buffer and if it is an integer."""

    fill: str
    integer: int
    mib: int = 1


UNIFORM = [Choice("floats", 64), Choice("halves", 64), Choice("indices", 4), Choice("zeros", 1), Choice("pairs", 16)]


def argument_word(index: int, argument: dict[str, Any], ty: str, choice: Choice, local_bytes: int) -> str:
    kind, size = argument[".value_kind"], int(argument[".size"])
    if kind in ("global_buffer", "image"):
        return f"{'image' if kind == 'image' else choice.fill}{index}x{choice.mib}.npy"
    if kind == "dynamic_shared_pointer":
        return f"i32:{local_bytes}"
    element = next((f"f{n}" for name, n in (("float", 4), ("double", 8)) if name in ty[:12]), None)
    value: bytes = np.array(0.75, element).tobytes() if element else choice.integer.to_bytes(8, "little")
    return "bytes:" + (value * size)[:size].hex()


def search(runner: Runner, code: Path, module: Module, text: str, metadata: dict[str, Any], size: int) -> Launch:
    name, most = metadata[".name"], metadata[".max_flat_workgroup_size"]
    explicit = [argument for argument in metadata.get(".args", []) if "hidden" not in argument[".value_kind"]]
    types = parameter_types(text, name) + [""] * len(explicit)
    # Dynamic LDS gets all that is left.
    room = ((160 if module.cpu == "gfx950" else 64) << 10) - metadata[".group_segment_fixed_size"]
    lds = room if re.search(r"^@.* external .*addrspace\(3\) global", text, re.MULTILINE) else 0
    has_images = any(argument[".value_kind"] == "image" for argument in explicit)
    # A kernel that limits its workgroup's size mostly needs all of it.
    usual = [16, 4] if has_images else [most if "@global_smem" in text or most <= 512 else 64]
    required = metadata.get(".reqd_workgroup_size")
    local_pointers = sum(argument[".value_kind"] == "dynamic_shared_pointer" for argument in explicit)
    local_bytes = min(room, 32 << 10) // max(local_pointers, 1) // 256 * 256

    # Without integer arguments, no other choice would make the kernel shorter.
    limit = STEP_LIMIT * (1 if any(argument[".value_kind"] == "by_value" for argument in explicit) else 8)

    def attempt(choices: list[Choice], block: list[int] = required or usual) -> tuple[Launch, list[Choice]]:
        parts = enumerate(zip(explicit, types, choices, strict=False))
        command = ["--kernel", name, "--grid", "2", "--block", ",".join(map(str, block)), "--lds", str(lds)]
        command += ["--max-steps", str(limit), *(argument_word(at, *it, local_bytes) for at, it in parts)]
        done = runner.run(code, command, "--stats")
        stop = done.stderr.partition("error: ")[2].partition("\n")[0] if done.returncode else ""
        overrun = re.search(r"at offset (\d+) from the buffer of argument (\d+)", stop)
        if overrun and int(overrun[1]) < LARGE_MIB << 20 and choices[at := int(overrun[2])].mib == 1:
            return attempt([*choices[:at], replace(choices[at], mib=LARGE_MIB), *choices[at + 1 :]], block)
        if "LDS address" in stop and not required and block[0] > 64:
            return attempt(choices, [block[0] // 2])
        return Launch(command, size, figure(done.stdout, "bytes of code"), stop), choices

    # Random words are mostly NaNs and infinities as 16-bit floats.
    kinds = UNIFORM[1:] if re.search("fp16|bf16", module.label) else UNIFORM
    best, choices = attempt([kinds[0]] * len(explicit))
    generator = random.Random(name)
    for trial in range(1, len(kinds) + CHANGES * (1 if explicit else 0)):
        if best.reached >= ENOUGH * size and not best.stop:
            break
        if trial < len(kinds):
            changed = [kinds[trial]] * len(explicit)
        else:
            fresh = [Choice(generator.choice(FILLS), generator.choice(INTEGERS)) for _ in explicit]
            share = 1 if best.stop else max(0.3, 1 / len(explicit))
            changed = [new if generator.random() < share else old for old, new in zip(choices, fresh, strict=True)]
        launch, changed = attempt(changed)
        if launch.reached > best.reached:
            best, choices = launch, changed
    return replace(best, reached=min(best.reached, size))


def choose_launches(runner: Runner, module: Module, cache: Path) -> dict[str, Launch]:
    """A launch for each kernel. The cache holds them until this file changes."""
    path, version = cache / f"{module.label}.launches", hashlib.sha256(Path(__file__).read_bytes()).hexdigest()
    if path.exists() and (known := json.loads(path.read_text()))["version"] == version:
        return {name: Launch(**launch) for name, launch in known["launches"].items()}
    code, text = llc_code(module, cache), module.path.read_text()
    symbols = toolchain.output("llvm-readelf-22", "-sW", code)
    sizes = {name: int(size, 0) for size, name in re.findall(r"(\w+) FUNC .* (\S+)$", symbols, re.MULTILINE)}
    kernels = toolchain.kernels(code, module.cpu).items()
    launches = {name: search(runner, code, module, text, kernel.metadata, sizes[name]) for name, kernel in kernels}
    path.write_text(json.dumps({"version": version, "launches": {name: asdict(it) for name, it in launches.items()}}))
    return launches
