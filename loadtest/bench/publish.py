#!/usr/bin/env python3
"""Puts the tables of `slidebox-bench --json` into docs/performance.md, and draws its plot."""

import argparse
import json
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, Iterator

Tables = dict[str, Any]

SLOT = re.compile(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*")

ROUND_SHAPES = ("capsule", "cylinder", "ellipsoid")

WIDTH, MARGIN, BARS_LEFT, BARS_WIDTH, LINE = 720, 16, 190, 470, 22
INK, BAR, TARGET = "#24292f", "#8fb8de", "#b3261e"


@dataclass
class Bar:
    label: str
    value: float
    target: float | None


@dataclass
class Panel:
    title: str
    bars: list[Bar]


def bound(tables: Tables, key: str) -> float:
    return next(float(row["bound"]) for row in tables["targets"]["rows"] if row["key"] == key)


def panels(tables: Tables) -> list[Panel]:
    *levels, mean = tables["moves"]["rows"]
    moves = [Bar(row["level"], row["ratio"], bound(tables, "bullet_worst")) for row in levels]
    moves.append(Bar(mean["level"], mean["ratio"], bound(tables, "bullet")))
    calls = {"columns": "columns", "rooms": "rooms, pipelined", "maps": "maps"}
    means = tables["wire"]["rows"][-1]
    wire = [Bar(label, means[key], bound(tables, key)) for key, label in calls.items()]
    *levels, mean = tables["rays"]["rows"]
    rays = [Bar(row["level"], row["ratio"], None) for row in levels]
    rays.append(Bar(mean["level"], mean["ratio"], bound(tables, "rays")))
    means = tables["moves"]["rows"][-1]
    shapes = [Bar(key, means[key], bound(tables, key)) for key in ROUND_SHAPES]
    return [
        Panel("Boxes: times Bullet's rate (more is better)", moves),
        Panel("Round shapes: times Bullet's rate (more is better)", shapes),
        Panel("The server's CPU time a move: times the core's (less is better)", wire),
        Panel("Rays: times Embree's rate (more is better)", rays),
    ]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw_panel(panel: Panel, top: int) -> Iterator[str]:
    yield text(MARGIN, top + 14, panel.title, 'font-weight="bold"')
    scale = BARS_WIDTH / max(max(bar.value, bar.target or 0) for bar in panel.bars)
    for line, bar in enumerate(panel.bars, 1):
        y = top + line * LINE
        yield text(BARS_LEFT - 8, y + 14, bar.label, 'text-anchor="end"')
        yield box(BARS_LEFT, y + 2, bar.value * scale, LINE - 6, BAR)
        yield text(WIDTH - MARGIN, y + 14, f"{bar.value:.3g}", 'text-anchor="end"')
        if bar.target:
            yield box(BARS_LEFT + bar.target * scale - 1, y, 2, LINE - 2, TARGET)


def draw(all_panels: list[Panel]) -> str:
    key = WIDTH - MARGIN - 48
    shapes = [box(key, MARGIN, 2, LINE - 2, TARGET), text(key + 8, MARGIN + 14, "target")]
    top = MARGIN
    for panel in all_panels:
        shapes += draw_panel(panel, top)
        top += (len(panel.bars) + 1) * LINE + MARGIN
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" '
        f'viewBox="0 0 {WIDTH} {top}" font-family="sans-serif" font-size="13" fill="{INK}">'
    )
    return "\n".join([head, box(0, 0, WIDTH, top, "white"), *shapes, "</svg>\n"])


def shortfalls(page: str, tables: Tables) -> list[str]:
    """What keeps this from being a whole run. Figures from different runs must not be mixed."""
    absent = [key for _, key in SLOT.findall(page) if key not in tables]
    targets = tables.get("targets", {}).get("rows", [])
    return absent + [row["key"] for row in targets if row["figure"] is None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="?", type=argparse.FileType("rb"), default="-")
    parser.add_argument("--docs", type=Path, default=Path(__file__).resolve().parents[2] / "docs")
    arguments = parser.parse_args()
    try:
        tables = json.load(arguments.figures)
    except ValueError as error:
        sys.exit(f"publish.py: this is not the output of slidebox-bench --json: {error}")
    path = arguments.docs / "performance.md"
    page = path.read_text(encoding="utf-8")
    if missing := shortfalls(page, tables):
        sys.exit(f"publish.py: the run must be whole, and lacks {', '.join(missing)}")
    if unplaced := set(tables) - {key for _, key in SLOT.findall(page)}:
        sys.exit(f"publish.py: {path} has no <!-- table: {min(unplaced)} --> for that table")
    plot = draw(panels(tables))
    page = SLOT.sub(lambda slot: slot[1] + str(tables[slot[2]]["markdown"]), page)
    (arguments.docs / "images" / "performance.svg").write_text(plot, encoding="utf-8")
    path.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
