"""OpenCV's image processing, mostly on bytes."""

from __future__ import annotations

from collections.abc import Iterator

import packages
from core import Context, Module
from foreign import OpenCl, embedded, opencl_modules

OPENCV = "libopencv-imgproc406=4.6.0+dfsg-12"
COLOUR = "depth=0 scn=3 dcn=3 bidx=0 PIX_PER_WI_Y=1"
GAUSSIAN = "KERNEL_MATRIX_X=DIG(0.25f)DIG(0.5f)DIG(0.25f) KERNEL_MATRIX_Y=DIG(0.25f)DIG(0.5f)DIG(0.25f)"
PYRAMID = "T=uchar T1=uchar FT=float cn=1 convertToT=convert_uchar_sat_rte convertToFT=convert_float"
WARP = "T=float T1=float ST=float WT=float CT=float depth=5 cn=1 rowsPerWI=1 convertToWT=noconvert convertToT=noconvert"
PROGRAMS = [
    OpenCl("median", ("void medianFilter3_u(",), "T=uchar T1=uchar T4=uchar4 cn=1"),
    OpenCl("gaussian", ("void gaussianBlur3x3_8UC1_cols16_rows2(",), f"BORDER_REFLECT_101 {GAUSSIAN}"),
    OpenCl("hsv", ("void RGB2HSV(",), f"{COLOUR} hrange=180 hscale=0.0333f"),
    OpenCl("moments", ("void moments(",), "TILE_SIZE=32"),
    OpenCl("integral", ("void integral_sum_cols(",), "sumT=int LOCAL_SUM_SIZE=16"),
    OpenCl("clahe", ("void calcLut(",), "WAVE_SIZE=1"),
    OpenCl("pyramid", ("void pyrUp_unrolled(",), f"{PYRAMID} LOCAL_SIZE=16"),
    OpenCl("perspective", ("void warpPerspective(",), f"{WARP} INTER_LINEAR"),
]
CPUS = ("gfx942", "gfx1201", "gfx803", "gfx1100", "gfx900", "gfx1030", "gfx90a", "gfx1010")


def modules(context: Context) -> Iterator[Module]:
    def read(marker: str) -> str:
        return embedded(next(packages.debian(context, OPENCV).glob("usr/lib/*/libopencv_imgproc.so.406")), marker)

    return opencl_modules(context, PROGRAMS, CPUS, read)
