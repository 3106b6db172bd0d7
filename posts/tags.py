"""A post's tags: those that were given, or else the `#words` of its text."""

import unicodedata
from collections.abc import Iterable

import regex

from core.errors import Invalid
from core.validation import check_count, check_text
from posts.words import INVISIBLE, UNSPACED

MAX_TAGS = 20
MAX_TAG_LENGTH = 100

# A `#` inside a word or a URL starts no tag. Some scripts put no space before one.
_IN_TEXT = regex.compile(rf"(?:(?<![\w/&#])|(?<=[{UNSPACED}]))[#\uff03](\w+)")
_LETTER = regex.compile(r"\p{L}")
_ONE_WORD = regex.compile(r"[^\s\p{Cc}]+")


def of_post(content: str, given: list[str] | None) -> list[str]:
    if given is not None:
        return given
    found = _IN_TEXT.findall(content) if "#" in content or "\uff03" in content else ()
    is_tag = (tag for tag in found if len(tag) <= MAX_TAG_LENGTH and _LETTER.search(tag))
    return _each_once(is_tag)[:MAX_TAGS]


def check_tag(text: str, *, field: str) -> str:
    """Return the tag without its `#`."""
    tag = check_text(text.removeprefix("#"), field=field, max_length=MAX_TAG_LENGTH)
    if not _ONE_WORD.fullmatch(tag) or term(tag) == "#":
        raise Invalid("invalid_field", f"A tag must be one word, not `{text}`.", field=field)
    return tag


def check_tags(given: list[str]) -> list[str]:
    check_count(given, field="tags", limit=MAX_TAGS)
    return _each_once(check_tag(tag, field="tags") for tag in given)


def term(tag: str) -> str:
    """Return the tag as the word index holds it: in one letter case and form, with its accents."""
    folded = unicodedata.normalize("NFKD", INVISIBLE.sub("", tag)).casefold()
    # Turkish has a dotted and a dotless i in both cases.
    folded = folded.replace("i\u0307", "i").replace("\u0131", "i")
    return "#" + "".join(unicodedata.normalize("NFKC", folded).split())[:MAX_TAG_LENGTH]


def _each_once(tags: Iterable[str]) -> list[str]:
    by_term: dict[str, str] = {}
    for tag in tags:
        by_term.setdefault(term(tag), tag)
    return list(by_term.values())
