"""The rules that publish, change and react to posts. Each updates the model."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.machine import strategies as some
from tests.machine.base import Machine
from tests.machine.model import GROUPS, Post

PLAIN_DRAFT = {"timelines": (some.AUTHOR,), "body": {"content": "Plain"}}


def post_from(draft, **fields):
    fields = draft | draft["body"] | fields
    del fields["body"]
    to = [fields["author"] if one == some.AUTHOR else one for one in fields["timelines"]]
    fields["timelines"] = tuple(dict.fromkeys(to))
    was_in_group = bool(set(to) & set(GROUPS))
    return Post(**fields, was_in_group=was_in_group, had_exclusions=bool(fields.get("excluded")))


def editable_fields(body):
    return {name.removeprefix("given_"): value for name, value in body.items()}


def request_for(post):
    return {
        "content": post.content,
        "tags": post.given_tags,
        "mentions": post.mentions,
        "data": post.data,
        "to": None if post.timelines in ((), (post.author,)) else post.timelines,
        "audience": post.audience,
        "except": post.excluded,
        "type": post.type,
        "aggregate_key": post.key,
    }


class PostRules(Machine):
    def __init__(self, app):
        super().__init__(app)
        self.started = datetime.now(UTC).replace(microsecond=0)

    def refusal_to_post(self, post):
        model, groups = self.model, set(post.timelines) & set(GROUPS)
        if len(post.timelines) > 1 and groups & model.private:
            return 422
        if post.audience == "followers" and groups - {post.author}:
            return 422
        return self.refusal_by_timelines(post)

    def refusal_by_timelines(self, post):
        may = all(self.model.may_post(post.author, timeline) for timeline in post.timelines)
        return None if may else 403

    def refusal_if_thread_hidden(self, viewer, post):
        return self.refusal_if_hidden(viewer, post) or self.refusal_if_hidden(viewer, post.first)

    def refusal_to_reply(self, author, post):
        is_open = self.model.open_timelines(author, post.first)
        return self.refusal_if_thread_hidden(author, post) or (None if is_open else 403)

    def refusal_to_share(self, actor, post):
        may = self.model.is_shareable(post.subject)
        return self.refusal_if_thread_hidden(actor, post) or (None if may else 403)

    def send(self, post, *, refusal=None, hours_ago=None, created_at=None, **fields):
        if hours_ago:
            created_at = self.started - timedelta(hours=hours_ago)
        body = request_for(post) | fields | {"created_at": created_at and created_at.isoformat()}
        post.backdated, refusal = bool(created_at), self.refusal_to_post(post) or refusal
        options = {"refusal": refusal, "server_key": post.backdated}
        if answer := self.write(post.author, "POST", "/v1/me/feed", body, **options):
            post.id = answer.json()["post_id"]
            assert created_at in (None, post.time)
            self.published(post)

    @rule(drafts=st.lists(some.drafts, min_size=1, max_size=5))
    def publish(self, drafts):
        for draft in drafts:
            self.send(post_from(draft))

    @rule(authors=st.lists(some.people, min_size=1, max_size=5))
    def publish_plain(self, authors):
        for author in authors:
            self.send(post_from(PLAIN_DRAFT, author=author))

    @rule(
        posts=st.lists(st.tuples(some.people, some.timelines, some.types), min_size=4, max_size=8),
        key=some.keys,
        hours_ago=some.one_of(None, None, 30),
    )
    def publish_with_one_key(self, posts, key, hours_ago):
        for author, timelines, type_ in posts:
            post = post_from(PLAIN_DRAFT, author=author, timelines=timelines, type=type_, key=key)
            self.send(post, hours_ago=hours_ago)

    @rule(drafts=st.lists(st.tuples(some.drafts, some.hours_ago), min_size=1, max_size=3))
    def backdate(self, drafts):
        for draft, hours_ago in drafts:
            self.send(post_from(draft), hours_ago=hours_ago)

    @rule(drafts=st.lists(some.drafts, min_size=1, max_size=3), pick=some.indices)
    def reply(self, drafts, pick):
        """Each reply that is accepted is answered by the next."""
        target = self.pick(pick)
        for draft in drafts:
            post = post_from(draft, timelines=(), reply_to=target.first, in_reply_to=target.subject)
            post.under_group_post = bool(set(target.first.timelines) & set(GROUPS))
            self.send(post, refusal=self.refusal_to_reply(post.author, target), reply_to=target.id)
            target = post if post.id else target

    @rule(drafts=st.lists(some.drafts, min_size=1, max_size=2), pick=some.indices)
    def quote(self, drafts, pick):
        for draft in drafts:
            target = self.pick(pick)
            post = post_from(draft, quote_of=target.subject)
            self.send(post, refusal=self.refusal_to_share(post.author, target), quote_of=target.id)

    @rule(
        actors=st.lists(some.handles, min_size=1, max_size=3),
        pick=some.indices,
        on=some.mostly_true,
    )
    def repost(self, actors, pick, on):
        post = self.pick(pick)
        original, path = post.subject, f"/v1/me/reposts/{post.id}"
        for actor in actors:
            existing = self.model.live(repost_of=original, author=actor)
            if not on:
                if self.write(actor, "DELETE", path) and existing:
                    existing[0].deleted = True
                continue
            check = self.refusal_if_hidden if existing else self.refusal_to_share
            refusal = 403 if actor in GROUPS else check(actor, post)
            if (answer := self.write(actor, "PUT", path, refusal=refusal)) and not existing:
                repost = Post(actor, answer.json()["post_id"], (actor,), repost_of=original)
                self.published(replace(repost, type=original.type))

    def refusal_to_edit(self, post, body, *, by):
        if by is None:
            if any(map(self.model.is_withdrawn, (post, post.subject, post.first))):
                return 404
        elif not self.model.may_see(by, post):
            return 404
        if post.repost_of:
            return 422
        if by not in (None, post.author):
            return 403
        if by is None or body.items() <= vars(post).items():
            return None
        return self.refusal_to_reply(by, post) if post.reply_to else self.refusal_by_timelines(post)

    def edited(self, post, body):
        post.edited |= not body.items() <= vars(post).items()
        for mentioned in set(body.get("mentions", ())) - set(post.mentions):
            self.model.inboxes.tell(mentioned, "mention", post.author, post)
        vars(post).update(body)

    @rule(
        pick=some.indices,
        body=some.bodies,
        names=some.one_of(("content",), ("content", "mentions"), ("given_tags", "data")),
        by=some.one_of(some.AUTHOR, some.AUTHOR, some.AUTHOR, None, "a"),
    )
    def edit(self, pick, body, names, by):
        post, body = self.pick(pick), {name: body[name] for name in names}
        by = post.author if by == some.AUTHOR else by
        refusal, path = self.refusal_to_edit(post, body, by=by), f"/v1/posts/{post.id}"
        if answer := self.write(by, "PATCH", path, editable_fields(body), refusal=refusal):
            self.edited(post, body)
            if by:
                self.check_items(by, [answer.json()], [post])

    @rule(draft=some.drafts, bodies=st.lists(some.bodies, max_size=2), name=some.keys)
    def upsert(self, draft, bodies, name):
        """Send a draft, and then other bodies for the post that has the external id."""
        self.upsert_one(post_from(draft, external_id=name))
        for post in self.model.live(external_id=name):
            for body in bodies if post.timelines else ():
                self.upsert_one(replace(post, **body))

    def upsert_one(self, sent):
        [post] = self.model.live(external_id=sent.external_id) or [sent]
        body = {name: getattr(sent, name) for name in ("content", "given_tags", "mentions", "data")}
        fixed = ("audience", "excluded", "type", "key")
        if post is sent:
            refusal = self.refusal_to_post(sent)
        elif post.author != sent.author:
            refusal = 409
        elif set(post.timelines) - set(sent.timelines) or any(
            getattr(post, name) != getattr(sent, name) for name in fixed
        ):
            refusal = 422
        else:
            refusal = self.refusal_to_edit(post, body, by=post.author)
        path, options = (
            f"/v1/posts/ext:{sent.external_id}",
            {"refusal": refusal, "server_key": True},
        )
        if answer := self.write(sent.author, "PUT", path, request_for(sent), **options):
            assert answer.status_code == (201 if post is sent else 200)
            if post is sent:
                post.id = answer.json()["id"]
                self.published(post)
            self.edited(post, body)
            self.check_items(post.author, [answer.json()], [post])

    @rule(pick=some.indices, by=st.none() | some.handles)
    def delete(self, pick, by):
        post = self.pick(pick)
        by = by or post.author or "a"
        first = post.reply_to
        may = by == post.author or (
            first and (by == first.author or (by in first.timelines and not first.deleted))
        )
        refusal = None if may else self.refusal_if_hidden(by, post) or 403
        if self.write(by, "DELETE", f"/v1/posts/{post.id}", refusal=refusal):
            post.deleted = True

    @rule(
        actor=some.people,
        kind=some.one_of("likes", "saves", "hidden"),
        pick=some.indices,
        on=some.mostly_true,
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
            if on and kind == "likes":
                self.model.inboxes.tell(post.subject.author, "like", actor, post.subject)

    @rule(pick=some.indices)
    def toggle_takedown(self, pick):
        post = self.pick(pick)
        post.taken_down = not post.taken_down
        self.app.take_down(post.id, post.taken_down)
