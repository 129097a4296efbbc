#!/usr/bin/env python3
"""Draws the scoreboard's lines for each source as bars: `bench/scoreboard.py FOLDER | bench/chart.py > chart.svg`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from html import escape

ROW, TOP, LABELS, PANEL, BAR = 20, 34, 90, 310, 230
# The scoreboard's name for each figure, its title, its format, and a value to mark with a line.
PANELS = (("speed", "Times as fast as llc -O3", ".0f", 20.0), ("insts", "Instructions, where llc has 1", ".2f", 1.0))


def read_sources(lines: list[str]) -> dict[str, dict[str, float]]:
    rows = (words for words in map(str.split, lines) if words[1:2] == ["speed"] and "/" not in words[0])
    return {words[0]: dict(zip(words[1::2], map(float, words[2::2]), strict=True)) for words in rows}


def panel(values: list[float], left: int, title: str, form: str, mark: float) -> Iterator[str]:
    scale, bottom = BAR / max(*values, mark), TOP + ROW * len(values)
    yield f'<text x="{left}" y="20" font-weight="bold">{title}</text>'
    for row, value in enumerate(values):
        top = TOP + ROW * row
        yield f'<rect x="{left}" y="{top}" width="{value * scale:.0f}" height="15" fill="#3b6ea5"/>'
        yield f'<text x="{left + 5}" y="{top + 12}" fill="#fff">{value:{form}}</text>'
    yield f'<path d="M{left + mark * scale:.0f} {TOP - 4}V{bottom}" stroke="#222" stroke-dasharray="3"/>'
    yield f'<text x="{left + mark * scale:.0f}" y="{bottom + 13}" text-anchor="middle">{mark:g}</text>'


def chart(sources: dict[str, dict[str, float]]) -> Iterator[str]:
    size = f'width="{LABELS + PANEL * len(PANELS)}" height="{TOP + ROW * (len(sources) + 1)}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    yield f'<rect {size} fill="#fff"/>'
    for row, source in enumerate(sources):
        yield f'<text x="{LABELS - 8}" y="{TOP + ROW * row + 12}" text-anchor="end">{escape(source)}</text>'
    for column, (name, title, form, mark) in enumerate(PANELS):
        yield from panel([figures[name] for figures in sources.values()], LABELS + PANEL * column, title, form, mark)
    yield "</svg>"


if __name__ == "__main__":
    found = read_sources(sys.stdin.readlines())
    if not found:
        sys.exit("the input has no scoreboard line for a source")
    print("\n".join(chart(found)))
