"""Landscapes for the community's posts, each generated from a number."""

import io
import math
from random import Random
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageOps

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
_SUN_RADIUS = 58

_Outline = list[tuple[float, float]]


class _Scene(NamedTuple):
    sky: str
    horizon: str
    sun: str
    land: str
    sun_at: tuple[int, int]
    ridges: list[tuple[float, _Outline]]
    """From far to near, each with the share of the land's colour in its own."""


def landscape(number: int) -> str:
    """Return an SVG picture."""
    sky, horizon, sun, land, (x, y), ridges = _scene(number)
    centre = f'cx="{x}" cy="{y}" fill="{sun}"'
    hills = "".join(
        f'<polygon points="{points}" fill="{horizon}"/>'
        f'<polygon points="{points}" fill="{land}" opacity="{share}"/>'
        for share, outline in ridges
        for points in [" ".join(f"{x},{y:.1f}" for x, y in outline)]
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">'
        f'<linearGradient id="sky" x2="0" y2="0.6"><stop stop-color="{sky}"/>'
        f'<stop offset="1" stop-color="{horizon}"/></linearGradient>'
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="url(#sky)"/>'
        f'<circle {centre} r="95" opacity="0.2"/><circle {centre} r="{_SUN_RADIUS}"/>{hills}</svg>'
    )


def landscape_jpeg(number: int) -> bytes:
    """Return a picture that can be uploaded, which an SVG cannot."""
    sky, horizon, sun, land, (x, y), ridges = _scene(number)
    scale = 2  # Pillow does not smooth edges, so the picture is drawn larger and then reduced.
    gradient = ImageOps.colorize(Image.linear_gradient("L"), sky, horizon, whitepoint=150)
    image = gradient.resize((WIDTH * scale, HEIGHT * scale), Image.Resampling.NEAREST)
    draw = ImageDraw.Draw(image, "RGBA")
    draw.circle((x * scale, y * scale), _SUN_RADIUS * scale, sun)
    for share, outline in ridges:
        points = [(x * scale, y * scale) for x, y in outline]
        draw.polygon(points, horizon)
        draw.polygon(points, (*ImageColor.getrgb(land), round(255 * share)))
    image.reduce(scale).save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()


def _scene(number: int) -> _Scene:
    random = Random(number)
    sky, horizon, sun, land = random.choice(_PALETTES)
    sun_at = random.randint(200, 1000), random.randint(130, 220)
    ridges = [(n / _RIDGES, _ridge(230 + 62 * n, random)) for n in range(1, _RIDGES + 1)]
    return _Scene(sky, horizon, sun, land, sun_at, ridges)


def _ridge(level: int, random: Random) -> _Outline:
    """Return the outline of a line of hills: a sum of waves, with shorter waves lower."""
    waves = [(length, random.uniform(0, math.tau)) for length in (210, 95, 41, 17)]

    def height(x: int) -> float:
        return level + sum(length / 6 * math.sin(x / length + phase) for length, phase in waves)

    return [(0, HEIGHT), *((x, height(x)) for x in range(0, WIDTH + 1, 8)), (WIDTH, HEIGHT)]
