"""A compiler back end for AMD GPUs: LLVM IR in, a loadable HSA code object out, and an emulator to run it on.

Every function releases the GIL while it works, and may be called from many threads.
"""

from __future__ import annotations

from typing import Literal

from . import _native
from .emulator import Statistics, run
from .errors import Error, InternalError

__all__ = [
    "Error",
    "InternalError",
    "Statistics",
    "assemble",
    "compile",
    "disassemble",
    "library_path",
    "link",
    "revision",
    "run",
    "targets",
]


def _as_bytes(source: str | bytes) -> bytes:
    return source.encode() if isinstance(source, str) else source


def compile(
    ir: str | bytes,
    target: str | None = None,
    *,
    features: str = "",
    emit: Literal["hsaco", "obj", "asm"] = "hsaco",
    optimize: bool = True,
    contract_floats: bool = False,
    line_table: bool = False,
    code_object_version: int | None = None,
    threads: int = 0,
) -> bytes:
    """Compiles LLVM IR, as text or bitcode.

    `target` is an id such as "gfx942" or "gfx90a:xnack-", and defaults to the module's own processor. `features` are
    modes such as "+wavefrontsize64,+cumode". `contract_floats` fuses every multiply and add. `line_table` turns the IR's
    debug locations into DWARF. With `threads` 0 there is at most one for each core.
    """
    settings = (optimize, contract_floats, line_table, code_object_version, threads)
    return _native.compile(_as_bytes(ir), target, features, emit, settings)


def assemble(
    text: str | bytes, target: str | None = None, *, features: str = "", emit: Literal["hsaco", "obj"] = "hsaco"
) -> bytes:
    """Assembles text in LLVM's syntax. `target` defaults to the text's `.amdgcn_target`."""
    return _native.assemble(_as_bytes(text), target, features, emit)


def disassemble(file: bytes) -> str:
    """Lists a code object or a relocatable object as text that assembles back to it."""
    return _native.disassemble(file)


def link(*objects: bytes) -> bytes:
    """Joins relocatable objects, wavec's or LLVM's, into a code object."""
    return _native.link(list(objects))


def targets() -> list[str]:
    """The names of the processors."""
    return _native.targets()


def revision() -> str:
    """The version and a hash of the compiler's sources, for cache keys."""
    return _native.revision()


def library_path() -> str:
    """The library to name in TRITON_AMD_CODEGEN_PATH. Only a Python process can load it."""
    return str(_native.__file__)
