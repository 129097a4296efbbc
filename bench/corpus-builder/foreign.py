"""Programs that are cut out of other people's packages: OpenCL text in shared libraries, and Triton kernels."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

import clang
import packages
from core import BuildError, Context, Module, run_driver
from sources import triton


@dataclass(frozen=True)
class OpenCl:
    name: str
    # A file's name, or a text by which to find each of its parts in a library.
    parts: tuple[str, ...]
    defines: str = ""


@dataclass(frozen=True)
class Triton:
    name: str
    # The first holds the kernel, and the others its helpers.
    files: str
    kernel: str
    # `TYPE: NAME...` or `VALUE: NAME...`, joined by `;`. Other constexprs are False, and other parameters i32.
    parameters: str
    warps: int = 4


def embedded(library: Path, marker: str) -> str:
    """The shortest string constant in a library that holds `marker`."""
    found = [text for text in library.read_bytes().split(b"\0") if marker.encode() in text]
    if not found:
        raise BuildError(f"{library.name} has no text with {marker!r}")
    return min(found, key=len).decode()


def opencl_modules(
    context: Context, programs: Iterable[OpenCl], cpus: Sequence[str], read: Callable[[str], str]
) -> Iterator[Module]:
    """The programs take the cpus in turn."""

    def emit(program: OpenCl, cpu: str, target: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, f"{program.name}.cl")
            source.write_text("\n".join(map(read, program.parts)))
            clang.opencl(context, source, cpu, [f"-D{define}" for define in program.defines.split()], target)

    for program, cpu in zip(programs, cycle(cpus)):
        if context.wanted([cpu]):
            yield Module(program.name, cpu, partial(emit, program, cpu))


def triton_modules(context: Context, package: str, programs: Iterable[Triton], first_cpu: int = 0) -> Iterator[Module]:
    """The programs take Triton's cpus in turn."""

    def emit(program: Triton, cpu: str, target: Path) -> None:
        site, root = packages.pypi(context, triton.TRITON), packages.pypi(context, package)
        files = [root / file for file in program.files.split()]
        arguments: tuple[str | Path, ...] = (program.kernel, program.parameters, str(program.warps), cpu, target, *files)
        run_driver("emit_packaged.py", site, *arguments, env={"TRITON_CACHE_DIR": str(site / "compiled")})
        target.write_text(target.read_text().replace(str(site), "/triton"))

    for program, cpu in zip(programs, cycle(triton.CPUS[first_cpu:] + triton.CPUS[:first_cpu])):
        if context.wanted([cpu]):
            yield Module(program.name, cpu, partial(emit, program, cpu))
