"""Landscapes for the community's posts, each generated from a number."""

import math
from random import Random

WIDTH, HEIGHT = 1200, 600

# The colours of the top of the sky, the horizon, the sun and the land.
_PALETTES = (
    ("#5b6bb5", "#ffc49b", "#fff3d6", "#2b2350"),
    ("#7cc4e8", "#eef8f0", "#fffbe0", "#0f5257"),
    ("#f08a6c", "#ffe3a3", "#fffaf0", "#6b2745"),
    ("#14264d", "#5f8fb4", "#f2f6ff", "#0a1430"),
    ("#a9c9c6", "#f8ecd4", "#ffffff", "#31543f"),
)
_RIDGES = 5


def landscape(number: int) -> str:
    random = Random(number)
    sky, horizon, sun, land = random.choice(_PALETTES)
    centre = f'cx="{random.randint(200, 1000)}" cy="{random.randint(130, 220)}" fill="{sun}"'
    ridges = "".join(
        f'<path d="{outline}" fill="{horizon}"/>'
        f'<path d="{outline}" fill="{land}" opacity="{nearness / _RIDGES}"/>'
        for nearness in range(1, _RIDGES + 1)
        for outline in [_ridge(230 + 62 * nearness, random)]
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">'
        f'<linearGradient id="sky" x2="0" y2="0.6"><stop stop-color="{sky}"/>'
        f'<stop offset="1" stop-color="{horizon}"/></linearGradient>'
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="url(#sky)"/>'
        f'<circle {centre} r="95" opacity="0.2"/><circle {centre} r="58"/>{ridges}</svg>'
    )


def _ridge(level: int, random: Random) -> str:
    """Return the outline of a line of hills: a sum of waves, with shorter waves lower."""
    waves = [(length, random.uniform(0, math.tau)) for length in (210, 95, 41, 17)]

    def height(x: int) -> float:
        return level + sum(length / 6 * math.sin(x / length + phase) for length, phase in waves)

    crest = " ".join(f"{x},{height(x):.1f}" for x in range(0, WIDTH + 1, 8))
    return f"M0,{HEIGHT} L{crest} V{HEIGHT} Z"
