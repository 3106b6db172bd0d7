"""Finding posts, accounts, cases and log entries from what a moderator types."""

from django.db.models import Q, QuerySet, Subquery
from django.db.models.functions import Now

from accounts import queries as accounts
from core.errors import Problem
from core.paging import PageRequest, Slice, cut
from moderation.models import ModeratedAccount, ModeratedPost
from moderation.queries import page
from posts import references, word_search


def post_id(text: str) -> int:
    """Read a post id or an `ext:` id. For other text return 0, which is the id of no post."""
    try:
        return references.resolve(text)
    except Problem:
        return 0


def account_id(text: str) -> int:
    """Read an account's id, with or without an @ before it. Return 0 if it is unknown."""
    account = accounts.find(text) or accounts.find(text.removeprefix("@"))
    return account.id if account else 0


def about(text: str) -> Q:
    """Match the cases or log entries of the account or the post that the text names."""
    return Q(account=account_id(text)) | Q(post=post_id(text))


def all_posts() -> QuerySet[ModeratedPost]:
    return ModeratedPost.objects.select_related("author")


def find_posts(
    text: str, page_request: PageRequest, *, taken_down: bool = False
) -> Slice[ModeratedPost]:
    """Search by a post's id, or by whole words and an `@author`. Newest first."""
    if (named := post_id(text)) and (found := list(all_posts().filter(id=named))):
        return Slice(found)
    terms = text.split()
    author = account_id(terms.pop(0)) if terms and terms[0].startswith("@") else None
    if author == 0:
        return Slice([])
    if terms:
        chosen = word_search.newest(
            " ".join(terms), page_request, author=author, taken_down=taken_down
        )
        return page(page_request, all_posts().filter(id__in=chosen))
    return list_posts(page_request, author=author, taken_down=taken_down)


def list_posts(
    page_request: PageRequest, *, author: int | None, taken_down: bool = False
) -> Slice[ModeratedPost]:
    matches = all_posts().filter(deleted_at=None)
    if taken_down:
        matches = matches.filter(taken_down_at__isnull=False)
    if author is None:
        return page(page_request, matches)
    # An author's posts and replies are in two indexes.
    theirs = matches.filter(author=author)
    return page(page_request, theirs.filter(reply_to=None), theirs.exclude(reply_to=None))


def find_accounts(
    text: str, page_request: PageRequest, *, suspended: bool
) -> Slice[ModeratedAccount]:
    """List the newest accounts, or those whose id starts with the text, in order of that id."""
    matches = ModeratedAccount.objects.filter(erased_at=None)
    if suspended:
        matches = matches.filter(suspended_until__gt=Now())
    if not text:
        return page(page_request, matches)
    matches = matches.filter(handle__startswith=text.removeprefix("@"))
    if page_request.past:
        last = ModeratedAccount.objects.filter(id=page_request.past).values("handle")
        matches = matches.filter(handle__gt=Subquery(last))
    found = matches.order_by("handle")[: page_request.lookahead]
    return cut([(account.id, account) for account in found], page_request)
