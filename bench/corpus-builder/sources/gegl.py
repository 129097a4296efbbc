"""GEGL's filters, on buffers of float4."""

from __future__ import annotations

from collections.abc import Iterator

import packages
from core import Context, Module
from foreign import OpenCl, embedded, opencl_modules

GEGL = "libgegl-0.4-0=1:0.4.42-2+deb12u2"
KERNELS = {
    "bilateral": "bilateral_filter",
    "box_blur": "kernel_blur_hor",
    "c2g": "c2g",
    "motion_blur": "motion_blur_linear",
    "noise_reduction": "noise_reduction_cl",
    "snn_mean": "snn_mean",
    "vignette": "vignette_cl",
    "alien_map": "cl_alien_map",
}
CPUS = ("gfx1030", "gfx942", "gfx1100", "gfx803", "gfx1201", "gfx90a", "gfx700", "gfx900")


def modules(context: Context) -> Iterator[Module]:
    def read(marker: str) -> str:
        return embedded(next(packages.debian(context, GEGL).glob("usr/lib/*/gegl-0.4/gegl-common.so")), marker)

    programs = [OpenCl(name, (f"void {kernel}",)) for name, kernel in KERNELS.items()]
    return opencl_modules(context, programs, CPUS, read)
