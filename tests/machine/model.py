"""The product's rules in plain Python, with no cache and no SQL. Posts are under a day old."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Post:
    id: str
    author: str
    audience: str = "public"
    excluded: tuple = ()
    reply_to: "Post | None" = None
    repost_of: "Post | None" = None
    answered: str | None = None
    deleted: bool = False
    taken_down: bool = False

    @property
    def subject(self):
        return self.repost_of or self


class Pairs(dict):
    """A relation that remembers the order in which its pairs were added."""

    def add(self, *pair):
        self.setdefault(pair)

    def discard(self, *pair):
        self.pop(pair, None)

    def targets(self, source):
        return [right for left, right in reversed(self) if left == source]

    def sources(self, target):
        return [left for left, right in reversed(self) if right == target]


@dataclass
class Model:
    posts: list = field(default_factory=list)  # Oldest first.
    private: set = field(default_factory=set)
    suspended: set = field(default_factory=set)
    follows: Pairs = field(default_factory=Pairs)
    requests: Pairs = field(default_factory=Pairs)
    blocks: Pairs = field(default_factory=Pairs)
    mutes: Pairs = field(default_factory=Pairs)
    likes: Pairs = field(default_factory=Pairs)
    saves: Pairs = field(default_factory=Pairs)
    hidden: Pairs = field(default_factory=Pairs)

    def end_follow(self, follower, followee):
        self.follows.discard(follower, followee)
        self.requests.discard(follower, followee)

    def start_follow(self, follower, followee):
        self.requests.discard(follower, followee)
        self.follows.add(follower, followee)

    def erase(self, account):
        """Free the handle for a new account, which inherits nothing from the old one."""
        self.private.discard(account)
        self.suspended.discard(account)
        for relation in (value for value in vars(self).values() if isinstance(value, Pairs)):
            for pair in [pair for pair in relation if account in pair]:
                relation.discard(*pair)
        for post in self.posts:
            post.excluded = tuple(other for other in post.excluded if other != account)
            if post.answered == account:
                post.answered = None
            if post.author == account:
                post.author, post.deleted = None, True

    def may_see_account(self, viewer, account):
        return viewer == account or not (
            account in self.suspended or (account, viewer) in self.blocks
        )

    def is_self_or_follower(self, viewer, account):
        return viewer == account or (viewer, account) in self.follows

    def may_see(self, viewer, post):
        if post.reply_to and post.author == viewer:
            return not (post.deleted or post.taken_down)
        return self.passes_every_rule(viewer, post)

    def passes_every_rule(self, viewer, post):
        author, parent = post.author, post.repost_of or post.reply_to
        is_restricted = post.audience == "followers" or author in self.private
        return not (
            post.deleted
            or post.taken_down
            or author in self.suspended
            or (viewer, author) in self.blocks
            or (author, viewer) in self.blocks
            or (viewer in post.excluded and viewer != author)
            or (
                is_restricted
                and not (self.is_self_or_follower(viewer, author) or viewer == post.answered)
            )
            or (parent and not self.passes_every_rule(viewer, parent))
        )

    def visible(self, viewer, posts):
        return [post.id for post in posts if self.may_see(viewer, post)]

    def live(self, **fields):
        """Return the posts with those fields that are not deleted, oldest first."""
        matches = [p for p in self.posts if all(getattr(p, k) == v for k, v in fields.items())]
        return [post for post in matches if not post.deleted]

    def feed(self, viewer):
        def is_unwanted(post):
            return (viewer, post) in self.hidden or (viewer, post.author) in self.mutes

        passing = [
            post
            for post in self.live(reply_to=None)
            if self.may_see(viewer, post)
            and self.is_self_or_follower(viewer, post.author)
            and not is_unwanted(post)
            and not is_unwanted(post.subject)
        ]
        first_of_each = {}
        for post in passing:
            first_of_each.setdefault(post.subject, post.id)
        return list(reversed(first_of_each.values()))

    def dynamic_fields(self, viewer, post):
        """Return the parts of a post's item that depend on the viewer or change over time."""
        subject = post.subject
        return {
            "counts": {
                "likes": len(self.likes.sources(subject)),
                "replies": len(self.live(reply_to=subject)),
                "reposts": len(self.live(repost_of=subject)),
            },
            "viewer": {
                "liked": (viewer, subject) in self.likes,
                "saved": (viewer, subject) in self.saves,
                "reposted": bool(self.live(repost_of=subject, author=viewer)),
            },
            "except": sorted(post.excluded) if viewer == post.author and post.excluded else None,
            "reply_to": post.reply_to and post.reply_to.id,
            "repost_of": post.repost_of and self.dynamic_fields(viewer, post.repost_of),
        }

    def profile(self, viewer, account):
        return {
            "counts": {
                "followers": len(self.follows.sources(account)),
                "following": len(self.follows.targets(account)),
                "posts": len(self.live(author=account, reply_to=None)),
            },
            "viewer": {
                "following": (viewer, account) in self.follows,
                "requested": (viewer, account) in self.requests,
                "followed_by": (account, viewer) in self.follows,
                "blocking": (viewer, account) in self.blocks,
                "muting": (viewer, account) in self.mutes,
                "muting_until": None,
            },
        }
