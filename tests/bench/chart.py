"""Draws times as an SVG of grouped bars on a logarithmic scale."""

import math
from collections.abc import Mapping
from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 140, 80, 56, 18
INK, GRID, OURS, OTHER = "#24292f", "#e1e4e8", "#0b6bcb", "#a8b1bb"


def bars(title: str, groups: Mapping[str, Mapping[str, float]], ours: str) -> str:
    """`groups` gives seconds by input, then by tool."""
    times = [seconds for group in groups.values() for seconds in group.values()]
    low, high = math.floor(math.log10(min(times) / 2)), math.ceil(math.log10(max(times)))
    height = TOP + ROW * (len(times) + 2 * len(groups))

    def x(seconds: float) -> float:
        return LEFT + (math.log10(seconds) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    parts = [f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>']
    parts.append(_text(12, 22, title, 'font-size="15" font-weight="bold"'))
    for power in range(low, high + 1):
        at = x(10.0**power)
        parts.append(f'<path d="M{at:.1f} {TOP - 4}V{height - 10}" stroke="{GRID}"/>')
        parts.append(_text(at, TOP - 10, _duration(10.0**power), 'text-anchor="middle"'))
    y = TOP
    for name, group in groups.items():
        parts.append(_text(12, y + 12, name, 'font-weight="bold"'))
        for tool, seconds in sorted(group.items(), key=lambda item: item[1]):
            y += ROW
            size = f'x="{LEFT}" y="{y + 2}" width="{x(seconds) - LEFT:.1f}" height="{ROW - 5}"'
            parts.append(f'<rect {size} fill="{OURS if tool == ours else OTHER}"/>')
            parts.append(_text(LEFT - 8, y + 13, tool, 'text-anchor="end"'))
            parts.append(_text(x(seconds) + 6, y + 13, _duration(seconds)))
        y += 2 * ROW
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        f'role="img" font-family="sans-serif" font-size="12" fill="{INK}">'
    )
    return "\n".join([head, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(text)}</text>'


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.3g} s"
