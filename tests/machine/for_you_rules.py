"""The rule that reads For You, and compares it with the model."""

from contextlib import nullcontext

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.app import redis_down
from tests.machine import model_lists
from tests.machine import strategies as some
from tests.machine.base import Machine


class ForYouRules(Machine):
    @rule(viewer=some.people, limit=some.limits, down=st.booleans())
    def read_for_you(self, viewer, limit, down=False):
        model = self.model
        with redis_down() if down else nullcontext():
            pages = list(self.caller(viewer).pages("/v1/me/for-you", limit=limit))
        items = [item for page in pages for item in page["items"]]
        findable = {post.id: post for post in model_lists.findable(model, viewer)}
        posts = [findable[item["id"]] for item in items]

        for post, item in zip(posts, items, strict=True):
            is_followed = bool(model_lists.sources(model, viewer, post))
            assert (item.pop("reason") == "following") == is_followed
            assert post.subject.id in findable
            assert not post.reply_to
            assert is_followed or not post.repost_of
        self.check_items(viewer, items, posts)
        subjects = {post.subject for post in posts}
        assert len(subjects) == len(posts)
        originals = {post for post in findable.values() if not (post.reply_to or post.repost_of)}
        assert subjects >= {post for post in originals if post.author != viewer}
        assert subjects or not originals
        assert all(len(page["items"]) == limit for page in pages[:-1])
