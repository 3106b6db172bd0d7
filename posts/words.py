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
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
_WORD = regex.compile(r"[\p{L}\p{Nd}][\p{L}\p{Nd}\p{Mn}\p{Mc}]*")
# Accents, Hebrew and Arabic vowel marks, and the line that stretches an Arabic word.
_OPTIONAL_MARKS = regex.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
# An `@` inside an email address or a URL starts no mention.
_MENTION = regex.compile(rf"(?:(?<![\w/])|(?<=[{UNSPACED}]))@(\w[\w.:|@-]*)")
_PART = regex.compile(rf"([{UNSPACED}]+)|([^ {UNSPACED}]+)")


def to_index(text: str) -> str:
    """Return the text's terms, each once, with spaces between."""
    return " ".join(dict.fromkeys(_terms(text, every_character=True)))


def to_search(text: str) -> list[str]:
    """Return the terms that a post must all have to match this text."""
    return list(dict.fromkeys(_terms(text, every_character=False)))


def mention_term(handle: str) -> str:
    """Return the term of a text that has `@handle`, in any letter case."""
    return "@" + _fold(handle).replace(" ", "_")[:MAX_TERM_LENGTH]


def mention_terms(text: str) -> list[str]:
    return list(dict.fromkeys(map(mention_term, _MENTION.findall(text)))) if "@" in text else []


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
    """Return the words with spaces between, in one letter case and form, with no accents."""
    # Remove symbols first, or normalizing would turn "scam™" into one word.
    words = " ".join(_WORD.findall(INVISIBLE.sub("", text)))
    folded = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", words).casefold())
    return unicodedata.normalize("NFC", folded).replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")
