"""Bringing everything that is derived from engagement up to date, without a worker."""

from collections.abc import Callable

from ranking import affinity

steps: list[Callable[[], object]] = []
"""Further work, run in order after the ranker's own. An app adds to it in its `tasks` module."""


def refresh() -> None:
    affinity.refresh()
    for step in steps:
        step()
