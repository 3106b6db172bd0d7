"""Resolving the two ways to name a post: its id, or `ext:` and its external id."""

import re
from collections.abc import Sequence

from core.errors import Malformed
from core.ids import MAX_ID
from core.validation import check_text
from posts.models import Post

EXTERNAL_PREFIX = "ext:"

_NUMBER = re.compile("[0-9]{1,19}")


def resolve_many(references: Sequence[str], *, field: str) -> list[int]:
    """Turn post ids and `ext:` ids into numbers. An unknown `ext:` id becomes 0, an unused id."""
    external = [
        check_text(reference.removeprefix(EXTERNAL_PREFIX), field=field)
        for reference in references
        if reference.startswith(EXTERNAL_PREFIX)
    ]
    known = {}
    if external:
        known = dict(Post.objects.filter(external_id__in=external).values_list("external_id", "id"))

    def number(reference: str) -> int:
        if reference.startswith(EXTERNAL_PREFIX):
            return known.get(reference.removeprefix(EXTERNAL_PREFIX), 0)
        if _NUMBER.fullmatch(reference) and int(reference) <= MAX_ID:
            return int(reference)
        detail = f"A post id is a number up to {MAX_ID}, or `ext:` and an external id."
        raise Malformed("invalid_post_id", detail, field=field)

    return [number(reference) for reference in references]


def resolve(reference: str, *, field: str = "id") -> int:
    return resolve_many([reference], field=field)[0]
