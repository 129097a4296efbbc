"""FFmpeg's video filters, on images."""

from __future__ import annotations

from collections.abc import Iterator

import packages
from core import Context, Module
from foreign import OpenCl, embedded, opencl_modules

FFMPEG = "libavfilter8=7:5.1.9-0+deb12u1"
KERNELS = {
    "average_blur": "avgblur_horiz",
    "colour_key": "colorkey_blend",
    "convolution": "convolution_global",
    "remap": "remap_near",
    "erosion": "erosion_global",
    "nlmeans": "horiz_sum",
    "overlay": "overlay_no_alpha",
    "unsharp": "unsharp_global",
    "fade": "fade",
}
CPUS = ("gfx803", "gfx1201", "gfx1100", "gfx1030", "gfx900", "gfx90a", "gfx1010", "gfx1100", "gfx700")


def modules(context: Context) -> Iterator[Module]:
    def read(marker: str) -> str:
        return embedded(next(packages.debian(context, FFMPEG).glob("usr/lib/*/libavfilter.so.8")), marker)

    programs = [OpenCl(name, (f"void {kernel}(",)) for name, kernel in KERNELS.items()]
    return opencl_modules(context, programs, CPUS, read)
