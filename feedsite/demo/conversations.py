"""Reads the conversations in `texts/`. Each file is named after a topic, a member or a group.

A line is a post. An indented line answers the nearest line above it that is indented less.

    > Text           quotes that line, and is not a reply
    picture: Text    has a picture
    Edit:            anywhere in the text, makes it an edited post
    @friend          mentions another member with the same taste
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

_INDENT = 2


class Line(NamedTuple):
    text: str
    answers: list["Line"]


@cache
def by_source() -> dict[str, list[Line]]:
    files = sorted(Path(__file__).with_name("texts").glob("*.txt"))
    return {file.stem: _parse(file.read_text("utf-8")) for file in files}


def _parse(source: str) -> list[Line]:
    levels: list[list[Line]] = [[]]
    for written in source.splitlines():
        line = Line(written.lstrip(), [])
        depth = (len(written) - len(line.text)) // _INDENT
        levels[depth].append(line)
        levels[depth + 1 :] = [line.answers]
    return levels[0]
