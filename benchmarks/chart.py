"""The ratios to other systems, as a bar chart in SVG."""

from collections.abc import Sequence
from html import escape

from benchmarks.figures import Figure

_LEFT, _ROW, _BAR = 400, 30, 230


def draw(figures: Sequence[tuple[str, Figure]]) -> str:
    """Each bar is feedsite's rate. The dark part is the peer's."""
    rates = [
        (f"{benchmark}, {figure.name}, against {figure.against.name}", figure.ratio)
        for benchmark, figure in figures
        if figure.against and figure.against.is_peer and figure.ratio and "/s" in figure.name
    ]
    unit = _BAR / max((ratio for _, ratio in rates), default=1)
    rows = "".join(
        f'<g transform="translate({_LEFT} {10 + row * _ROW})">'
        f'<text x="-10" y="15" text-anchor="end">{escape(label)}</text>'
        f'<rect width="{ratio * unit:.0f}" height="20" fill="#5b9cf0"/>'
        f'<rect width="{unit:.0f}" height="20" fill="#27364b"/>'
        f'<text x="{ratio * unit + 6:.0f}" y="15">{ratio:.1f}x</text></g>\n'
        for row, (label, ratio) in enumerate(rates)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_LEFT + _BAR + 60}" '
        f'height="{10 + len(rates) * _ROW}" font-family="sans-serif" font-size="13">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n{rows}</svg>\n'
    )
