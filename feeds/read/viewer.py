"""The account that reads a feed. The gate verifies it, so a page needs no extra query for it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from accounts.queries import cached_id, find
from accounts.tokens import Credential
from core.errors import Malformed
from feeds.queries import NO_FILTER, FeedFilter

T = TypeVar("T")


@dataclass(slots=True)
class Viewer:
    """It lasts for one page."""

    id: int
    credential: Credential
    only: FeedFilter = NO_FILTER
    heads: set[int] = field(default_factory=set)
    """Posts that the gate has found to stand for many others, which need not be gathered."""


class ViewerGone(Exception):
    """The account id that this process has cached no longer belongs to the viewer's handle."""


def as_viewer(credential: Credential, read: Callable[[Viewer], T]) -> T:
    """Call `read` with the cached account id. If that id is out of date, look it up and retry."""
    account_id = cached_id(credential.handle)
    try:
        return read(Viewer(account_id, credential))
    except (ViewerGone, Malformed):  # With a wrong id, a valid cursor also fails to decrypt.
        account = find(credential.handle or "")
        if account and account.id == account_id:
            raise
    cached_id.cache_clear()
    return as_viewer(credential, read)
