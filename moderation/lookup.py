"""Which post or account a moderator means: by its id, by a name, or as the console shows it."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from django.urls import Resolver404, resolve

from accounts import search
from core.db.sql import Statement
from core.errors import Problem
from moderation.models import Case, ModeratedAccount, ModeratedPost
from posts import references

MAX_CHOICES = 8

_PRINTED_POST = re.compile(r"(?:post\s*)?#?(\S.*?)", re.IGNORECASE)
# A page's title, or a link's text with the badges after it.
_PRINTED_ACCOUNT = re.compile(
    r"(?:Account|Group) (\S+)|(?:.*\s)?@(\S+)(?:\s+(?:Suspended|Group|Private)\b.*)?"
)
_ERASED_ACCOUNT = re.compile(r"Erased account ([0-9]{1,9})", re.IGNORECASE)
_CONSOLE_LINK = re.compile(r"(?:https?://[^/\s]+)?(/admin/[^\s?#]*)\??([^\s#]*)\S*")

_BY_PREFIX = search.PrefixSearch(where="a.erased_at IS NULL")
# Few accounts are suspended, so all of them are tested.
_SUSPENDED = Statement(
    f"""
    SELECT handle FROM (
        SELECT handle, name FROM accounts_account
        WHERE suspended_until > now() AND erased_at IS NULL OFFSET 0
    ) suspended WHERE {search.MATCHES} ORDER BY handle <> $text, handle LIMIT $limit
    """,
    text="text",
    limit="int",
)


@dataclass(frozen=True)
class AccountMatch:
    """The accounts that some text may mean."""

    account: ModeratedAccount | None = None
    """The one that it does mean, if that is clear."""
    others: list[ModeratedAccount] = field(default_factory=list)
    has_more: bool = False
    is_exact: bool = False

    @property
    def id(self) -> int:
        """The account's key, or 0, which is that of no account."""
        return self.account.id if self.account else 0

    @property
    def is_unclear(self) -> bool:
        """Whether the moderator must choose among the others."""
        return self.account is None and bool(self.others)

    @property
    def choices(self) -> list[tuple[ModeratedAccount, str]]:
        """The other accounts, each with the text that names it exactly."""
        return [(account, account.handle) for account in self.others]

    def refusal(self, text: str) -> str:
        """Say why the text names no one account."""
        if not self.others:
            return f"There is no account “{text}”."
        listed = ", ".join(f"{one.name} @{one.handle}".strip() for one in self.others)
        more = " and others" if self.has_more else ""
        return f"“{text}” may mean {listed}{more}. Type the id of the one that you mean."

    def as_choices(self) -> "AccountMatch":
        first = [self.account] if self.account else []
        return AccountMatch(None, first + self.others, self.has_more)


def find_post(text: str) -> ModeratedPost | None:
    """Read a post's id, its `ext:` id, "Post 123", or a link to it or to its case."""
    posts, keys = ModeratedPost.objects.select_related("author"), _keys_in_link(text)
    if "case_id" in keys:
        return posts.filter(id__in=Case.objects.filter(id=keys["case_id"]).values("post")).first()
    text = _parameter_in_link(text, "post")
    printed = _PRINTED_POST.fullmatch(text)
    try:
        key = keys.get("post_id") or references.resolve(printed[1] if printed else text)
    except Problem:
        return None
    return posts.filter(id=key).first()


def match_account(text: str, *, by_part: bool = True) -> AccountMatch:
    """Choose the account with exactly that id, or else the only one with that whole id or name.

    With `by_part`, also choose an account that is the only one to match a part.
    """
    text = _parameter_in_link(text, "viewer")
    name = _without_decoration(text)
    whole = search.equal_to(name, limit=MAX_CHOICES + 1)
    # "Group Therapy" may be a name, as well as the title of the group "Therapy".
    if " " in text and name != text and (namesakes := search.equal_to(text, limit=MAX_CHOICES)):
        whole = list(dict.fromkeys(whole + namesakes))
    elif exact := _exact(text):
        others = _load([handle for handle in whole if handle != exact.handle])
        return AccountMatch(exact, others[:MAX_CHOICES], len(others) > MAX_CHOICES, is_exact=True)
    found = _load(_with_partial_matches(name, whole, limit=MAX_CHOICES + 2))
    is_clear = len(whole) == 1 or by_part
    chosen = found.pop(0) if found and is_clear and 1 in (len(whole), len(found)) else None
    return AccountMatch(chosen, found[:MAX_CHOICES], len(found) > MAX_CHOICES)


def list_accounts(text: str, *, start: int, limit: int, suspended: bool) -> list[ModeratedAccount]:
    """Return the matches from `start` to `limit`: an exact id, whole ids and names, then parts."""
    name, exact = _without_decoration(text), _exact(text)
    first = [exact.handle] if exact and (exact.suspended or not suspended) else []
    if suspended:
        rest = [handle for (handle,) in _SUSPENDED.rows(text=name, limit=limit)]
    else:
        rest = _with_partial_matches(name, search.equal_to(name, limit=limit), limit=limit)
    return _load(list(dict.fromkeys(first + rest))[start:limit])


def _exact(text: str) -> ModeratedAccount | None:
    """An id may itself start with `@`, so the text is tried as it is before it is shortened."""
    accounts, keys = ModeratedAccount.objects.all(), _keys_in_link(text)
    if "account_id" in keys:
        return accounts.filter(id=keys["account_id"]).first()
    if "case_id" in keys:
        case = Case.objects.filter(id=keys["case_id"], post=None)
        return accounts.filter(id__in=case.values("account")).first()
    if erased := _ERASED_ACCOUNT.fullmatch(text):
        return accounts.filter(id=erased[1], erased_at__isnull=False).first()
    return next(iter(_load([text, _without_decoration(text), f"@{text}"])), None)


def _without_decoration(text: str) -> str:
    printed = _PRINTED_ACCOUNT.fullmatch(text)
    return printed[1] or printed[2] if printed else text


def _keys_in_link(text: str) -> dict[str, int]:
    """Return the keys in the address of a console's screen, such as `post_id`."""
    link = _CONSOLE_LINK.fullmatch(text)
    try:
        return resolve(link[1].rstrip("/") + "/").kwargs if link else {}
    except Resolver404:
        return {}


def _parameter_in_link(text: str, name: str) -> str:
    """Return what a link to the inspector or to a search asks for. Other text is unchanged."""
    link = _CONSOLE_LINK.fullmatch(text)
    asked = dict(parse_qsl(link[2])) if link else {}
    value = asked.get(name) or asked.get("q", text).removeprefix("from:")
    return value if link and value.isprintable() else text


def _with_partial_matches(text: str, whole: list[str], *, limit: int) -> list[str]:
    """Add matches until there are `limit`. An index is read only if more are still needed."""
    found = dict.fromkeys(whole)
    if len(found) < limit:
        found |= dict.fromkeys(_BY_PREFIX.find(text, limit=limit)[0])
    if len(found) < limit:
        found |= dict.fromkeys(search.with_words(text, limit=limit))
    return list(found)[:limit]


def _load(handles: list[str]) -> list[ModeratedAccount]:
    accounts = ModeratedAccount.objects.filter(handle__in=handles, erased_at=None)
    by_handle = {account.handle: account for account in accounts}
    return [by_handle[handle] for handle in handles if handle in by_handle]
