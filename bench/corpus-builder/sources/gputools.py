"""gputools' filters for microscopy volumes."""

from __future__ import annotations

from collections.abc import Iterator

import packages
from core import Context, Module
from foreign import OpenCl, opencl_modules

GPUTOOLS = "gputools==0.3.1"
PROGRAMS = [
    OpenCl("convolve", ("convolve/kernels/convolve.cl",)),
    OpenCl("separable", ("convolve/kernels/convolve_sep.cl",), "DTYPE=float"),
    OpenCl("bilateral", ("denoise/kernels/bilateral3.cl",)),
    OpenCl("nlm", ("denoise/kernels/nlm_fast.cl",), "FS=2 BS=3"),
    OpenCl("total_variation", ("denoise/kernels/tv_chambolle.cl",)),
    OpenCl("dct", ("denoise/kernels/dct_8x8.cl",)),
    OpenCl("correlate", ("convolve/kernels/correlate_kernels.cl",)),
    OpenCl("perlin", ("noise/kernels/perlin.cl",)),
    OpenCl("integral", ("transforms/kernels/integral_image.cl",), "DTYPE=float"),
]
CPUS = ("gfx942", "gfx1201", "gfx900", "gfx1030", "gfx90a", "gfx1100", "gfx803", "gfx942", "gfx1010")


def modules(context: Context) -> Iterator[Module]:
    def read(file: str) -> str:
        return (packages.pypi(context, GPUTOOLS) / "gputools" / file).read_text()

    return opencl_modules(context, PROGRAMS, CPUS, read)
