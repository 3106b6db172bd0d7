"""The command-line options that say what a file's columns and text mean."""

import io
from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.core.management.base import CommandError

from feedsite.transfer import times
from feedsite.transfer.columns import Columns, column_name


@dataclass(frozen=True)
class ReadOptions:
    mapped: Mapping[str, str] = field(default_factory=dict)
    """The file's name for each of our columns that `--column` gave."""
    ignored: frozenset[str] = frozenset()
    encoding: str = "UTF-8"
    time_format: str | None = None


DEFAULTS = ReadOptions()


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--column", action="append", metavar="OURS=THEIRS", help="read THEIRS as the column OURS")
    add("--ignore", action="append", metavar="A,B", help="do not read these columns")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--time-format", metavar="FORMAT", help="for strptime, such as '%%d/%%m/%%Y %%H:%%M'")


def are_given(arguments: Mapping[str, Any]) -> bool:
    return any(arguments[name] for name in ("column", "ignore", "encoding", "time_format"))


def from_arguments(arguments: Mapping[str, Any], columns: Columns) -> ReadOptions:
    ignored = (name for names in arguments["ignore"] or () for name in names.split(","))
    options = ReadOptions(
        mapped=_mapped(arguments["column"] or [], columns),
        ignored=frozenset(map(column_name, ignored)),
        encoding=arguments["encoding"] or DEFAULTS.encoding,
        time_format=arguments["time_format"],
    )
    if both := options.ignored.intersection(options.mapped.values()):
        raise CommandError(f"`{min(both)}` is in both --column and --ignore.")
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=options.encoding)
    except LookupError:
        raise CommandError(f"--encoding: {options.encoding!r} is not a text encoding.") from None
    if options.time_format and not times.is_full_format(options.time_format):
        raise CommandError(
            "--time-format needs a year, a month and a day in the codes of Python's strptime, "
            "such as '%d/%m/%Y %H:%M'. With %I it also needs %p."
        )
    return options


def _mapped(pairs: list[str], columns: Columns) -> dict[str, str]:
    mapped: dict[str, str] = {}
    for pair in pairs:
        ours, _, theirs = map(column_name, pair.partition("="))
        if ours not in columns.names or not theirs:
            names = ", ".join(columns.names)
            raise CommandError(f"--column {pair}: write OURS=THEIRS, with OURS one of {names}.")
        if mapped.setdefault(ours, theirs) != theirs:
            raise CommandError(f"--column gives `{ours}` twice.")
    return mapped
