"""Triton 3.9's kernels, compiled through `enable()` and through the library alone, and run on the emulator."""

import math
import os
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import triton.language as tl
from triton import knobs

import wavec
import wavec.triton
from wavec.triton import launch

sys.path.append(str(Path(__file__).parents[2] / "bench/corpus-builder/kernels"))
import triton_kernels as kernels

CPUS = ("gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201")


def normal(*shape: int, dtype: Any = np.float32) -> Any:
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def vector_add(cpu: str) -> None:
    x, y, out = normal(1500), normal(1501)[1:].copy(), np.zeros(1500, np.float32)
    launch(kernels.vector_add, lambda meta: (1500 // meta["BLOCK"] + 1,), x, y, out, 1500, BLOCK=1024, target=cpu)
    np.testing.assert_array_equal(out, x + y)


def softmax(cpu: str) -> None:
    x, out = normal(3, 1000), np.zeros((3, 1000), np.float32)
    launch(kernels.softmax, (3,), x, out, 1000, 1000, BLOCK=1024, target=cpu)
    np.testing.assert_allclose(out, np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-5)


def layernorm(cpu: str) -> None:
    x, weight, bias = normal(2, 800, dtype=np.float16), normal(800, dtype=np.float16), np.ones(800, np.float16)
    out, wide = np.zeros_like(x), x.astype(np.float64)
    launch(kernels.layernorm, (2,), x, weight, bias, out, 800, 800, 1e-5, BLOCK=512, target=cpu)
    expected = (wide - wide.mean(1, keepdims=True)) / np.sqrt(wide.var(1, keepdims=True) + 1e-5) * weight + 1
    np.testing.assert_allclose(out, expected, rtol=2e-3, atol=2e-3)


def matmul(cpu: str) -> None:
    a, b, c = normal(80, 96, dtype=np.float16), normal(96, 64, dtype=np.float16), np.zeros((80, 64), np.float32)
    launch(kernels.matmul, (2,), a, b, c, 80, 64, 96, 96, 64, 64, BM=64, BN=64, BK=32, ACC=tl.float32, target=cpu)
    np.testing.assert_allclose(c, a.astype(np.float64) @ b, atol=1e-3)


def attention(cpu: str) -> None:
    q, k, v = normal(3, 128, 64, dtype=np.float16)
    out, lse = np.zeros_like(q), np.zeros(128, np.float32)
    tile = {"D": 64, "BM": 64, "BN": 64, "CAUSAL": False}
    launch(kernels.attention_forward, (2, 1), q, k, v, out, lse, 128, 0.125, target=cpu, **tile)  # type: ignore[arg-type]
    weights = np.exp2(q.astype(np.float64) @ k.T * 0.125)
    np.testing.assert_allclose(out, weights @ v / weights.sum(1, keepdims=True), atol=2e-3)
    np.testing.assert_allclose(lse, np.log2(weights.sum(1)), atol=1e-4)


def scan(cpu: str) -> None:
    x, out, sums = normal(500), np.zeros(500, np.float32), np.zeros(500, np.float32)
    launch(kernels.scan, (1,), np.ones(500, np.float32), x, out, sums, 500, BLOCK=512, num_warps=2, target=cpu)
    np.testing.assert_allclose([out, sums], [x.cumsum()] * 2, atol=1e-4)


def library_functions(cpu: str) -> None:
    x, gate, out = normal(512), normal(513)[1:].copy(), np.zeros(512, np.float32)
    launch(kernels.gated_gelu, (1,), x, gate, out, 512, BLOCK=512, target=cpu)
    expected = 0.5 * x * (1 + np.vectorize(math.erf)(x * 0.70710678)) * np.tanh(gate)
    np.testing.assert_allclose(out, expected, atol=1e-6)


class Triton(unittest.TestCase):
    def setUp(self) -> None:
        self.cache = tempfile.TemporaryDirectory()
        self.addCleanup(self.cache.cleanup)
        self.addCleanup(wavec.triton.disable)
        self.addCleanup(os.environ.pop, "TRITON_AMD_CODEGEN_PATH", None)
        knobs.cache.dir = self.cache.name

    def check_all(self) -> None:
        for check in (vector_add, softmax, layernorm, matmul, attention, scan, library_functions):
            for cpu in CPUS:
                with self.subTest(f"{check.__name__} on {cpu}"):
                    check(cpu)
        # LLVM signs its listings, and wavec does not.
        listings = [path.read_text() for path in Path(self.cache.name).glob("*/*.amdgcn")]
        self.assertTrue(listings and not any("; NumVgprs" in listing for listing in listings))

    def test_enabled(self) -> None:
        wavec.triton.enable()
        self.check_all()

    def test_library_alone(self) -> None:
        os.environ["TRITON_AMD_CODEGEN_PATH"] = wavec.library_path()
        self.check_all()

    def test_stock_kernels_have_other_cache_keys(self) -> None:
        for switch in (wavec.triton.enable, wavec.triton.disable, wavec.triton.enable):
            switch()
            vector_add("gfx942")
        self.assertEqual(len(list(Path(self.cache.name).glob("*/*.hsaco"))), 2)

    def test_a_fault_names_its_source_line(self) -> None:
        wavec.triton.enable()
        x = normal(16)
        with self.assertRaisesRegex(wavec.Error, r"triton_kernels\.py:\d+"):
            launch(kernels.vector_add, (1,), x, x.copy(), x.copy(), 64, BLOCK=64)

    def test_an_unknown_keyword_is_refused(self) -> None:
        x = normal(16)
        with self.assertRaisesRegex(TypeError, "num_wraps"):
            launch(kernels.vector_add, (1,), x, x.copy(), x.copy(), 16, BLOCK=16, num_wraps=2)
