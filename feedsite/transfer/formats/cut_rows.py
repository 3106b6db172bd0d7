"""Tells a row that an unquoted line break has cut from one that leaves off its empty cells."""

import re
from collections.abc import Iterable, Mapping

from feedsite.transfer.cells import FLAGS
from feedsite.transfer.columns import Columns
from feedsite.transfer.formats.stray_lines import CLOSING_WORDS, DECORATION

_ID = re.compile(r"\s*\S+\s*")
_TIME = re.compile(r".*[0-9].*")


class CutRows:
    def __init__(self, columns: Columns, places: Mapping[str, int], *, width: int) -> None:
        self._width = width
        shapes = dict.fromkeys(columns.ids, _ID) | dict.fromkeys(columns.times, _TIME)
        self._shapes = {places[name]: shapes[name] for name in columns.required if name in shapes}
        self._flags = [places[name] - width for name in columns.flags if name in places]
        free = (*columns.texts, *columns.structured)
        self._not_text = {place for name, place in places.items() if name not in free}

    def occur_in(self, rows: Iterable[list[str]]) -> bool:
        """Read as far as the first line that continues a text in the row above it."""
        above: list[str] = []
        for cells in rows:
            if len(cells) < self._width or len(above) < self._width:
                text = "".join(cells).strip()
                if not text or DECORATION.fullmatch(text) or cells[0] in CLOSING_WORDS:
                    continue
                if self._ends_in_text(above) and not self._is_row(cells):
                    return True
            if len(cells) > 1:
                above = cells
        return False

    def _ends_in_text(self, cells: list[str]) -> bool:
        """A text with unquoted commas runs on into the cells after its own."""
        last = max((place for place, cell in enumerate(cells) if cell), default=0)
        ending = enumerate(cells[last:], last)
        return any(place not in self._not_text or cell.startswith(" ") for place, cell in ending)

    def _is_row(self, cells: list[str]) -> bool:
        """The rest of a cut row lacks an id or a time, or has a flag in place from the right."""
        if len(cells) < self._width and any(
            cells[place] and cells[place].lower() in FLAGS
            for place in self._flags
            if len(cells) > -place
        ):
            return False
        shapes = self._shapes.items()
        return all(place < len(cells) and shape.fullmatch(cells[place]) for place, shape in shapes)
