"""CLBlast's BLAS routines, with tile sizes of the kind that its tuner finds."""

from __future__ import annotations

from collections.abc import Iterator

import packages
from core import Context, Module
from foreign import OpenCl, embedded, opencl_modules

CLBLAST = "libclblast1=1.5.3-3"
COMMON, SINGLE = "#ifndef USE_STAGGERED_INDICES", "PRECISION=32 USE_INLINE_KEYWORD"
GEMM = (COMMON, "#ifndef GEMMK", "void XgemmBody(")
TILES = "MWG=64 NWG=64 KWG=16 MDIMC=16 NDIMC=16 MDIMA=16 NDIMB=16 KWI=2 VWM=4 VWN=4 SA=1 SB=1"
DIRECT = "WGD=32 MDIMCD=8 NDIMCD=8 MDIMAD=8 NDIMBD=8 KWID=2 VWMD=2 VWND=2"
PROGRAMS = [
    OpenCl("gemm", GEMM, f"{SINGLE} {TILES}"),
    OpenCl("gemm_double", GEMM, f"PRECISION=64 USE_INLINE_KEYWORD {TILES}"),
    OpenCl("gemm_direct", (COMMON, "void XgemmDirectNN("), f"PRECISION=32 {DIRECT}"),
    OpenCl("gemv", (COMMON, "void XgemvFastRot("), f"{SINGLE} WGS1=64 WGS2=64 WPT2=2 VW2=2 WGS3=32 WPT3=8 VW3=4"),
    OpenCl("axpy", (COMMON, "void XaxpyFastest("), f"{SINGLE} WGS=256 WPT=2 VW=4"),
    OpenCl("dot", (COMMON, "void XdotEpilogue("), f"{SINGLE} WGS1=128 WGS2=64"),
    OpenCl("amax", (COMMON, "void XamaxEpilogue("), SINGLE),
    OpenCl("ger_complex", (COMMON, "void Xger("), "PRECISION=3232 USE_INLINE_KEYWORD WGS1=32 WGS2=4 WPT=2"),
    OpenCl("im2col", (COMMON, "void Xim2colKernelFlip("), SINGLE),
    OpenCl("transpose", (COMMON, "void TransposeMatrixFast("), f"{SINGLE} TRA_DIM=8 TRA_WPT=4 TRA_PAD=1"),
]
CPUS = ("gfx1100", "gfx90a", "gfx900", "gfx1030", "gfx1201", "gfx803", "gfx942", "gfx1010", "gfx700", "gfx600")


def modules(context: Context) -> Iterator[Module]:
    def read(marker: str) -> str:
        return embedded(next(packages.debian(context, CLBLAST).glob("usr/lib/*/libclblast.so.1")), marker)

    return opencl_modules(context, PROGRAMS, CPUS, read)
