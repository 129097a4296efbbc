"""wavec in tinygrad 0.14: `enable()` compiles its AMD kernels, with no libLLVM."""

from __future__ import annotations

import threading
from typing import Any

from tinygrad.device import Compiled, CompileError, Compiler
from tinygrad.renderer import llvmir
from tinygrad.runtime.support import compiler_llvm

import wavec

_construction = threading.Lock()
_select_renderer = Compiled._select_renderer


class WavecCompiler(Compiler):  # type: ignore[misc]
    """Gives the relocatable object that tinygrad's loader wants."""

    def __init__(self, arch: str) -> None:
        self.arch = arch
        super().__init__(f"compile_{wavec.revision()}_{arch}".replace("-", "_").replace(".", "_"))

    def __reduce__(self) -> tuple[Any, ...]:
        return WavecCompiler, (self.arch,)

    def compile(self, src: str) -> bytes:
        try:
            return wavec.compile(src, self.arch, features="+cumode", emit="obj")
        except wavec.Error as error:
            raise CompileError(str(error)) from error

    def disassemble(self, lib: bytes) -> None:
        print(wavec.disassemble(lib))


# tinygrad picks a renderer by its class's name, so this has the name of the one that it replaces. Worker processes get
# it by pickle, which imports this module.
class AMDLLVMRenderer(llvmir.AMDLLVMRenderer):  # type: ignore[misc]
    def __init__(self, target: Any) -> None:
        # The base class makes its compiler itself, which would load libLLVM.
        with _construction:
            stock, compiler_llvm.AMDLLVMCompiler = compiler_llvm.AMDLLVMCompiler, WavecCompiler
            try:
                super().__init__(target)
            finally:
                compiler_llvm.AMDLLVMCompiler = stock


def _select_with_wavec(device: Any) -> Any:
    if llvmir.AMDLLVMRenderer in device.renderers:
        others = [renderer for renderer in device.renderers if renderer is not llvmir.AMDLLVMRenderer]
        is_default = device.device.startswith("AMD")
        device.renderers = [AMDLLVMRenderer, *others] if is_default else [*others, AMDLLVMRenderer]
    return _select_renderer(device)


def enable() -> None:
    """Makes wavec the AMD device's default compiler, and the one behind `DEV=AMD:LLVM` and `DEV=NULL:AMDLLVM:gfx...`."""
    Compiled._select_renderer = _select_with_wavec
