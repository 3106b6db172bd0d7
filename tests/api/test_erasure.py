import io
import json

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models.functions import Now

from accounts import erasure, personal_data
from accounts.models import GroupAdmin
from accounts.queries import get
from core.jobs import outbox
from core.models import Job
from posts import hydration
from posts.models import Like
from social.models import Block, Follow, FollowRequest, Mute
from tests.app import Caller, ids_of

SECRET = "something private"
WORD = "confidential"
POST_FIELDS = "type to mentions tags aggregate_key external_id edited_at in_reply_to quote_id"


@pytest.fixture
def leaver(app, pair, monkeypatch):
    """The account to erase. It has data of every kind, and all of it is in the reader's caches."""
    monkeypatch.setattr(erasure, "BATCH_SIZE", 2)
    monkeypatch.setattr(personal_data, "BATCH_SIZE", 2)
    reader, leaver = pair
    app.account("author", name=SECRET, data={"bio": SECRET})
    blocked, muted, private = *app.accounts("blocked muted"), app.account("private", private=True)
    leaver.follow(reader, private)
    leaver.add("blocks", blocked)
    leaver.add("mutes", muted)
    muted.add("mutes", leaver)
    for post in reader.publish_many(3):
        for kind in ("likes", "saves", "hidden", "reposts"):
            leaver.add(kind, post)
        leaver.publish(SECRET, reply_to=post)
        leaver.publish(SECRET, data={"note": SECRET}, **{"except": ["muted"]})
    leaver.ok("POST", "/v1/reports", {"account_id": "blocked", "reason": SECRET})
    app.catch_up()
    for viewer in (reader, leaver):
        viewer.feed(order="ranked", limit=2)
    return leaver


def stored_copies(app, secret=SECRET):
    """Return the tables and Redis keys that contain the secret."""
    with connection.cursor() as cursor:
        cursor.execute(
            " UNION ".join(
                f"SELECT '{table}' FROM {table} t WHERE t::text LIKE '%{secret}%'"
                for table in (model._meta.db_table for model in apps.get_models())
            )
        )
        tables = [table for (table,) in cursor.fetchall()]
    values = {key: app.caches.get(key) for key in app.caches.scan_iter(_type="string")}
    return tables + [key for key, value in values.items() if secret.encode() in value]


def test_an_erased_account_is_gone_from_cached_feeds_at_once_with_no_worker(app, pair, leaver):
    reader, with_token = pair[0], Caller(app.token("author"))
    with_token.page()

    for _ in range(2):
        app.server.delete("/v1/accounts/author")

    assert {item["author"]["id"] for item in reader.page()["items"]} == {"reader"}
    assert reader.all_ids("/v1/accounts/reader/followers") == []
    assert app.server.refusal("GET", "/v1/accounts/author") == (404, "account_not_found")
    for method in ("GET", "POST"):
        assert with_token.refusal(method, "/v1/me/feed") == (401, "account_unknown")


def test_the_worker_removes_everything_and_corrects_others_counts(app, pair, leaver):
    reader, number = pair[0], get("author").id
    assert len(stored_copies(app)) > 3
    app.server.delete("/v1/accounts/author")

    outbox.run_next_slice()
    Job.objects.update(position=0)  # As if its progress were lost.
    app.catch_up()

    assert stored_copies(app) == []
    assert [key for _, key in app.all_keys() if key.endswith(b"}:%d" % number)] == []
    assert not any(m.objects.exists() for m in (Follow, FollowRequest, Block, Mute, Like))
    assert reader.get("/v1/accounts/reader")["counts"] == {
        "followers": 0,
        "following": 0,
        "posts": 3,
    }
    assert [set(item["counts"].values()) for item in reader.page()["items"]] == [{0}] * 3
    call_command("audit", stdout=io.StringIO())
    Job.objects.update(not_before=Now())
    app.catch_up()
    assert not Job.objects.exists()


