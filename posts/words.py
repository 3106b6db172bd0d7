"""Splitting text into the terms that the word index holds and that a search looks for.

This is done here, because PostgreSQL's own text search depends on the database's locale. A change
to these rules needs a migration that fills `Post.words` again.
"""

import unicodedata
from collections.abc import Iterator

import regex

MAX_TERM_LENGTH = 64
"""A longer word is cut, because an index entry has a size limit."""

# Japanese, Chinese and others write no spaces between words, and Korean joins endings to them.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_PART = regex.compile(rf"([{_UNSPACED}]+)|([^ {_UNSPACED}]+)")


def to_index(text: str) -> str:
    """Return the value of `Post.words`: the text's terms, each once, with spaces between."""
    return " ".join(dict.fromkeys(_terms(text, every_character=True)))


def to_search(text: str) -> list[str]:
    """Return the terms that a post must all have to match this text."""
    return list(dict.fromkeys(_terms(text, every_character=False)))


def _terms(text: str, *, every_character: bool) -> Iterator[str]:
    """Yield words, and for a script with no spaces each pair of neighbouring characters."""
    for unspaced, word in _PART.findall(_fold(text)):
        if word:
            yield word[:MAX_TERM_LENGTH]
            continue
        if every_character or len(unspaced) == 1:
            yield from unspaced
        yield from map(str.__add__, unspaced, unspaced[1:])


def _fold(text: str) -> str:
    """Return the words with spaces between, in one letter case and one Unicode form."""
    # Symbols go first, or normalizing would turn "scam™" into one word.
    words = " ".join(_WORD.findall(_INVISIBLE.sub("", text)))
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", words).casefold())
    return folded.replace("i\N{COMBINING DOT ABOVE}", "i")  # The lower case of Turkish "İ".
