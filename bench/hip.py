"""Runs a kernel through the HIP runtime, which is loaded when asked for. Untried on hardware."""

from __future__ import annotations

import ctypes
import os
import re
import struct
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from check_cases import Case
from toolchain import Failure

HANDLE = POINTER(c_void_p)
PARAMETERS: dict[str, list[Any]] = {
    "hipSetDevice": [c_int],
    "hipGetDeviceProperties": [c_void_p, c_int],
    "hipModuleLoadData": [HANDLE, c_char_p],
    "hipModuleGetFunction": [HANDLE, c_void_p, c_char_p],
    "hipMalloc": [HANDLE, c_size_t],
    "hipMemcpyHtoD": [c_void_p, c_void_p, c_size_t],
    "hipMemcpyDtoH": [c_void_p, c_void_p, c_size_t],
    "hipModuleLaunchKernel": [c_void_p, *[c_uint] * 7, c_void_p, HANDLE, HANDLE],
    "hipDeviceSynchronize": [],
}
# Well over any release's hipDeviceProp_t, whose layout varies.
PROPERTIES_BYTES = 1 << 14
# hipLimitStackSize, and what the emulator gives a kernel that recurses.
STACK_LIMIT, STACK_BYTES = 0, 16 << 10


def load(path: str | None) -> ctypes.CDLL:
    usual = [f"libamdhip64.so{suffix}" for suffix in ("", ".7", ".6", ".5")]
    problems = []
    for name in [path] if path else [*usual, os.path.join(os.environ.get("ROCM_PATH", "/opt/rocm"), "lib", usual[0])]:
        try:
            return ctypes.CDLL(name)
        except OSError as problem:
            problems.append(problem)
    raise Failure(f"no HIP runtime: install ROCm, or name the library with --runtime ({problems[0]})")


def value_of(word: str) -> bytes:
    """An argument other than a buffer, as `wavec run` reads it."""
    kind, text = word.split(":")
    if kind == "bytes":
        return bytes.fromhex(text)
    bits = int(kind[1:])
    if kind[0] == "f":
        return struct.pack("<f" if bits == 32 else "<d", float(text))
    return (int(text, 16 if "0x" in text.lower() else 10) % (1 << bits)).to_bytes(bits // 8, "little")


class Gpu:
    """What it allocates lasts until the process ends."""

    def __init__(self, runtime: str | None, device: int) -> None:
        self.library, self.device = load(runtime), device
        if missing := [name for name in [*PARAMETERS, "hipGetErrorString"] if not hasattr(self.library, name)]:
            raise Failure(f"{self.library._name} is no HIP runtime: it lacks {missing[0]}")
        self.library.hipGetErrorString.restype = c_char_p
        self.call("hipSetDevice", device)

    def call(self, name: str, *arguments: Any) -> None:
        function = getattr(self.library, name)
        function.argtypes = PARAMETERS[name]
        if status := function(*arguments):
            raise Failure(f"{name}: {self.library.hipGetErrorString(status).decode()}")

    def target_id(self) -> str:
        """Such as `gfx90a:sramecc+:xnack-`."""
        properties = ctypes.create_string_buffer(PROPERTIES_BYTES)
        self.call("hipGetDeviceProperties", properties, self.device)
        # The first field is the card's name, which may hold the processor's too.
        if not (found := re.findall(rb"gfx[0-9a-f]+(?::\w+[+-])*(?=\0)", properties.raw)):
            raise Failure("the runtime does not name the GPU's processor: give --target")
        return str(found[-1], "ascii")

    def run(self, code: Path, case: Case, results: Path) -> None:
        """Writes each buffer into the folder `results` afterwards, as `wavec run` does."""
        if hasattr(self.library, "hipDeviceSetLimit"):
            self.library.hipDeviceSetLimit(STACK_LIMIT, c_size_t(STACK_BYTES))
        image, module, kernel = code.read_bytes(), c_void_p(), c_void_p()
        self.call("hipModuleLoadData", byref(module), image)
        self.call("hipModuleGetFunction", byref(kernel), module, case.kernel.encode())
        buffers, values = {}, []
        for word in case.args:
            if word.endswith(".npy"):
                array, address = np.load(case.folder / word).copy(order="C"), c_void_p()
                self.call("hipMalloc", byref(address), array.nbytes)
                self.call("hipMemcpyHtoD", address, array.ctypes.data, array.nbytes)
                buffers[word] = array, address
            values.append(ctypes.create_string_buffer(bytes(address) if word in buffers else value_of(word)))
        pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
        grid, block = ([*sizes, 1, 1][:3] for sizes in (case.grid, case.block))
        self.call("hipModuleLaunchKernel", kernel, *grid, *block, case.lds, None, pointers, None)
        self.call("hipDeviceSynchronize")
        for name, (array, address) in buffers.items():
            self.call("hipMemcpyDtoH", array.ctypes.data, address, array.nbytes)
            np.save(results / name, array)
