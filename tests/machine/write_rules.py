"""The rules for what users and moderators do. Each checks the answer and updates the model."""

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from accounts.erasure import ERASE_ACCOUNT
from core.jobs.outbox import run_next_slice
from core.models import Job
from tests.machine.model import Model, Post

HANDLES = ["a", "b", "c", "d", "e"]

handles = st.sampled_from(HANDLES)
pairs = st.permutations(HANDLES).map(lambda order: tuple(order[:2]))
indices = st.integers(0, 30)
mostly_true = st.sampled_from([True, True, True, False])
audiences = st.sampled_from(["public", "public", "public", "followers"])
exceptions = st.just(()) | st.just(()) | st.tuples(handles)


class WriteRules(RuleBasedStateMachine):
    def __init__(self, app):
        super().__init__()
        app.wipe()
        self.app = app
        self.users = {handle: app.account(handle) for handle in HANDLES}
        self.model = Model()

    def pick(self, pick):
        return self.model.posts[-1 - pick % len(self.model.posts)]

    def write(self, actor, method, path, body=None, *, refusal=None):
        """Make a call. Expect the status `refusal` if it is set, or else return the response."""
        response = self.users[actor].call(method, path, body)
        if actor in self.model.suspended:
            refusal = 403
        assert response.status_code == refusal if refusal else response.status_code < 300
        return None if refusal else response

    def refusal_if_hidden(self, viewer, post):
        return None if self.model.may_see(viewer, post) else 404

    def refusal_if_thread_hidden(self, viewer, post):
        first = post.subject.reply_to or post
        return self.refusal_if_hidden(viewer, post) or self.refusal_if_hidden(viewer, first)

    def published(self, post):
        self.model.posts.append(post)

    @initialize(edges=st.lists(pairs, min_size=8, max_size=16))
    def start_with_a_graph(self, edges):
        for edge in edges:
            self.follow(edge)
        for user in self.users.values():
            user.page()
        self.publish([(handle, "public", ()) for handle in HANDLES])

    @rule(drafts=st.lists(st.tuples(handles, audiences, exceptions), min_size=1, max_size=6))
    def publish(self, drafts, reply_to=None):
        for author, audience, excluded in drafts:
            body = {"content": "x", "audience": audience, "except": excluded}
            body["reply_to"] = reply_to and reply_to.id
            refusal = reply_to and self.refusal_if_thread_hidden(author, reply_to)
            if answer := self.write(author, "POST", "/v1/me/feed", body, refusal=refusal):
                thread = reply_to and (reply_to.subject.reply_to or reply_to.subject)
                post = Post(answer.json()["post_id"], author, audience, excluded, thread)
                post.answered = reply_to and reply_to.subject.author
                self.published(post)

    @rule(draft=st.tuples(handles, audiences, exceptions), pick=indices)
    def reply(self, draft, pick):
        self.publish([draft], reply_to=self.pick(pick))

    @rule(actors=st.lists(handles, min_size=1, max_size=3), pick=indices, on=mostly_true)
    def repost(self, actors, pick, on):
        post = self.pick(pick)
        original, path = post.subject, f"/v1/me/reposts/{post.id}"
        is_public = original.audience == "public" and original.author not in self.model.private
        for actor in actors:
            existing = self.model.live(repost_of=original, author=actor)
            if not on:
                if self.write(actor, "DELETE", path) and existing:
                    existing[0].deleted = True
                continue
            refusal = self.refusal_if_hidden(actor, post)
            if not existing:
                refusal = self.refusal_if_thread_hidden(actor, post) or (None if is_public else 403)
            if (answer := self.write(actor, "PUT", path, refusal=refusal)) and not existing:
                self.published(Post(answer.json()["post_id"], actor, repost_of=original))

    @rule(pick=indices, by=st.none() | handles)
    def delete(self, pick, by):
        post = self.pick(pick)
        by = by or post.author or HANDLES[0]
        may = by == post.author or (post.reply_to and by == post.reply_to.author)
        refusal = None if may else self.refusal_if_hidden(by, post) or 403
        if self.write(by, "DELETE", f"/v1/posts/{post.id}", refusal=refusal):
            post.deleted = True

    @rule(
        actor=handles,
        kind=st.sampled_from(["likes", "saves", "hidden"]),
        pick=indices,
        on=mostly_true,
    )
    def react(self, actor, kind, pick, on):
        post = self.pick(pick)
        refusal = self.refusal_if_hidden(actor, post) if on else None
        if self.write(
            actor, "PUT" if on else "DELETE", f"/v1/me/{kind}/{post.id}", refusal=refusal
        ):
            relation = getattr(self.model, kind)
            change = relation.add if on else relation.discard
            change(actor, post if kind == "hidden" else post.subject)

    @rule(pair=pairs)
    def follow(self, pair):
        model, (follower, followee) = self.model, pair
        refusal = 404 if not model.may_see_account(*pair) else 409 if pair in model.blocks else None
        if self.write(follower, "PUT", f"/v1/me/following/{followee}", refusal=refusal):
            if followee in model.private and pair not in model.follows:
                model.requests.add(*pair)
            else:
                model.start_follow(*pair)

    @rule(pair=pairs, by_followee=st.booleans())
    def end_follow(self, pair, by_followee):
        actor, other = reversed(pair) if by_followee else pair
        if self.write(actor, "DELETE", f"/v1/me/follow{'ers' if by_followee else 'ing'}/{other}"):
            self.model.end_follow(*pair)

    @rule(pair=pairs, accept=mostly_true)
    def answer_request(self, pair, accept):
        model = self.model
        follower, followee = pair = next(iter(model.requests), pair)
        path = f"/v1/me/follow-requests/{follower}"
        refusal = None if pair in model.requests or pair in model.follows else 404
        if accept and self.write(followee, "PUT", path, refusal=refusal):
            model.start_follow(*pair)
        if not accept and self.write(followee, "DELETE", path):
            model.requests.discard(*pair)

    @rule(account=handles, asker=handles)
    def toggle_private(self, account, asker):
        self.model.private ^= {account}
        self.app.account(account, private=account in self.model.private)
        if account not in self.model.private:
            for follower in reversed(self.model.requests.sources(account)):
                self.model.start_follow(follower, account)
        elif asker != account:
            self.follow((asker, account))

    @rule(pair=pairs, kind=st.sampled_from(["blocks", "mutes"]), on=st.booleans())
    def block_or_mute(self, pair, kind, on):
        relation = getattr(self.model, kind)
        actor, target = pair if on else next(iter(relation), pair)
        if self.write(actor, "PUT" if on else "DELETE", f"/v1/me/{kind}/{target}"):
            (relation.add if on else relation.discard)(actor, target)
            if on and kind == "blocks":
                self.model.end_follow(actor, target)
                self.model.end_follow(target, actor)

    @rule(account=handles)
    def toggle_suspension(self, account):
        account = next(iter(self.model.suspended), account)
        self.model.suspended ^= {account}
        self.app.suspend(account, account in self.model.suspended)

    @rule(account=handles)
    def erase_and_create_again(self, account):
        self.app.server.delete(f"/v1/accounts/{account}")
        self.app.account(account)
        self.erased(account)
        # Others' counts are right only once the erasure has run. No other job runs here.
        erasure = Job.objects.filter(kind=ERASE_ACCOUNT)
        while erasure.update(priority=-1):
            run_next_slice()

    def erased(self, account):
        self.model.erase(account)

    @rule(pick=indices)
    def toggle_takedown(self, pick):
        post = self.pick(pick)
        post.taken_down = not post.taken_down
        self.app.take_down(post.id, post.taken_down)
