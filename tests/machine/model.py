"""What a site holds, and who may see and do what, in plain Python with no cache and no SQL."""

from dataclasses import dataclass, field

from core import ids
from tests.machine.model_inbox import Inboxes

PEOPLE = ["a", "b", "c", "d", "e"]
GROUPS = ["g", "h", "k"]
HANDLES = PEOPLE + GROUPS


@dataclass(eq=False)
class Post:
    author: str
    id: str | None = None
    timelines: tuple = ()
    audience: str = "public"
    excluded: tuple = ()
    type: str = "post"
    key: str | None = None
    external_id: str | None = None
    content: str = ""
    given_tags: tuple | None = None
    mentions: tuple = ()
    data: dict = field(default_factory=dict)
    reply_to: "Post | None" = None
    in_reply_to: "Post | None" = None
    repost_of: "Post | None" = None
    quote_of: "Post | None" = None
    was_in_group: bool = False
    had_exclusions: bool = False
    under_group_post: bool = False
    backdated: bool = False
    edited: bool = False
    deleted: bool = False
    taken_down: bool = False

    def __repr__(self):
        return f"Post({self.id} by {self.author} to {self.timelines})"

    @property
    def subject(self):
        return self.repost_of or self

    @property
    def first(self):
        return self.subject.reply_to or self.subject

    @property
    def time(self):
        return ids.time_of(int(self.id))

    @property
    def tags(self):
        if self.given_tags is not None:
            return list(self.given_tags)
        return [word[1:] for word in self.content.split() if word.startswith("#")]


class Pairs(dict):
    """A relation that remembers the order in which its pairs were added."""

    def add(self, *pair):
        return self.setdefault(pair, object())

    def discard(self, *pair):
        self.pop(pair, None)

    def targets(self, source):
        return [right for left, right in reversed(self) if left == source]

    def sources(self, target):
        return [left for left, right in reversed(self) if right == target]


@dataclass
class Model:
    posts: list = field(default_factory=list)  # In the order of publishing, not of time.
    private: set = field(default_factory=set)
    suspended: set = field(default_factory=set)
    undiscoverable: set = field(default_factory=set)
    posting: dict = field(default_factory=dict)
    admins: Pairs = field(default_factory=Pairs)
    follows: Pairs = field(default_factory=Pairs)
    requests: Pairs = field(default_factory=Pairs)
    blocks: Pairs = field(default_factory=Pairs)
    mutes: Pairs = field(default_factory=Pairs)
    likes: Pairs = field(default_factory=Pairs)
    saves: Pairs = field(default_factory=Pairs)
    hidden: Pairs = field(default_factory=Pairs)
    inboxes: Inboxes = field(default_factory=Inboxes)

    def end_follow(self, follower, followee):
        for relation in (self.follows, self.requests, self.admins):
            relation.discard(follower, followee)

    def start_follow(self, follower, followee):
        if (follower, followee) in self.follows:
            return
        pair = self.follows.add(follower, followee)
        if self.requests.pop((follower, followee), None):
            self.inboxes.tell(follower, "request_accepted", followee, pair=pair)
        else:
            self.inboxes.tell(followee, "follow", follower)

    def start_request(self, follower, followee):
        if (follower, followee) in self.requests:
            return
        pair, admins = self.requests.add(follower, followee), self.admins.sources(followee)
        for recipient in admins or [followee]:
            group = followee if admins else None
            self.inboxes.tell(recipient, "request", follower, group=group, pair=pair)

    def erase(self, account):
        """Free the handle for a new account, which inherits nothing from the old one."""
        for accounts in (self.private, self.suspended, self.undiscoverable):
            accounts.discard(account)
        self.posting.pop(account, None)
        self.inboxes.erase(account)
        for relation in (value for value in vars(self).values() if isinstance(value, Pairs)):
            for pair in [pair for pair in relation if account in pair]:
                relation.discard(*pair)
        for post in self.posts:
            for name in ("excluded", "mentions", "timelines"):
                setattr(post, name, tuple(one for one in getattr(post, name) if one != account))
            if post.author == account:
                post.author, post.deleted = None, True

    def live(self, **fields):
        """Return the posts with those fields that are not deleted, oldest first."""
        matches = [post for post in self.posts if not post.deleted]
        for name, value in fields.items():
            matches = [post for post in matches if getattr(post, name) == value]
        return sorted(matches, key=lambda post: int(post.id))

    def on_timeline(self, account):
        return [post for post in reversed(self.live()) if account in post.timelines]

    def either_blocks(self, one, other):
        return (one, other) in self.blocks or (other, one) in self.blocks

    def may_see_account(self, viewer, account):
        return viewer == account or not (
            account in self.suspended or (account, viewer) in self.blocks
        )

    def is_self_or_follower(self, viewer, account):
        return viewer == account or (viewer, account) in self.follows

    def is_open(self, viewer, timeline):
        return timeline not in self.suspended and (
            self.is_self_or_follower(viewer, timeline)
            or not (timeline in self.private or self.either_blocks(viewer, timeline))
        )

    def open_timelines(self, viewer, post):
        return [timeline for timeline in post.timelines if self.is_open(viewer, timeline)]

    def may_see(self, viewer, post):
        if post.reply_to and post.author == viewer:
            return not (post.deleted or post.taken_down)
        return self.passes_every_rule(viewer, post)

    def passes_every_rule(self, viewer, post):
        parent = post.repost_of or post.reply_to
        if self.is_withdrawn(post) or (parent and not self.passes_every_rule(viewer, parent)):
            return False
        if viewer == post.author:
            return True
        if viewer in post.excluded or self.either_blocks(viewer, post.author):
            return False
        is_follower = (viewer, post.author) in self.follows
        if post.reply_to:
            is_private = post.author in self.private and not post.under_group_post
            is_restricted = post.audience == "followers" or is_private
            return not is_restricted or is_follower or viewer == post.in_reply_to.author
        return bool(self.open_timelines(viewer, post)) and (
            post.audience == "public" or is_follower
        )

    def is_withdrawn(self, post):
        return post.deleted or post.taken_down or post.author in self.suspended

    def visible(self, viewer, posts):
        return [post for post in posts if self.may_see(viewer, post)]

    def may_post(self, author, timeline):
        if timeline == author:
            return True
        if timeline not in GROUPS or timeline in self.suspended:
            return False
        posting = self.posting.get(timeline, "members")
        return (
            (author, timeline) in self.admins
            or (posting == "members" and (author, timeline) in self.follows)
            or (posting == "anyone" and not self.either_blocks(author, timeline))
        )

    def is_shareable(self, post):
        return (
            post.audience == "public"
            and post.author not in self.private
            and (not post.first.was_in_group or bool(set(post.first.timelines) - self.private))
        )
