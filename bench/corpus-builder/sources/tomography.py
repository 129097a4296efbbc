"""The kernels that HTTomo and ToMoBAR give to CuPy, as HIP."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

import clang
import packages
from core import Context, Module

HTTOMO, TOMOBAR = "httomolibgpu==5.4", "tomobar==2026.2.0.0"
CONVOLUTIONS = "grouped_convolution_x grouped_convolution_y transposed_convolution_x transposed_convolution_y"
# package, file, the instances of its templates
PROGRAMS = [
    (HTTOMO, "median_kernel", "median_general_kernel3d<float,3>"),
    (HTTOMO, "generate_mask", ""),
    (HTTOMO, "remove_stripe_fw", " ".join(f"{kernel}<10>" for kernel in CONVOLUTIONS.split())),
    (HTTOMO, "calc_metrics", "calc_metrics_kernel<false,false> calc_metrics_kernel<true,true>"),
    (TOMOBAR, "fft_us_kernels", ""),
    (TOMOBAR, "generate_filtersync", ""),
    (TOMOBAR, "rudin_osher_fatemi_total_variation", "divergence_kernel_3D<float> TV_kernel3D<float>"),
    (TOMOBAR, "primal_dual_for_total_variation", "primal_dual_for_total_variation_3D<__half,true,false>"),
]
CPUS = ("gfx942", "gfx1100", "gfx90a", "gfx1030", "gfx1201")


def emit(context: Context, package: str, file: str, instances: str, cpu: str, target: Path) -> None:
    path = packages.pypi(context, package) / package.partition("==")[0] / f"cuda_kernels/{file}.cu"
    text = path.read_text().replace("<cuda_fp16.h>", "<hip/hip_fp16.h>")
    text += "".join(f"\ntemplate __global__ decltype({each}) {each};" for each in instances.split())
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, f"{file}.hip")
        source.write_text(text)
        clang.hip(context, source, cpu, (), target)


def modules(context: Context) -> Iterator[Module]:
    for (package, file, instances), cpu in zip(PROGRAMS, cycle(CPUS)):
        if context.wanted([cpu]):
            yield Module(file, cpu, partial(emit, context, package, file, instances, cpu))
