"""tinygrad 0.14's kernels, compiled through the hook on its NULL device and run on the emulator."""

import multiprocessing
import unittest
from concurrent.futures import ProcessPoolExecutor
from typing import Any
from unittest import mock

import numpy as np
from tinygrad import Context, Device, Tensor, dtypes
from tinygrad.runtime.ops_null import NullProgram
from tinygrad.runtime.support.elf import elf_loader

import wavec
import wavec.tinygrad


def compile_in_worker(renderer: Any) -> bytes:
    return bytes(renderer.compiler.compile("define amdgpu_kernel void @k() {\n ret void\n}"))


def run_one_kernel(cpu: str, expression: Any, result: Any, *inputs: Any) -> None:
    """Lets tinygrad compile and launch the expression, and runs that launch on the emulator."""
    launches = []

    def load(program: Any, _device: Any, elf: Any) -> None:
        program.elf = elf

    def record(program: Any, *_: Any, global_size: Any, local_size: Any, **__: Any) -> None:
        launches.append((program.elf, global_size, local_size))

    with (
        Context(DEV=f"NULL:AMDLLVM:{cpu}", CACHELEVEL=0),
        mock.patch.multiple(NullProgram, __init__=load, __call__=record),
    ):
        types = {"float16": dtypes.half, "float32": dtypes.float}
        expression(*(Tensor.empty(*array.shape, dtype=types[array.dtype.name]) for array in inputs)).realize()
    [(elf, grid, block)] = launches
    assert {kind for _, _, kind, _ in elf_loader(elf.lib)[2]} == {5}, "tinygrad's loader knows only R_AMDGPU_REL64"
    wavec.run(elf.lib, elf.name, grid, block, result, *inputs)


class Tinygrad(unittest.TestCase):
    def setUp(self) -> None:
        wavec.tinygrad.enable()

    def test_kernels_give_the_right_answers(self) -> None:
        a, b = np.random.default_rng(1).standard_normal((2, 64, 64)).astype(np.float16)
        for cpu in ("gfx942", "gfx950", "gfx1100", "gfx1201"):
            with self.subTest(cpu):
                product, sums, wide = np.zeros((64, 64), np.float32), np.zeros(64, np.float32), a.astype(np.float32)
                run_one_kernel(cpu, lambda x, y: x.matmul(y, dtype=dtypes.float), product, a, b)
                np.testing.assert_allclose(product, wide @ b, atol=1e-3)
                run_one_kernel(cpu, lambda x: x.exp().sum(1), sums, wide)
                np.testing.assert_allclose(sums, np.exp(wide).sum(1), rtol=1e-5)

    def test_a_worker_process_uses_wavec_without_being_told(self) -> None:
        with Context(DEV="NULL:AMDLLVM:gfx1100"):
            renderer = Device["NULL"].renderer
        self.assertIsInstance(renderer.compiler, wavec.tinygrad.WavecCompiler)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            self.assertEqual(pool.submit(compile_in_worker, renderer).result(), compile_in_worker(renderer))
