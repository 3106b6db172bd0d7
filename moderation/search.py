"""Finding posts, accounts, cases and log entries from what a moderator types."""

from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from core.ids import MAX_ID
from core.paging import PageRequest, Slice, cut
from moderation import lookup
from moderation.lookup import AccountMatch
from moderation.models import ModeratedAccount, ModeratedPost
from moderation.queries import page
from posts import word_search, words
from posts.models import TimelineEntry

BY_OR_MENTIONING, BY, ON_TIMELINE = "@", "from:", "to:"
MAX_ACCOUNTS = 1_000
"""A search lists at most so many accounts."""


def all_posts() -> QuerySet[ModeratedPost]:
    return ModeratedPost.objects.select_related("author")


@dataclass(frozen=True)
class SubjectSearch:
    """A search of the queue or the audit log: for an account, a post or a moderator."""

    text: str
    match: AccountMatch = field(default_factory=AccountMatch)
    post: int = 0
    moderators: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, text: str, *, with_moderators: bool = False) -> "SubjectSearch":
        if not text:
            return cls(text)
        post = lookup.find_post(text)
        staff = User.objects.filter(username__iexact=text).values_list("username", flat=True)
        moderators = list(staff) if with_moderators else []
        match = lookup.match_account(text, by_part=not (post or moderators))
        return cls(text, match, post.id if post else 0, moderators)

    @property
    def choices(self) -> list[tuple[ModeratedAccount, str]]:
        return self.match.choices

    @property
    def is_unclear(self) -> bool:
        return self.match.is_unclear and not (self.post or self.moderators)

    @property
    def cases(self) -> Q:
        return Q(account=self.match.id) | Q(post=self.post) if self.text else Q()

    @property
    def log_entries(self) -> Q:
        # The text itself finds a moderator whose user has been deleted.
        involves = Q(target=self.match.id) | Q(moderator__in=[self.text, *self.moderators])
        return self.cases | involves if self.text else Q()


@dataclass(frozen=True)
class PostSearch:
    """A search for one post, or for words. An operator with an account may come before those."""

    post: ModeratedPost | None = None
    operator: str = ""
    name: str = ""
    match: AccountMatch = field(default_factory=AccountMatch)
    words: str = ""

    @classmethod
    def read(cls, text: str) -> "PostSearch":
        if not text:
            return cls()
        if post := lookup.find_post(text):
            return cls(post)
        operator = next(filter(text.startswith, (BY_OR_MENTIONING, BY, ON_TIMELINE)), "")
        if not operator:
            # The words may be someone's name, so those accounts are offered beside the posts.
            return cls(words=text, match=lookup.match_account(text).as_choices())
        text = " ".join(text.removeprefix(operator).split())
        name, _, rest = text.partition(" ")
        match = lookup.match_account(name)
        if rest and (operator == ON_TIMELINE or not match.is_exact):
            # All of the text may be one name.
            whole = lookup.match_account(text)
            if whole.account or whole.others or operator == ON_TIMELINE:
                return cls(None, operator, text, whole)
        return cls(None, operator, name, match, rest)

    @property
    def choices(self) -> list[tuple[ModeratedAccount, str]]:
        """The other accounts that match, each with the search that names it."""
        base = self if self.operator else PostSearch(operator=BY_OR_MENTIONING)
        return [(account, base._for(account)) for account in self.match.others]

    @property
    def is_unclear(self) -> bool:
        return self.match.is_unclear and bool(self.operator)

    @property
    def without_mentions(self) -> str | None:
        """The search for only the account's own posts, if this one finds its mentions too."""
        if self.operator == BY_OR_MENTIONING and self.match.account:
            return replace(self, operator=BY)._for(self.match.account)
        return None

    def _for(self, account: ModeratedAccount) -> str:
        return f"{self.operator}{account.handle} {self.words}".strip()

    def find(self, page_request: PageRequest, *, taken_down: bool = False) -> Slice[ModeratedPost]:
        """Return a page of the posts, newest first."""
        if self.post:
            return Slice([self.post])
        account = self.match.id or None
        if self.operator == ON_TIMELINE:
            return list_timeline(self.match.id, page_request, taken_down=taken_down)
        if not (self.operator or self.words):
            return list_posts(page_request, author=None, taken_down=taken_down)
        terms = words.to_search(self.words)

        def newest(terms: list[str], **criteria: int | None) -> list[int]:
            return word_search.newest(terms, page_request, taken_down=taken_down, **criteria)

        ids: set[int] = set()
        if self.words and (account or not self.operator):
            ids.update(newest(terms, author=account))
        elif account:
            longer = replace(page_request, limit=page_request.lookahead)
            own = list_posts(longer, author=account, taken_down=taken_down)
            ids.update(post.id for post in own.items)
        if self.operator == BY_OR_MENTIONING and (terms or not self.words):
            names = [self.name, self.match.account.handle] if self.match.account else [self.name]
            for written in set(map(words.mention_term, names)):
                ids.update(newest([written, *terms]))
            if account:
                ids.update(newest(terms, mentioned=account))
        return page(page_request, all_posts().filter(id__in=ids))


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


def list_timeline(
    group: int, page_request: PageRequest, *, taken_down: bool = False
) -> Slice[ModeratedPost]:
    """List the posts on a group's timeline, with those that are hidden."""
    posts = all_posts().filter(deleted_at=None)
    entries = TimelineEntry.objects.filter(timeline=group, post__lt=page_request.past or MAX_ID)
    if taken_down:
        posts = posts.filter(taken_down_at__isnull=False)
        entries = entries.filter(post__taken_down_at__isnull=False)
    by_others = entries.order_by("-post_id").values_list("post")[: page_request.lookahead]
    own = posts.filter(author=group, timelines__contains=[group], reply_to=None)
    return page(page_request, own, posts.filter(id__in=by_others))


def find_accounts(
    text: str, page_request: PageRequest, *, suspended: bool
) -> Slice[ModeratedAccount]:
    """List the newest accounts, or those that match the text, best first."""
    if not text:
        accounts = ModeratedAccount.objects.filter(erased_at=None)
        if suspended:
            accounts = accounts.filter(suspended_until__gt=Now())
        return page(page_request, accounts)
    # The matches come from several indexes, so a page's key is a place in their joint order.
    start = min(page_request.past or 0, MAX_ACCOUNTS)
    limit = min(start + page_request.lookahead, MAX_ACCOUNTS)
    found = lookup.list_accounts(text, start=start, limit=limit, suspended=suspended)
    return cut(list(enumerate(found, start + 1)), page_request)
