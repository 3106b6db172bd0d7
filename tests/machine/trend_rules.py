"""The rules that make, count and read trends. A count can be any number of steps old."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from discovery.trends import counting
from discovery.trends.rules import MIN_ACCOUNTS
from tests.machine import model_lists
from tests.machine import strategies as some
from tests.machine.model import PEOPLE
from tests.machine.post_rules import PLAIN_DRAFT, PostRules, post_from
from tests.machine.read_rules import ReadRules


def is_public(model, post):
    return model.may_see(None, post) and not (post.had_exclusions or post.first.had_exclusions)


def public_posts(model):
    return [post for post in model_lists.findable(model, None) if is_public(model, post)]


def engagers(model, post, *, by_posts):
    accounts = set(model.likes.sources(post))
    if by_posts:
        made = [*model.live(reply_to=post), *model.live(repost_of=post)]
        accounts |= {one.author for one in made if not one.taken_down}
    return accounts - model.suspended - {post.author}


class TrendRules(PostRules, ReadRules):
    @rule(
        accounts=st.lists(some.people, min_size=3, max_size=4, unique=True),
        tag=some.tags,
        pick=some.indices,
    )
    def start_trends(self, accounts, tag, pick):
        for account in accounts:
            self.react(account, "likes", pick, on=True)
        for account in accounts:
            self.send(post_from(PLAIN_DRAFT, author=account, content=f"#{tag}"))
        self.count_trends(PEOPLE[pick % len(PEOPLE)])

    @rule(viewer=some.finders)
    def count_trends(self, viewer):
        """Right after a count, nothing that should trend is missing."""
        counting.PASSES.run_full()
        model, (posts, tags) = self.model, self.checked_trends(viewer)
        for post in self.may_trend(viewer):
            if not post.backdated and len(engagers(model, post, by_posts=False)) >= MIN_ACCOUNTS:
                assert post in posts
        for tag in ("sun", "rain"):
            # A backdated post can raise the tag's usual count.
            if not any(post.backdated for post in model_lists.tagged(model, None, tag)):
                assert tags.get(tag) == self.accounts_if_trending(viewer, tag)

    @rule(viewer=some.finders)
    def read_trends(self, viewer):
        self.checked_trends(viewer)

    def checked_trends(self, viewer):
        """Return the trending posts, and the number of accounts of each trending tag."""
        allowed = {post.id: post for post in self.may_trend(viewer)}
        items = self.listed(viewer, "/v1/trending/posts", limit=2)
        posts = [allowed.pop(item["id"]) for item in items]
        self.check_items(viewer, items, posts)
        for post in posts:
            assert len(engagers(self.model, post, by_posts=True)) >= MIN_ACCOUNTS

        items = self.listed(viewer, "/v1/trending/tags", limit=1)
        tags = {item["tag"].casefold(): item["accounts"] for item in items}
        assert len(tags) == len(items)
        for tag, accounts in tags.items():
            assert accounts <= (self.accounts_if_trending(viewer, tag) or 0)
        return posts, tags

    def may_trend(self, viewer):
        posts = set(public_posts(self.model)) & set(model_lists.findable(self.model, viewer))
        return [post for post in posts if not (post.reply_to or post.repost_of)]

    def accounts_if_trending(self, viewer, tag):
        model = self.model
        uses = {post for post in model_lists.tagged(model, None, tag) if is_public(model, post)}
        accounts = len({post.author for post in uses})
        is_found = not uses.isdisjoint(model_lists.tagged(model, viewer, tag))
        return accounts if accounts >= MIN_ACCOUNTS and is_found else None
