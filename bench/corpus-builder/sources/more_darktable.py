"""All of darktable's OpenCL programs that the main corpus lacks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle

from core import Context, Module

from sources import darktable

NAMES = (
    "basecurve", "basicadj", "bloom", "blurs", "bspline", "colorreconstruction", "colorspaces", "demosaic_other",
    "demosaic_ppg", "demosaic_vng", "dwt", "gaussian", "guided_filter", "hazeremoval", "highpass", "liquify",
    "locallaplacian", "lut3d", "negadoctor", "retouch", "rgbcurve", "rgblevels", "sharpen", "soften",
)  # fmt: skip


def modules(context: Context) -> Iterator[Module]:
    return darktable.modules(context, {name: (cpu,) for name, cpu in zip(NAMES, cycle(darktable.IMAGE_CPUS))})
