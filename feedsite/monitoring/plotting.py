"""Computes the coordinates of a chart of the last hour, which a template draws as SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from feedsite.monitoring.history import MINUTE, MINUTES_KEPT, Hour, Period

WIDTH, HEIGHT = 300, 110
MINUTES_PER_TICK = 15

Measure = Callable[[Period], float | None]
"""A measure returns None for a period in which there was nothing to measure."""


@dataclass(frozen=True)
class Unit:
    format: Callable[[float], str]
    min_axis_top: float
    """The axis reaches at least this high, so that a flat line has a scale."""


def _format_number(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{round(number, 2):.3g}"


def _format_seconds(seconds: float) -> str:
    return f"{_format_number(seconds * 1000)} ms" if seconds < 1 else f"{_format_number(seconds)} s"


COUNT = Unit(_format_number, min_axis_top=2)
SECONDS = Unit(_format_seconds, min_axis_top=0.01)
SHARE = Unit(lambda share: f"{_format_number(share * 100)}%", min_axis_top=0.01)


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    unit: Unit
    measures: dict[str, Measure]


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    label: str


@dataclass(frozen=True)
class Line:
    name: str
    overall: str
    path: str
    points: list[Point]


@dataclass(frozen=True)
class Plot:
    chart: Chart
    lines: list[Line]
    levels: list[Point]
    times: list[Point]

    @property
    def is_empty(self) -> bool:
        return not any(line.points for line in self.lines)


def plot(chart: Chart, hour: Hour) -> Plot:
    as_text = chart.unit.format
    clock = [f"{hour.start + index * MINUTE:%H:%M}" for index in range(MINUTES_KEPT)]
    values = {
        name: [measure(period) if period else None for period in hour.by_minute]
        for name, measure in chart.measures.items()
    }
    top = _round_up(max(chart.unit.min_axis_top, *(v or 0 for row in values.values() for v in row)))

    def point(index: int, value: float, label: str) -> Point:
        x, y = WIDTH * index / (MINUTES_KEPT - 1), HEIGHT * (1 - value / top)
        return Point(round(x, 1), round(y, 1), label)

    def line(name: str) -> Line:
        points = [
            None if value is None else point(index, value, f"{clock[index]}: {as_text(value)}")
            for index, value in enumerate(values[name])
        ]
        overall = chart.measures[name](hour.whole)
        figure = "no data" if overall is None else as_text(overall)
        return Line(name, figure, _path(points), list(filter(None, points)))

    ticks = range(-hour.start.minute % MINUTES_PER_TICK, MINUTES_KEPT, MINUTES_PER_TICK)
    return Plot(
        chart,
        lines=[line(name) for name in values],
        levels=[point(0, level, as_text(level) if level else "0") for level in (0, top / 2, top)],
        times=[point(index, 0, clock[index]) for index in ticks],
    )


def _round_up(number: float) -> float:
    """Round up to a number whose half is also a round number, for the axis labels."""
    power = 10.0 ** math.floor(math.log10(number))
    return next(step * power for step in (1, 2, 4, 6, 8, 10) if step * power >= number)


def _path(points: Sequence[Point | None]) -> str:
    """Join neighbouring points, and leave a gap where one is missing."""
    return "".join(
        f"{'L' if previous else 'M'}{point.x} {point.y}"
        for previous, point in zip([None, *points], points, strict=False)
        if point
    )
