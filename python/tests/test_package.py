"""The package as installed: `pip install .`, then `python -m unittest discover python/tests`."""

import pickle
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import wavec

SAXPY = Path(__file__).parents[2] / "examples/saxpy.ll"


class Package(unittest.TestCase):
    def test_a_kernel_compiles_and_runs_in_each_form(self) -> None:
        ir = SAXPY.read_text()
        for target in ("gfx803", "gfx942", "gfx1201"):
            code, relocatable = wavec.compile(ir, target), wavec.compile(ir, target, emit="obj")
            self.assertEqual(wavec.link(relocatable), code)
            for file in (code, relocatable, wavec.assemble(wavec.disassemble(code))):
                x, y = np.arange(100, dtype=np.float32), np.ones((10, 10), np.float32, order="F")
                statistics = wavec.run(file, "saxpy", 2, 64, x, y, np.float32(3), np.int32(99), sanitize=True)
                np.testing.assert_array_equal(y.ravel("F"), [*(3 * x[:99] + 1), 1])
                self.assertGreaterEqual(statistics.instructions["s_endpgm"], 2)

    def test_errors_carry_their_place(self) -> None:
        with self.assertRaises(wavec.Error) as caught:
            wavec.compile("define void @f() {\n  nonsense\n}", "gfx942")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.line, error.column), (2, 3))
        self.assertTrue(str(error).startswith("2:3: "))
        self.assertRaisesRegex(wavec.Error, "unknown processor", wavec.compile, "", "gfx1")
        self.assertRaisesRegex(wavec.Error, "1:11: ", wavec.assemble, "v_mov_b32 v256, 0", "gfx900")

    def test_bad_arguments_change_nothing(self) -> None:
        code, x = wavec.compile(SAXPY.read_bytes(), "gfx942"), np.ones(64, np.float32)
        y, scale = x.copy(), np.float32(2)
        self.assertRaises(wavec.Error, wavec.run, code, "saxpy", 2, 64, x, y, scale, np.int32(128))
        self.assertRaisesRegex(TypeError, "np.int32", wavec.run, code, "saxpy", 1, 64, x, y, scale, 64)
        self.assertRaisesRegex(ValueError, "overlap", wavec.run, code, "saxpy", 1, 64, y, y, scale, np.int32(64))
        self.assertRaisesRegex(ValueError, "contiguous", wavec.run, code, "saxpy", 1, 64, x[::2], y, scale, np.int32(9))
        np.testing.assert_array_equal(y, x)

    def test_threads_and_the_command_give_the_same_bytes(self) -> None:
        command = [sys.executable, "-m", "wavec", "compile", str(SAXPY), "--target", "gfx1100", "-o", "-"]
        with ThreadPoolExecutor(4) as pool:
            results = set(pool.map(wavec.compile, [SAXPY.read_text()] * 16, ["gfx1100"] * 16))
        self.assertEqual(results, {subprocess.run(command, capture_output=True, check=True).stdout})
