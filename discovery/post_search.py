"""Finding posts by words and tags, newest first."""

from collections.abc import Sequence

from core.paging import PageRequest, Slice, cut
from discovery.rules import DISCOVERABLE_POSTS
from discovery.search_limits import start_timer
from posts import tags, word_search, words
from posts.visible_posts import VisiblePost

MAX_CHECKED_AT_ONCE = 500


def terms_in(text: str) -> list[str]:
    """Return the terms of a search. A `#word` that stands alone asks for that tag."""
    parts = text.split()
    tagged = [part for part in parts if tags.of_post(part, None) == [part[1:]]]
    others = " ".join(part for part in parts if part not in tagged)
    return [*(tags.term(part[1:]) for part in tagged), *words.to_search(others)]


def find(
    terms: list[str],
    page_request: PageRequest,
    *,
    viewer: int,
    author: int | None = None,
    types: Sequence[str] | None = None,
) -> Slice[VisiblePost]:
    """Check growing batches of matches, until the page is full or the time is up."""
    is_late, wanted = start_timer(), page_request.lookahead
    steps = word_search.scan(terms, past=page_request.past, author=author, types=types)
    kept: list[VisiblePost] = []
    unchecked: list[int] = []
    size, has_more, past = wanted, True, 0
    while len(kept) < wanted and (has_more or unchecked):
        while has_more and len(unchecked) < size:
            if step := next(steps, None):
                unchecked, past = unchecked + step.ids, step.past
            has_more = step is not None
            if is_late():
                break
        batch, unchecked = unchecked[:size], unchecked[size:]
        kept += DISCOVERABLE_POSTS(batch, viewer=viewer) if batch else []
        if len(kept) < wanted and (has_more or unchecked) and is_late():
            return Slice(kept, batch[-1] if unchecked else past)
        size = min(size * 2, MAX_CHECKED_AT_ONCE)
    return cut([(post.id, post) for post in kept], page_request)