@pytest.mark.parametrize("worker_was_first", [True, False])
def test_the_same_id_starts_empty_and_refuses_old_tokens(app, pair, leaver, worker_was_first):
    old = Caller(app.token("author"))
    app.server.delete("/v1/accounts/author")
    if worker_was_first:
        app.catch_up()

    recreated = app.account("author")
    post = recreated.publish()
    app.catch_up()

    assert recreated.feed() == Caller(app.token("author")).feed() == [post]
    assert recreated.get("/v1/accounts/author")["counts"] == {
        "followers": 0,
        "following": 0,
        "posts": 1,
    }
    assert post not in pair[0].feed()
    assert old.refusal("GET", "/v1/me/feed") == (401, "token_revoked")


@pytest.mark.parametrize("created_again", [False, True])
def test_an_erasure_removes_the_apps_ids_of_the_account_and_its_posts(
    app, monkeypatch, created_again
):
    monkeypatch.setattr(erasure, "BATCH_SIZE", 2)
    leaver = app.account("ann@mail.example")
    deleted, *_ = [leaver.publish(external_id=f"mail.example/{n}") for n in range(5)]
    leaver.feed()
    app.account(leaver.id, name="Ann").feed()
    leaver.delete(f"/v1/posts/{deleted}")
    places = [place[:5] for place in stored_copies(app, "mail.example")]
    assert (len(places), places.count(b"body:")) == (9, 5)

    app.server.delete("/v1/accounts/ann@mail.example")
    if created_again:
        app.account("ann@mail.example")
        app.server.delete("/v1/accounts/ann@mail.example")
    app.catch_up()

    assert stored_copies(app, "mail.example") == []


def test_only_the_server_key_erases(app, leaver):
    refusal = Caller(app.token("author")).refusal("DELETE", "/v1/accounts/author")

    assert refusal == (403, "server_key_required")


def test_a_deleted_posts_text_is_purged_by_a_worker_with_another_address(app, pair, settings):
    post = pair[1].publish(SECRET, data={"note": SECRET})
    assert pair[0].sees(post)

    pair[1].delete(f"/v1/posts/{post}")
    settings.FEEDSITE_PUBLIC_URL = settings.FEEDSITE_CDN_URL = "http://127.0.0.1:8112"
    app.catch_up()

    assert stored_copies(app) == []


def test_a_read_that_races_a_purge_does_not_put_the_text_back(app, pair, monkeypatch):
    post, load = pair[1].publish(SECRET), hydration._bodies._load

    def load_then_delete(posts):
        bodies = load(posts)
        pair[1].delete(f"/v1/posts/{post}")
        app.catch_up()
        return bodies

    monkeypatch.setattr(hydration._bodies, "_load", load_then_delete)
    assert pair[0].sees(post)

    assert stored_copies(app) == []


def test_the_export_is_rate_limited(app, settings):
    settings.FEEDSITE_RATE_LIMITS, settings.FEEDSITE_EXPORTS_PER_HOUR = True, 2
    app.account("asha")

    answers = [Caller(app.token("asha")).call("GET", "/v1/me/export") for _ in range(3)]

    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 3_500 < int(answers[-1]["Retry-After"]) <= 3_600


def test_the_export_holds_all_of_an_accounts_own_data_even_while_suspended(app, pair, leaver):
    timeline = ids_of(leaver.get("/v1/accounts/author/posts"))
    app.take_down(timeline[0])
    app.suspend("author")

    response = Caller(app.token("author")).call("GET", "/v1/me/export")
    data = json.loads(b"".join(response.streaming_content))

    assert data.pop("account")["data"] == {"bio": SECRET}
    assert {name: len(rows) for name, rows in data.items()} == {
        **dict.fromkeys(["replies", "likes", "saves", "hidden"], 3),
        **dict.fromkeys(["following", "followers", "requests_sent", "blocks", "mutes"], 1),
        "posts": 6,
        **dict.fromkeys(["requests_received", "admin_of", "admins", "dismissed_suggestions"], 0),
        "notifications": 1,
        "reports": 1,
    }
    newest = data["posts"][-1]
    assert (newest["id"], newest["content"], newest["except"]) == (timeline[0], SECRET, ["muted"])
    assert newest["taken_down_at"]
    assert data["blocks"][0]["id"] == "blocked"


