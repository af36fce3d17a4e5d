"""Draws how many times faster Tiltyard is than each peer, as bars on a logarithmic scale."""

import math
from html import escape

WIDTH, LEFT, RIGHT, ROW = 640, 130, 590, 20
TICKS = [0.5, 1, 2, 5, 10, 20, 50, 100, 200]


def draw(groups: dict[str, dict[str, float]]) -> str:
    most = max(TICKS[-1], *(ratio for ratios in groups.values() for ratio in ratios.values()))

    def x(ratio: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * math.log(ratio / TICKS[0]) / math.log(most / TICKS[0]))

    def text(left: int, top: int, words: str, style: str = "") -> str:
        return f'<text x="{left}" y="{top}"{style}>{escape(words)}</text>'

    marks, y = [], 30
    for title, ratios in groups.items():
        y += ROW + 10
        marks.append(text(12, y, title, ' font-weight="bold"'))
        top = y + 7
        bars = []
        for battle, ratio in ratios.items():
            y += ROW
            start, end = sorted((x(1), x(ratio)))
            colour = "#2a6fbb" if ratio >= 1 else "#c8501e"
            bars.append(f'<rect x="{start}" y="{y - 11}" width="{max(end - start, 1)}" height="14" fill="{colour}"/>')
            bars += [text(24, y, battle), text(end + 6, y, f"{ratio:.{0 if ratio >= 10 else 1}f}×")]
        marks += [f'<path d="M{x(tick)} {top}V{y + 6}" stroke="{"#555" if tick == 1 else "#ddd"}"/>' for tick in TICKS]
        marks += bars
    marks += [text(x(tick), y + 24, f"{tick}×", ' text-anchor="middle" fill="#555"') for tick in TICKS]
    heading = "How many times faster Tiltyard is, on one thread"
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 38}" width="{WIDTH}"'
    lines = [f'{opening} font-family="sans-serif" font-size="13" fill="#222">', f"<title>{heading}</title>"]
    lines += ['<rect width="100%" height="100%" fill="#fff"/>', text(12, 26, heading, ' font-size="16"')]
    return "\n".join([*lines, *marks, "</svg>\n"])
