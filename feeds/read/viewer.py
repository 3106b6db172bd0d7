"""Who is reading a feed. The gate confirms it, so that a page needs no lookup of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from accounts.queries import cached_id, find
from accounts.tokens import Credential
from core.errors import Malformed

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Viewer:
    id: int
    credential: Credential


class ViewerGone(Exception):
    """The id that this process remembered for the viewer is no longer the account's."""


def as_viewer(credential: Credential, read: Callable[[Viewer], T]) -> T:
    """Call `read` without looking the account up, unless what is remembered proves wrong."""
    presumed = cached_id(credential.handle)
    try:
        return read(Viewer(presumed, credential))
    except (ViewerGone, Malformed):  # A cursor does not open for the wrong viewer.
        account = find(credential.handle or "")
        if account and account.id == presumed:
            raise
    cached_id.cache_clear()
    return as_viewer(credential, read)