def export_of(caller):
    return json.loads(b"".join(caller.call("GET", "/v1/me/export").streaming_content))


@pytest.fixture
def member(app, people, monkeypatch):
    """Ann, an admin of a club. Her posts use every field, are edited, and are in the caches."""
    monkeypatch.setattr(erasure, "BATCH_SIZE", 2)
    ann, bob, _ = people
    app.account("ann", data={"bio": WORD})
    app.group("club", members=people, admins=[ann])
    quoted = bob.publish(mentions=["ann", "cat"], external_id="quoted")
    fields = {"to": ["club", "ann"], "mentions": ["bob"], "tags": [WORD], "quote_of": quoted}
    for n in range(3):
        post = ann.publish(WORD, type="run", aggregate_key=WORD, external_id=str(n), **fields)
        bob.ok("POST", "/v1/reports", {"post_id": post, "reason": "Spam"})
        bob.item(post, include="author_data")
        ann.edit(post, content=f"{WORD} again")
    ann.publish(WORD, reply_to=bob.publish(reply_to=quoted))
    app.catch_up()
    bob.feed(include="author_data")
    return ann


def test_the_export_holds_every_field_of_a_post_and_the_groups_of_an_admin(app, member):
    data = export_of(member)

    for exported in (data["posts"][0], data["replies"][0]):
        item = member.item(exported["id"])
        for name in POST_FIELDS.split():
            assert exported[name] == item[name], name
    assert [group["id"] for group in data["admin_of"]] == ["club"]
    assert [admin["id"] for admin in export_of(app.account("club"))["admins"]] == ["ann"]


def test_erasing_a_member_removes_its_versions_quotes_mentions_and_role(app, people, member):
    bob = people[1]
    assert {"posts_postversion", "posts_timelineentry"} <= set(stored_copies(app, WORD))

    app.server.delete("/v1/accounts/ann")
    app.catch_up()
    app.account("ann")

    quoted = bob.item("ext:quoted")
    assert stored_copies(app, WORD) == []
    assert (quoted["mentions"], quoted["counts"]["quotes"]) == (["cat"], 0)
    assert bob.get("/v1/accounts/club")["counts"]["posts"] == 0
    assert not GroupAdmin.objects.exists()
    call_command("audit", stdout=io.StringIO())


def test_erasing_a_group_leaves_its_members_posts_to_them(app, people, member):
    only_there, its_own = member.publish(to=["club"]), app.account("club").publish()

    app.server.delete("/v1/accounts/club")
    app.catch_up()
    again = app.group("club", members=people)

    assert [post["to"] for post in export_of(member)["posts"]] == [["ann"]] * 3 + [[]]
    assert member.sees(only_there)
    assert people[1].all_ids("/v1/posts", ids=f"{only_there},{its_own}") == []
    assert member.timeline(again) == []
    assert not GroupAdmin.objects.exists()
    call_command("audit", stdout=io.StringIO())


def test_deleting_an_edited_post_purges_all_its_versions(app, member):
    app.account("ann", data={})
    data = export_of(member)

    for post in data["posts"] + data["replies"]:
        member.delete(f"/v1/posts/{post['id']}")
    app.catch_up()

    assert stored_copies(app, WORD) == []


def test_an_erasures_slices_wait_for_the_disk_and_so_for_the_standbys(app, pair):
    def commit_mode(kind):
        Job.objects.filter(kind=kind).update(priority=-1)
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL synchronous_commit = on")
            outbox.run_next_slice()
            return cursor.execute("SHOW synchronous_commit").fetchone()[0]

    reader, author = pair
    author.publish()
    assert commit_mode("deliver_post") == "off"

    app.server.delete(f"/v1/accounts/{reader.id}")

    assert commit_mode(erasure.ERASE_ACCOUNT) == "on"
