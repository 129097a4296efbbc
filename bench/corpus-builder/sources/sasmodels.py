"""SasView's models of small-angle scattering: deep loop nests around math functions, many in double precision."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

import clang
import packages
from core import Context, Module, run_driver

SASMODELS = "sasmodels==1.1.0"
MODELS = """bcc_paracrystal capped_cylinder core_shell_bicelle core_shell_bicelle_elliptical_belt_rough
    core_shell_ellipsoid core_shell_sphere dab elliptical_cylinder flexible_cylinder fuzzy_sphere gel_fit hardsphere
    hollow_cylinder hollow_rectangular_prism_thin_walls lamellar_hg lamellar_stack_caille linear_pearls
    mono_gauss_coil onion pearl_necklace pringle rectangular_prism sc_paracrystal stacked_disks stickyhardsphere
    surface_fractal vesicle"""


def emit(context: Context, name: str, precision: str, cpu: str, target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, f"{name}.cl")
        run_driver("emit_sasmodels.py", packages.pypi(context, SASMODELS), name, precision, source)
        clang.opencl(context, source, cpu, ["-DUSE_OPENCL"], target)


def modules(context: Context) -> Iterator[Module]:
    for name, precision, cpu in zip(MODELS.split(), cycle(("double", "float", "float")), cycle(clang.ALL_CPUS)):
        if context.wanted([cpu]):
            yield Module(name, cpu, partial(emit, context, name, precision, cpu))
