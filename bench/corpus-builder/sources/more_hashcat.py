"""A random draw from the hash modes that the main corpus lacks."""

from __future__ import annotations

from collections.abc import Iterator

from core import Context, Module

from sources import hashcat

CPUS = {
    "m00020": "gfx1010", "m00130": "gfx900", "m00900": "gfx1201", "m01750": "gfx90a", "m03800": "gfx942",
    "m06100": "gfx900", "m09800": "gfx700", "m09810": "gfx1030", "m10820": "gfx803", "m16600": "gfx700",
    "m20710": "gfx1100", "m24300": "gfx803",
}  # fmt: skip


def modules(context: Context) -> Iterator[Module]:
    return hashcat.modules(context, {name: (f"{name}_a3-optimized", int(name[1:]), (cpu,)) for name, cpu in CPUS.items()})
