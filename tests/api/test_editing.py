"""Edits, and upserts by external id."""

import io
from functools import partial

import pytest
from django.core.management import call_command

from posts import hydration
from tests.app import at_once

UPSERT = "/v1/posts/ext:pr-1"


def test_an_edit_changes_the_body_and_keeps_all_else(app, pair):
    reader, author = pair
    post = author.publish("Old", data={"a": 1}, audience="followers", type="note")
    later = author.publish()
    reader.add("likes", post)
    reader.publish(reply_to=post)
    app.catch_up()
    before, since = author.item(post), reader.page()["since"]
    changes = {"content": "New", "data": {"b": 2}, "mentions": ["reader"], "tags": ["x"]}

    after = app.user(author).edit(post, **changes)
    app.catch_up()

    assert before["edited_at"] is None
    assert after["edited_at"] >= after["created_at"]
    assert after == before | changes | {"edited_at": after["edited_at"]}
    assert (reader.feed(), reader.poll(since)[0]) == ([later, post], [])


def test_an_edit_leaves_omitted_fields_alone(pair):
    kept = {"data": {"a": 1}, "mentions": ["reader"], "tags": ["x"]}

    item = pair[1].edit(pair[1].publish(**kept), content="New")

    assert {name: item[name] for name in kept} == kept


def test_an_edit_that_changes_nothing_does_not_mark_the_post(pair):
    post = pair[1].publish("Same")

    assert pair[1].edit(post, content="Same")["edited_at"] is None


def test_a_process_that_cached_the_old_text_gives_the_new(app, pair, people, monkeypatch):
    reader, author = pair
    post = author.publish("Old")
    repost, quote = people[0].repost(post), people[0].publish(quote_of=post)
    app.catch_up()
    assert reader.page()["items"][0]["content"] == "Old"
    snapshot = app.snapshot()

    with monkeypatch.context() as other_process:
        other_process.setattr(hydration._bodies, "_local", {})
        author.edit(post, content="New")
    app.restore(snapshot)

    cat = people[2]
    items = [cat.item(post), cat.item(repost)["repost_of"], cat.item(quote)["quote"]]
    assert [item["content"] for item in items + reader.page()["items"]] == ["New"] * 4


def test_concurrent_edits_of_different_fields_are_all_kept(pair):
    author, changes = pair[1], {"content": "New", "data": {"a": 1}, "tags": ["x"]}
    post = author.publish()

    at_once([partial(author.edit, post, **{name: value}) for name, value in changes.items()])

    assert {name: author.item(post)[name] for name in changes} == changes


def test_only_the_author_or_the_server_key_edits(app, pair):
    reader, author = pair
    post = author.publish()
    edit = ("PATCH", f"/v1/posts/{post}", {"content": "New"})

    assert reader.refusal(*edit) == (403, "not_author")
    assert app.user(author, scope="read engage").refusal(*edit) == (403, "scope_missing")
    assert app.server.ok(*edit)["content"] == "New"


def test_a_repost_or_a_post_that_is_gone_cannot_be_edited(app, pair):
    reader, author = pair
    deleted, taken_down = author.publish_many(2)
    author.delete(f"/v1/posts/{deleted}")
    app.take_down(taken_down)
    repost = author.repost(reader.publish())

    refusals = [
        author.refusal("PATCH", f"/v1/posts/{post}", {"content": "New"})
        for post in (deleted, taken_down, repost)
    ]

    assert refusals == [(404, "post_not_found")] * 2 + [(422, "not_editable")]


@pytest.mark.parametrize(
    ("changes", "code", "field"),
    [
        ({"content": " "}, "empty_post", "content"),
        ({"content": "x" * 10_001}, "too_long", "content"),
        ({"content": None}, "invalid_field", "content"),
        ({"data": [1]}, "invalid_field", "data"),
        ({"content": "New", "mentions": ["nobody"]}, "account_unknown", "mentions"),
        ({"tags": ["two words"]}, "invalid_field", "tags"),
        ({"media_ids": ["1"]}, "media_unknown", "media_ids"),
        ({"audience": "followers"}, "invalid_field", "audience"),
        ({"to": ["author"]}, "invalid_field", "to"),
    ],
)
def test_a_bad_edit_changes_nothing(pair, changes, code, field):
    author = pair[1]
    before = author.item(author.publish())

    problem = author.call("PATCH", f"/v1/posts/{before['id']}", changes).json()

    assert (problem["status"], problem["code"], problem["field"]) == (422, code, field)
    assert author.item(before["id"]) == before


def test_edits_are_rate_limited(app, pair, settings):
    author, post = app.user(pair[1]), pair[1].publish()
    settings.FEEDSITE_RATE_LIMITS, settings.FEEDSITE_POSTS_PER_MINUTE = True, 1

    author.edit(post, content="One")

    assert author.refusal("PATCH", f"/v1/posts/{post}", {"content": "Two"}) == (429, "rate_limited")


