"""What has been put in the inboxes, and what a read of one shows."""

from dataclasses import dataclass
from datetime import UTC, datetime

ONCE = ("like", "repost", "follow", "mention")


@dataclass(eq=False)
class Cause:
    recipient: str
    type: str
    actor: str | None
    post: object = None
    key: object = None
    """Causes with one type, post and key are one item."""
    group: str | None = None
    pair: object = None
    """The request or follow that it tells of. One that is made again is another."""
    read: bool = False

    @property
    def act(self):
        return self.recipient, self.type, self.actor, self.post


class Inboxes:
    def __init__(self):
        self.waiting, self.arrived = [], []

    def tell(self, recipient, type_, actor, post=None, **fields):
        key = datetime.now(UTC).date() if type_ == "follow" else post or object()
        cause = Cause(recipient, type_, actor, post, key, **fields)
        is_repeat = type_ in ONCE and any(c.act == cause.act for c in self.arrived + self.waiting)
        if recipient != actor and not is_repeat:
            self.waiting.append(cause)

    def fill(self):
        self.arrived += self.waiting
        self.waiting.clear()

    def erase(self, account):
        for causes in (self.waiting, self.arrived):
            causes[:] = [c for c in causes if account not in (c.recipient, c.actor, c.group)]


def items(model, viewer):
    """Return the shown causes of each item, latest first."""
    joined = {}
    for cause in reversed(model.inboxes.arrived):
        if cause.recipient == viewer and _is_shown(model, cause):
            joined.setdefault((cause.type, cause.post, cause.key), []).append(cause)
    return list(joined.values())


def _is_shown(model, cause):
    viewer, actor, post, group = cause.recipient, cause.actor, cause.post, cause.group
    if actor in model.suspended or (viewer, actor) in model.mutes:
        return False
    if model.either_blocks(viewer, actor) or (post and not model.may_see(viewer, post)):
        return False
    if group and (group in model.suspended or (viewer, group) not in model.admins):
        return False
    match cause.type:
        case "like":
            return (actor, post) in model.likes
        case "repost":
            reposts = model.live(repost_of=post, author=actor)
            is_open = model.is_open(viewer, actor)
            return is_open and any(not repost.taken_down for repost in reposts)
        case "follow":
            return (actor, viewer) in model.follows
        case "mention":
            return viewer in post.mentions
        case "request":
            return model.requests.get((actor, group or viewer)) is cause.pair
        case "request_accepted":
            return model.follows.get((viewer, actor)) is cause.pair
    return True
