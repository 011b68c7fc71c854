"""Draws saved results as the README's chart: a bar per kernel, on a logarithmic axis.

chart.py RESULTS.json CHART.svg
"""

import math
import sys
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from results import Results

PANEL_WIDTH, NAME_WIDTH, AXIS_WIDTH, ROW_HEIGHT, TOP = 470, 185, 240, 17, 92
INK, FAINT, GRID, FASTER, SLOWER = "#1f2328", "#59636e", "#d8dee4", "#1a7f64", "#c2571a"


def add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    values = {name.replace("_", "-"): v if isinstance(v, str) else f"{v:.5g}" for name, v in attributes.items()}
    element = SubElement(parent, tag, values)
    element.text = text
    return element


def draw_suite(panel: Element, results: Results, suite: str, octaves: range) -> None:
    def x_of(ratio: float) -> float:
        return NAME_WIDTH + AXIS_WIDTH * (math.log2(ratio) - octaves[0]) / (len(octaves) - 1)

    ratios = results.speed_ups(suite)
    kernels = sorted(results.seconds[suite], key=lambda kernel: -ratios.get(kernel, 0))
    heading = suite.capitalize() + (f": geometric mean {results.mean_speed_up(suite):.2f}×" if ratios else "")
    add(panel, "text", heading, x=16, y=TOP - 14, font_size=13, font_weight="bold")
    bottom = TOP + ROW_HEIGHT * len(kernels)
    for ratio in (2.0**octave for octave in octaves if octave % (len(octaves) // 8 + 1) == 0):
        add(panel, "line", x1=x_of(ratio), x2=x_of(ratio), y1=TOP - 3, y2=bottom, stroke=INK if ratio == 1 else GRID)
        add(panel, "text", f"{ratio:.3g}×", x=x_of(ratio), y=bottom + 14, text_anchor="middle", fill=FAINT)
    for row, kernel in enumerate(kernels):
        y, ratio = TOP + ROW_HEIGHT * row, ratios.get(kernel, 1)
        left, right = sorted([x_of(1), x_of(ratio)])
        add(panel, "text", kernel, x=NAME_WIDTH - 8, y=y + 11, text_anchor="end")
        add(panel, "rect", x=left, y=y + 1, width=right - left, height=12, fill=FASTER if ratio >= 1 else SLOWER)
        add(panel, "text", f"{ratio:.2f}" if kernel in ratios else "failed", x=right + 4, y=y + 11)


def draw(results: Results, path: Path) -> None:
    logarithms = [math.log2(ratio) for suite in results.seconds for ratio in results.speed_ups(suite).values()]
    octaves = range(math.floor(min([-1, *logarithms])), math.ceil(max([1, *logarithms])) + 1)
    width = PANEL_WIDTH * max(len(results.seconds), 2)
    height = TOP + ROW_HEIGHT * max(map(len, results.seconds.values())) + 28
    peers = ", ".join(runtime["name"] for runtime in results.runtimes if runtime["name"] != "ocl2c")
    title = f"Speed of ocl2c over the fastest peer ({peers})"

    size = {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    svg = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    add(svg, "title", title)
    add(svg, "rect", width=width, height=height, fill="white")
    page = add(svg, "g", font_family="sans-serif", font_size=12, fill=INK)
    add(page, "text", title, x=16, y=26, font_size=16, font_weight="bold")
    add(page, "text", "{cpu}, {cores} cores; {compiler}".format(**results.machine), x=16, y=46, fill=FAINT)
    for index, suite in enumerate(results.seconds):
        draw_suite(add(page, "g", transform=f"translate({PANEL_WIDTH * index})"), results, suite, octaves)
    indent(svg)
    ElementTree(svg).write(path, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    draw(Results.load(Path(sys.argv[1])), Path(sys.argv[2]))
