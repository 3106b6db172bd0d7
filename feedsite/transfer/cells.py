"""Converts the text of a cell to the value to store."""

import re
import reprlib
from collections.abc import Sequence
from functools import lru_cache

from accounts.rules import check_handle
from core.errors import Invalid, Problem
from core.validation import check_data, check_text
from posts.rules import MAX_EXTERNAL_ID_LENGTH

NULLS = frozenset(["NULL", "\\N"])
PLACEHOLDERS = NULLS | {
    *("null", "Null", "(null)", "(NULL)", "<null>", "None", "nil", "<nil>", "undefined", "-", "?"),
    *("NaN", "nan", "NA", "<NA>", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"),
    *("true", "True", "TRUE", "false", "False", "FALSE"),
}
"""Words that programs write for a boolean or a missing value."""
FLAGS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", ""], False),
}

_ROUNDED_NUMBER = re.compile(r"[0-9]([.,][0-9]+)?[Ee]\+[0-9]+")


def invalid(field: str, text: str, fault: str) -> Invalid:
    return Invalid("invalid_field", f"`{field}` is {reprlib.repr(text)}, {fault}", field=field)


def identifier(text: str, field: str) -> str:
    """Return an id as text, so that 007 is not 7."""
    text = text.strip()
    if "+" in text and _ROUNDED_NUMBER.fullmatch(text):
        raise invalid(field, text, "a number that a spreadsheet has rounded. Export it as text.")
    return text


def handle(text: str, field: str) -> str:
    return _handle(text.strip(), field)


# A file of follows names the same accounts many times.
@lru_cache(maxsize=20_000)
def _handle(text: str, field: str) -> str:
    return check_handle(identifier(text, field), field=field)


def flag(text: str, field: str) -> bool:
    try:
        return FLAGS[text.strip().lower()]
    except KeyError:
        raise invalid(field, text, "which is neither true nor false.") from None


def choice(text: str, field: str, choices: Sequence[str]) -> str:
    """Return one of the choices, or an empty string for an empty cell."""
    chosen = text.strip().lower()
    if chosen and chosen not in choices:
        raise invalid(field, text, f"which is neither {' nor '.join(choices)}.")
    return chosen


def app_data(text: str) -> str:
    if not text.strip():
        return "{}"
    try:
        return check_data(text.encode())
    except Problem as problem:
        if "`data`" in problem.detail:
            raise
        raise Invalid(problem.code, f"`data`: {problem.detail}", field="data") from None


def post_id(text: str, field: str) -> str:
    return check_text(identifier(text, field), field=field, max_length=MAX_EXTERNAL_ID_LENGTH)
