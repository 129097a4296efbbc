"""UFO's OpenCL filters for X-ray images."""

from __future__ import annotations

from collections.abc import Iterator

import packages
from core import Context, Module
from foreign import OpenCl, opencl_modules

UFO = "ufo-filters-data=0.16.0.159.g483ce16-1"
FILES = """backproject forwardproject nlm gaussian phase-retrieval morphology cumsum transpose gradient med-mad-reject-2d
    interpolator reductor"""
# nlm reads images, which gfx942 lacks.
CPUS = "gfx900 gfx1030 gfx90a gfx1100 gfx90a gfx1201 gfx803 gfx1010 gfx900 gfx1030 gfx942 gfx1100"


def modules(context: Context) -> Iterator[Module]:
    def read(file: str) -> str:
        return (packages.debian(context, UFO) / "usr/share/ufo" / file).read_text()

    programs = [OpenCl(file.replace("-", "_"), (f"{file}.cl",), "BOXSIZE=15") for file in FILES.split()]
    return opencl_modules(context, programs, CPUS.split(), read)
