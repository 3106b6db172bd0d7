"""What all rules share: the site, the model, and calls that are checked against it."""

from hypothesis.stateful import RuleBasedStateMachine

from tests.app import Caller
from tests.machine import model_items
from tests.machine.model import GROUPS, HANDLES, Model


class Machine(RuleBasedStateMachine):
    def __init__(self, app):
        super().__init__()
        app.wipe()
        self.app, self.model = app, Model()
        self.users, self.tokens = {}, {}
        for handle in HANDLES:
            self.create(handle)

    def create(self, handle):
        self.users[handle] = self.app.account(
            handle, kind="group" if handle in GROUPS else "person"
        )
        self.tokens[handle] = self.app.token(handle)

    def caller(self, account):
        """An admin acts for a group, with their own token. The server key acts for the rest."""
        for admin in self.model.admins.sources(account):
            if admin not in self.model.suspended:
                return Caller(self.tokens[admin], account)
        return self.users[account] if account else self.app.server

    def pick(self, pick, among=None):
        """Return one of the posts `among`, or of all if there are none, counting from the last."""
        posts = among or self.model.posts
        return posts[-1 - pick % len(posts)]

    def write(self, actor, method, path, body=None, *, refusal=None, server_key=False):
        """Make a call. Expect the status `refusal` if it is set, or else return the response."""
        caller = self.users[actor] if server_key else self.caller(actor)
        response = caller.call(method, path, body)
        if actor in self.model.suspended:
            refusal = 403
        is_expected = response.status_code == refusal if refusal else response.status_code < 300
        assert is_expected, (actor, method, path, body, refusal, response.content)
        return None if refusal else response

    def refusal_if_hidden(self, viewer, post):
        return None if self.model.may_see(viewer, post) else 404

    def check_items(self, viewer, items, posts, aggregates=None):
        assert [item["id"] for item in items] == [post.id for post in posts]
        for item, post in zip(items, posts, strict=True):
            expected = model_items.item(self.model, viewer, post, (aggregates or {}).get(post))
            assert model_items.comparable(item) == expected

    def published(self, post):
        self.model.posts.append(post)

    def erased(self, account):
        """The account is hidden and made anew, and the job that removes its data has not run."""
        self.model.erase(account)
