"""Accounts as a viewer sees them, singly and in lists."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Raw, Struct
from msgspec.structs import astuple

from accounts import queries as accounts
from accounts.queries import BACKEND, is_active
from accounts.rules import KindName, PostingName, is_handle
from core.db.sql import PreparedStatement, Row
from core.ids import MAX_ID
from core.paging import PageRequest, Slice, cut
from core.validation import Data, Time, described
from social.relations import MUTE_IS_ACTIVE, administers, blocks, follows, mutes, requests


class ProfileCounts(Struct):
    followers: int
    following: int
    posts: int


class Relationship(Struct):
    """The edges between the viewer and the account. All are false for the server key alone."""

    following: bool
    requested: bool
    followed_by: bool
    blocking: bool
    muting: bool
    muting_until: Annotated[Time | None, described("Null unless a mute has an end time.")]
    admin: bool


class Profile(Struct):
    """An account as a viewer sees it. `data` is as public as the name."""

    id: str
    name: str
    avatar_url: str | None
    private: bool
    kind: KindName
    posting: PostingName
    discoverable: bool
    data: Data
    counts: ProfileCounts
    viewer: Relationship


EXAMPLE = {
    "id": "asha",
    "name": "Asha",
    "avatar_url": "https://example.com/asha.jpg",
    "private": False,
    "kind": "person",
    "posting": "members",
    "discoverable": True,
    "data": {"city": "Pune"},
    "counts": {"followers": 12, "following": 30, "posts": 4},
    "viewer": {"following": True, "muting_until": None}
    | dict.fromkeys(["requested", "followed_by", "blocking", "muting", "admin"], False),
}

COLUMNS = f"""
    a.handle, a.name, a.avatar_url, a.private, a.kind, a.posting, a.discoverable, a.data,
    a.follower_count, a.following_count, a.post_count,
    {follows("$viewer", "a.id")}, {requests("$viewer", "a.id")}, {follows("a.id", "$viewer")},
    {blocks("$viewer", "a.id")}, {mutes("$viewer", "a.id")}, (
        SELECT until FROM social_mute
        WHERE account_id = $viewer AND target_id = a.id AND {MUTE_IS_ACTIVE}
    ), a.kind = 'group' AND {administers("$viewer", "a.id")}
"""
"""SQL for the account `a`, as `from_row` takes it."""
IS_VISIBLE = f"""(
    a.erased_at IS NULL AND (
        $viewer IN ({BACKEND}, a.id) OR {is_active("a")} AND NOT {blocks("a.id", "$viewer")}
    )
)"""
"""SQL for whether `$viewer` may see the account `a`."""

_BY_HANDLES = PreparedStatement(
    f"""
    SELECT {COLUMNS} FROM unnest($handles) WITH ORDINALITY AS wanted(handle, ordinal)
    JOIN accounts_account a ON a.handle = wanted.handle COLLATE "C"
    WHERE {IS_VISIBLE} ORDER BY ordinal
    """,
    viewer="int",
    handles="text[]",
)


def from_row(row: Row) -> Profile:
    counts, relationship = ProfileCounts(*row[8:11]), Relationship(*row[11:])
    fields: Row = (*row[:7], Raw(row[7].encode()), counts, relationship)
    return Profile(*fields)


def _id_only(profile: Profile) -> Profile:
    blank = ("", None, False, profile.kind, "members", False, "{}", 0, 0, 0)
    return from_row((profile.id, *blank, *astuple(profile.viewer)))


def get_many(handles: Sequence[str], *, viewer: int) -> list[Profile]:
    """Return the profiles that the viewer may see, in the order given."""
    rows = _BY_HANDLES.rows(viewer=viewer, handles=list(filter(is_handle, handles)))
    return [from_row(row) for row in rows]


def get(handle: str, *, viewer: int) -> Profile:
    if found := get_many([handle], viewer=viewer):
        return found[0]
    raise accounts.not_found(handle)


class AccountList:
    """A list of accounts, latest first, from a table of edges with a `since` column.

    With `hidden_ids`, the list's owner also gets the ids of accounts that are hidden from it, so
    that it can remove those edges. A page can be filtered by `kind`.
    """

    def __init__(
        self,
        table: str,
        *,
        owner: str,
        member: str,
        where: str = "true",
        hidden_ids: bool = False,
    ) -> None:
        is_own = "$viewer = $owner AND a.erased_at IS NULL" if hidden_ids else "false"
        self._statement = PreparedStatement(
            f"""
            SELECT edge.since, profile.* FROM (
                SELECT since, {member} AS member FROM {table}
                WHERE {owner} = $owner AND since < $past AND {where} ORDER BY since DESC
            ) edge, LATERAL (
                SELECT visible, {COLUMNS}
                FROM accounts_account a, LATERAL (SELECT {IS_VISIBLE} AS visible OFFSET 0) checked
                WHERE a.id = edge.member AND a.kind = coalesce($kind, a.kind)
                    AND (visible OR {is_own}) OFFSET 0
            ) profile
            ORDER BY edge.since DESC LIMIT $limit
            """,
            viewer="int",
            owner="bigint",
            past="bigint",
            limit="int",
            kind="text",
        )

    def page(self, owner: int, page_request: PageRequest, *, viewer: int) -> Slice[Profile]:
        rows = self._statement.rows(
            viewer=viewer,
            owner=owner,
            past=page_request.past or MAX_ID,
            limit=page_request.lookahead,
            kind=page_request.filters.get("kind"),
        )
        listed = [
            (row[0], from_row(row[2:]) if row[1] else _id_only(from_row(row[2:]))) for row in rows
        ]
        return cut(listed, page_request)
