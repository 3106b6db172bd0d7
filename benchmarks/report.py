"""A run's figures, for people or for programs."""

import json
import os
import platform
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from rich import box
from rich.console import Console
from rich.table import Column, Table

from benchmarks.figures import Figure


@dataclass
class Report:
    seed: int
    scale: float
    figures: list[tuple[str, Figure]] = field(default_factory=list)

    def add(self, benchmark: str, figures: Iterable[Figure]) -> None:
        self.figures += [(benchmark, figure) for figure in figures]

    def print_json(self) -> None:
        figures = [
            {"benchmark": name, **asdict(one), "ratio": one.ratio, "verdict": self._verdict(one)}
            for name, one in self.figures
        ]
        print(json.dumps({**self._conditions(), "figures": figures}, indent=2))

    def print_table(self) -> None:
        value, ratio = Column("Value", justify="right"), Column("Ratio", justify="right")
        table = Table(
            "Benchmark",
            "Figure",
            value,
            "Against",
            ratio,
            "Target",
            "Verdict",
            "CPU per request, ms",
            box=box.MARKDOWN,
        )
        worst_first = sorted(self.figures, key=lambda row: -(row[1].share_of_bound or 0))
        for benchmark, figure in worst_first:
            table.add_row(benchmark, *_cells(figure), self._verdict(figure), figure.cpu)
        print(", ".join(f"{name} {value}" for name, value in self._conditions().items()))
        # Wrapped rows would not paste as Markdown.
        Console(width=1_000, markup=False).print(table)

    def _verdict(self, figure: Figure) -> str | None:
        if figure.target is None:
            return None
        if figure.share_of_bound is None or self.scale != 1:
            return "not judged"
        return "met" if figure.share_of_bound <= 1 else "MISSED"

    def _conditions(self) -> dict[str, object]:
        return {
            "seed": self.seed,
            "scale": self.scale,
            "python": platform.python_version(),
            "cores": os.cpu_count(),
            "arch": platform.machine(),
        }


def _cells(figure: Figure) -> list[str]:
    rival, target = figure.against, figure.target
    return [
        figure.name,
        _number(figure.value),
        f"{rival.name}: {_number(rival.value)}" if rival else "",
        "" if figure.ratio is None else f"{figure.ratio:.2f}x",
        f"{target.side} {round(target.bound, 2):,g}{'x' if rival else ''}" if target else "",
    ]


def _number(value: float | None) -> str:
    if value is None:
        return "not run"
    return f"{value:,.0f}" if value >= 100 or isinstance(value, int) else f"{value:.2f}"
