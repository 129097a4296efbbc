"""wavec in Triton 3.9: `enable()` compiles its AMD kernels, and `launch()` runs one on the emulator."""

from __future__ import annotations

import types
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import triton
from triton import knobs
from triton.backends.amd.compiler import HIPBackend
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import wavec

_ELEMENT_TYPES = {
    "bool": "u1",
    "float16": "fp16",
    "bfloat16": "bf16",
    "float32": "fp32",
    "float64": "fp64",
    "float8_e4m3fn": "fp8e4nv",
    "float8_e4m3fnuz": "fp8e4b8",
    "float8_e5m2": "fp8e5",
    "float8_e5m2fnuz": "fp8e5b16",
} | {f"{name}{bits}": f"{name[0]}{bits}" for name in ("int", "uint") for bits in (8, 16, 32, 64)}


class _WithoutOptimizer:
    """Triton's binding of LLVM, but for the optimizer."""

    def __init__(self, llvm: Any) -> None:
        self._llvm = llvm

    def __getattr__(self, name: str) -> Any:
        return getattr(self._llvm, name)

    def optimize_module(self, *_: Any, **__: Any) -> None:
        pass


def _unoptimized(make_llir: Any) -> Callable[..., str]:
    """A copy of Triton's `make_llir` that sees another `llvm`. Triton's own stays as it is, for other threads."""
    scope = make_llir.__globals__ | {"llvm": _WithoutOptimizer(make_llir.__globals__["llvm"])}
    return types.FunctionType(make_llir.__code__, scope, closure=make_llir.__closure__)


def _replace_stages(backend: Any, stages: dict[str, Any], options: Any) -> None:
    compiled: dict[str, bytes] = {}

    def make_amdgcn(ir: str, metadata: dict[str, Any]) -> str:
        metadata["name"] = ir.partition("define amdgpu_kernel void @")[2].partition("(")[0].strip('"')
        optimize = not knobs.getenv_bool("DISABLE_LLVM_OPT", False)
        fuse, lines = options.enable_fp_fusion, not knobs.compilation.disable_line_info
        code = wavec.compile(ir, options.arch, optimize=optimize, contract_floats=fuse, line_table=lines)
        listing = wavec.disassemble(code)
        compiled[listing] = code
        if knobs.amd.dump_amdgcn:
            print(listing)
        return listing

    make_llir = _unoptimized(backend.make_llir)
    stages["llir"] = lambda source, metadata: make_llir(source, metadata, options)
    stages["amdgcn"] = make_amdgcn
    # The listing is another only if the user has overridden it.
    stages["hsaco"] = lambda listing, _: compiled.get(listing) or wavec.assemble(listing, options.arch)


class _Hook:
    """Triton calls it with no arguments for a cache key, and with a back end's stages to let it change them."""

    def __init__(self, earlier: Any) -> None:
        self.earlier = earlier
        self.revision = wavec.revision()

    def __call__(self, *arguments: Any) -> tuple[str, str] | None:
        if not arguments:
            key, digest = self.earlier() if self.earlier else ("", "")
            return f"{key}{self.revision}", f"{digest}{self.revision}"
        backend, stages, options, *_ = arguments
        if isinstance(backend, HIPBackend):
            if knobs.compilation.enable_asan:
                raise wavec.Error("wavec has no address sanitizer; unset TRITON_ENABLE_ASAN")
            _replace_stages(backend, stages, options)
        if self.earlier:
            self.earlier(*arguments)
        return None


def enable() -> None:
    """Lets wavec take the place of LLVM's optimizer and back end for AMD targets, in this process.

    Kernels are cached under other keys than stock Triton's. A stage hook that is already set keeps working.
    """
    if not triton.__version__.startswith("3.9"):
        raise wavec.Error(f"wavec.triton needs Triton 3.9, but this is {triton.__version__}")
    if not isinstance(knobs.runtime.add_stages_inspection_hook, _Hook):
        knobs.runtime.add_stages_inspection_hook = _Hook(knobs.runtime.add_stages_inspection_hook)


def disable() -> None:
    """Undoes `enable()`."""
    if isinstance(hook := knobs.runtime.add_stages_inspection_hook, _Hook):
        knobs.runtime.add_stages_inspection_hook = hook.earlier


def _specialize(name: str, value: Any) -> tuple[str, list[list[Any]], Any]:
    """An argument's Triton type, the hints that Triton's launcher would give, and what the emulator gets."""
    if isinstance(value, bool):
        value = np.bool_(value)
    elif isinstance(value, int):
        value = np.int32(value) if -(2**31) <= value < 2**31 else np.int64(value) if value < 2**63 else np.uint64(value)
    elif isinstance(value, float) and not isinstance(value, np.generic):
        value = np.float32(value)
    if not isinstance(value, np.ndarray | np.generic) or value.dtype.name not in _ELEMENT_TYPES:
        raise TypeError(f"`{name}` must be a number or a NumPy array of numbers")
    element, aligned = _ELEMENT_TYPES[value.dtype.name], [["tt.divisibility", 16]]
    if isinstance(value, np.ndarray):
        return f"*{element}", aligned + ([["tt.pointer_range", 32]] if value.nbytes < 2**31 else []), value
    return element, aligned if isinstance(value, np.integer) and int(value) % 16 == 0 else [], value


def launch(
    kernel: Any,
    grid: Sequence[int] | Callable[[dict[str, Any]], Sequence[int]],
    *arguments: Any,
    target: str = "gfx942",
    sanitize: bool = False,
    **keywords: Any,
) -> wavec.Statistics:
    """Does `kernel[grid](*arguments, **keywords)` on the emulator, with NumPy arrays in place of tensors.

    `kernel` is a `@triton.jit` function. The keywords are its parameters or Triton's options, such as `num_warps`. It
    runs the code that Triton compiles now: wavec's after `enable()`, and otherwise LLVM's.
    """
    options = {name: keywords.pop(name) for name in list(keywords) if name not in kernel.arg_names}
    bound = kernel.signature.bind(*arguments, **keywords)
    bound.apply_defaults()
    signature, constants, hints, values = {}, {}, {}, []
    for index, (parameter, value) in enumerate(zip(kernel.params, bound.arguments.values(), strict=True)):
        if parameter.is_constexpr or value is None:
            signature[parameter.name], constants[parameter.name] = "constexpr", value
            continue
        signature[parameter.name], hint, value = _specialize(parameter.name, value)
        hints[(index,)] = [] if parameter.do_not_specialize or parameter.do_not_specialize_on_alignment else hint
        values.append(value)
    gpu = GPUTarget("hip", target, 64 if target.startswith("gfx9") else 32)
    if unknown := options.keys() - vars(HIPBackend(gpu).parse_options({})).keys():
        raise TypeError(f"{sorted(unknown)} are neither parameters of the kernel nor options of Triton")
    compiled = triton.compile(ASTSource(kernel, signature, constants, hints), gpu, options)
    metadata = compiled.metadata
    programs = list(grid(bound.arguments | options) if callable(grid) else grid)
    # Triton adds two pointers to every kernel: its own scratch space, and the profiler's.
    scratch_bytes = int(np.prod(programs)) * (metadata.global_scratch_size or 0)
    values += [np.zeros(scratch_bytes, np.uint8) if scratch_bytes else None, None]
    block = metadata.num_warps * metadata.warp_size
    code = compiled.asm["hsaco"]
    return wavec.run(code, metadata.name, programs, block, *values, lds=metadata.shared, sanitize=sanitize)
