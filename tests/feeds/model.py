"""The product's rules in plain Python, with no cache, for the state machine to compare against."""

from dataclasses import dataclass, field


@dataclass
class Post:
    id: str
    author: str
    deleted: bool = False


@dataclass
class Model:
    posts: list[Post] = field(default_factory=list)
    """Oldest first."""
    follows: dict[tuple[str, str], int] = field(default_factory=dict)
    """For each (follower, followee), how many posts there were when it began."""

    def timeline(self, author):
        return [p.id for p in reversed(self.posts) if p.author == author and not p.deleted]

    def feed(self, viewer):
        return [
            post.id
            for post in reversed(self.posts)
            if not post.deleted and (post.author == viewer or (viewer, post.author) in self.follows)
        ]

    def news(self, viewer, *, start):
        """Return what polls must find of the posts from number `start` on."""
        published_while_following = {
            post.id
            for number, post in enumerate(self.posts)
            if number >= max(start, self.follows.get((viewer, post.author), 0))
        }
        return published_while_following & set(self.feed(viewer))
