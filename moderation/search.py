"""Finding posts, accounts, cases and log entries from what a moderator types."""

from django.contrib.postgres.search import SearchQuery
from django.db.models import F, Q, QuerySet, Subquery
from django.db.models.functions import Now

from accounts import queries as accounts
from core.errors import Problem
from core.paging import Slice, Window, cut
from moderation.models import ModeratedAccount, ModeratedPost
from moderation.queries import beyond, page
from posts import queries as posts
from posts.models import WORDS

GLANCE = 1_000
"""How many of the newest posts a search for words tries before all the others."""
ENOUGH = 10
"""So many matches among those make a page."""


def post_id(text: str) -> int:
    """Read a post id or an `ext:` id. Anything else is 0, as no post is."""
    try:
        return posts.resolve(text)
    except Problem:
        return 0


def account_id(text: str) -> int:
    """Read an account's id, with or without an @ before it. An unknown one is 0."""
    account = accounts.find(text) or accounts.find(text.removeprefix("@"))
    return account.id if account else 0


def about(text: str) -> Q:
    """Match the cases or log entries of the account or the post that the text names."""
    return Q(account=account_id(text)) | Q(post=post_id(text))


def all_posts() -> QuerySet[ModeratedPost]:
    return ModeratedPost.objects.select_related("author")


def find_posts(text: str, window: Window, *, taken_down: bool = False) -> Slice[ModeratedPost]:
    """Search by a post's id, or by whole words and an `@author`. Newest first."""
    if (named := post_id(text)) and (found := list(all_posts().filter(id=named))):
        return Slice(found)
    matches = all_posts().filter(deleted_at=None)
    if taken_down:
        matches = matches.filter(taken_down_at__isnull=False)
    sources, terms = [matches], text.split()
    if terms and terms[0].startswith("@"):
        # An author's posts and replies are in two indexes.
        theirs = matches.filter(author=account_id(terms.pop(0)))
        sources = [theirs.filter(reply_to=None), theirs.exclude(reply_to=None)]
    return _with_words(" ".join(terms), window, sources) if terms else page(window, *sources)


def _with_words(
    words: str, window: Window, sources: list[QuerySet[ModeratedPost]]
) -> Slice[ModeratedPost]:
    """Find common words by reading the newest posts, and rare ones through their index.

    The index gives every match, in no order. Left to choose, the planner reads a million posts
    for two words that are each common but never meet.
    """
    wanted = SearchQuery(words, config="simple")
    matches = [source.alias(words=WORDS).filter(words=wanted) for source in sources]
    newest = (source.filter(beyond(window)).order_by("-id") for source in sources)
    ends = (ids for source in newest for ids in source.values_list("id")[GLANCE : GLANCE + 1])
    [floor] = max(ends, default=[0])
    recent: Slice[ModeratedPost] = page(window, *(match.filter(id__gt=floor) for match in matches))
    if not floor or recent.last_key:
        return recent
    if len(recent.items) >= ENOUGH:
        return Slice(recent.items, floor + 1)
    # No index has this order, so the planner cannot be tempted to walk one.
    ranked = (match.filter(beyond(window)).order_by(-F("id")) for match in matches)
    chosen = [n for match in ranked for n in match.values_list("id", flat=True)[: window.lookahead]]
    return page(window, all_posts().filter(id__in=chosen))


def find_accounts(text: str, window: Window, *, suspended: bool) -> Slice[ModeratedAccount]:
    """List the newest accounts, or those whose id starts with the text, in order of that id."""
    matches = ModeratedAccount.objects.filter(erased_at=None)
    if suspended:
        matches = matches.filter(suspended_until__gt=Now())
    if not text:
        return page(window, matches)
    matches = matches.filter(handle__startswith=text.removeprefix("@"))
    if window.past:
        last = ModeratedAccount.objects.filter(id=window.past).values("handle")
        matches = matches.filter(handle__gt=Subquery(last))
    found = matches.order_by("handle")[: window.lookahead]
    return cut([(account.id, account) for account in found], window)