def test_an_upsert_creates_a_post_and_then_replaces_its_body(pair):
    author = pair[1]

    created = author.call("PUT", UPSERT, {"content": "Open", "data": {"a": 1}, "tags": ["x"]})
    edited = author.call("PUT", UPSERT, {"content": "Merged"})

    item = edited.json()
    assert (created.status_code, edited.status_code) == (201, 200)
    assert author.feed() == [created.json()["id"]] == [item["id"]]
    assert (item["external_id"], item["content"]) == ("pr-1", "Merged")
    assert (item["data"], item["tags"]) == ({}, [])


def test_the_same_upsert_again_changes_nothing(app, pair):
    reader, author = pair
    app.group("repo", members=[author])
    body = {
        "type": "pr",
        "data": {"n": 1},
        "to": ["repo", "author"],
        "mentions": ["reader"],
        "tags": ["x"],
        "quote_of": reader.publish(),
        "aggregate_key": "k",
        "except": ["reader"],
        "created_at": "2024-05-01T10:00:00.123456+02:00",
    }
    first = author.put(UPSERT, body)
    cursor = app.server.get("/v1/events")["next"]

    assert author.put(UPSERT, body) == first
    assert app.server.get("/v1/events", cursor=cursor)["items"] == []


def test_concurrent_upserts_make_one_post(pair):
    author = pair[1]

    answers = at_once([partial(author.call, "PUT", UPSERT, {"content": str(n)}) for n in range(6)])

    assert sorted(answer.status_code for answer in answers) == [200] * 5 + [201]
    assert list({answer.json()["id"] for answer in answers}) == author.feed()


def test_of_two_authors_who_upsert_one_id_at_once_one_is_refused(pair):
    answers = at_once([partial(one.call, "PUT", UPSERT, {"content": "x"}) for one in pair])

    outcomes = {answer.status_code: answer.json().get("code") for answer in answers}
    assert outcomes == {201: None, 409: "external_id_taken"}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("type", "issue"),
        ("to", ["repo"]),
        ("audience", "followers"),
        ("except", ["reader"]),
        ("reply_to", "ext:other"),
        ("quote_of", "ext:other"),
        ("aggregate_key", "k"),
        ("created_at", "2024-05-01T10:00:00Z"),
    ],
)
def test_an_upsert_refuses_a_change_that_an_edit_cannot_make(app, pair, field, value):
    author = pair[1]
    app.group("repo", members=[author])
    author.publish(external_id="other")
    before = author.put(UPSERT, {"content": "Old"})

    problem = author.call("PUT", UPSERT, {"content": "New", field: value}).json()

    assert (problem["status"], problem["code"], problem["field"]) == (422, "not_editable", field)
    assert author.get(UPSERT) == before


def test_an_upsert_does_not_put_a_post_back_on_a_timeline(app, pair):
    author, body = pair[1], {"content": "Old", "to": ["repo", "author"]}
    app.group("repo", members=[author])
    author.put(UPSERT, body)
    app.server.delete("/v1/accounts/repo/posts/ext:pr-1")

    assert author.put(UPSERT, body | {"content": "New"})["to"] == ["author"]


def test_an_upsert_needs_the_server_key_an_author_and_an_external_id(app, pair):
    author, body = pair[1], {"content": "x"}

    assert app.user(author).refusal("PUT", UPSERT, body) == (403, "server_key_required")
    assert app.server.refusal("PUT", UPSERT, body) == (400, "account_required")
    assert author.refusal("PUT", UPSERT, body | {"external_id": "2"}) == (422, "invalid_field")
    for path in ("123", "ext:"):
        assert author.refusal("PUT", f"/v1/posts/{path}", body) == (422, "invalid_field")
    assert author.refusal("PUT", f"/v1/posts/ext:{'x' * 201}", body) == (422, "too_long")


def test_a_deleted_posts_external_id_can_be_published_again(pair):
    author = pair[1]
    first = author.publish(external_id="pr-1")
    author.delete(UPSERT)
    second = author.publish(external_id="pr-1")
    author.delete(UPSERT)

    third = author.call("PUT", UPSERT, {"content": "x"})

    assert third.status_code == 201
    assert author.feed() == [third.json()["id"]] == [author.get(UPSERT)["id"]]
    assert len({first, second, third.json()["id"]}) == 3


def test_an_import_does_not_bring_back_a_deleted_post(pair, tmp_path):
    author, file = pair[1], tmp_path / "posts.csv"
    file.write_text("id,author,content,created_at\npr-1,author,Old,2024-05-01T10:00:00Z\n")
    for _ in range(2):
        author.publish(external_id="pr-1")
        author.delete(UPSERT)

    call_command("import", "posts", str(file), stdout=io.StringIO())

    assert author.feed() == []


def test_an_upserts_body_stays_valid_after_the_accounts_that_it_names_are_erased(app):
    author, *_ = app.accounts("author mentioned excepted")
    app.group("repo", posting="anyone")
    body = {"content": "Open", "to": ["repo", "author"], "mentions": ["mentioned"]}
    body["except"] = ["excepted"]
    author.put("/v1/posts/ext:1", body)
    for handle in ("repo", "mentioned", "excepted"):
        app.server.delete(f"/v1/accounts/{handle}")

    for content in ("Before the worker", "After it"):
        item = author.put("/v1/posts/ext:1", body | {"content": content})
        assert (item["content"], item["to"], item["mentions"]) == (content, ["author"], [])
        app.catch_up()
