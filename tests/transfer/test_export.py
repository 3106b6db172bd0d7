"""Exporting a site that has everything in it, and importing that into an empty one."""

import io
import json
import re
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from hashlib import sha256
from unittest import mock

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import Account
from accounts.site_export import TABLES
from core import ids
from core.models import Pass
from feeds.models import PulledAuthor
from feedsite.transfer.batch import execute
from feedsite.transfer.snapshot import exporting, manifest, restoring
from posts.models import Post
from ranking import affinity
from tests.app import Caller, at_once
from tests.factories import RankerFactory
from tests.transfer.factories import MediaFileFactory, UploadFactory

ODD_DATA = '{ "b":1.0,\n\t"a": 12345678901234567890123, "a":"\\u00e9\\\\." }'
ODD_TEXT = '=1+1,"x"\\N\r\n\\.\n\x01\x02 é \U0001f600'
LISTS = ["follow-requests", "blocks", "mutes", "likes", "saves", "notifications"]


def feedsite(*arguments):
    stdout = io.StringIO()
    call_command(*map(str, arguments), stdout=stdout)
    return stdout.getvalue()


def exported(folder):
    feedsite("export", folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@contextmanager
def interrupted(module, function):
    with (
        mock.patch.object(module, function, side_effect=KeyboardInterrupt),
        pytest.raises(CommandError, match="Interrupted"),
    ):
        yield


def erase(app, handle):
    app.server.delete(f"/v1/accounts/{handle}")
    execute("UPDATE core_job SET not_before = now()")
    app.catch_up()


def fill(app, run_import):
    """Put something in every table, and return the accounts that can read."""
    tomorrow = timezone.now() + timedelta(days=1)
    zoe, ben, cy, dee, troll, gone = app.accounts("zoe ben cy dee troll gone")
    shy = app.account("007", name=ODD_TEXT, private=True, avatar_url="https://a.example/1.png")
    app.server.put("/v1/accounts/zoe", f'{{"data": {ODD_DATA}}}'.encode())
    for follower in (dee, ben, cy, gone):
        follower.follow(shy, zoe, troll)
    shy.put("/v1/me/follow-requests/ben")
    run_import("posts", "id,author,content,created_at,media\nold,zoe,Old,2020-01-01,http://a/b.png")
    first = zoe.publish(ODD_TEXT, external_id="first", **{"except": ["gone", "cy"]})
    body = f'{{"content": "Data", "data": {ODD_DATA}}}'.encode()
    second = zoe.ok("POST", "/v1/me/feed", body, headers={"Idempotency-Key": "k"})["post_id"]
    deleted, rude = zoe.publish(external_id="deleted"), troll.publish()
    shy.publish()
    zoe.publish(audience="followers")
    ben.publish(reply_to=first)
    ben.publish(reply_to=deleted)
    dee.publish(reply_to=gone.publish())
    ben.repost(second)
    zoe.delete(f"/v1/posts/{deleted}")
    for post in (second, first, "ext:old"):
        ben.add("likes", post)
        dee.add("saves", post)
    dee.add("likes", first)
    dee.add("hidden", second)
    cy.add("mutes", troll, {"until": tomorrow.isoformat()})
    cy.add("mutes", ben)
    cy.add("blocks", dee)
    for reporter in (ben, dee):
        reporter.ok("POST", "/v1/reports", {"post_id": rude, "reason": ODD_TEXT})
    ben.ok("POST", "/v1/reports", {"account_id": "cy", "reason": "Spam"})
    fill_groups(app, zoe, ben, dee, gone)
    badge = f'{{"type": "badge", "actor": "ben", "post_id": "{first}", "data": {ODD_DATA}}}'
    path, key = "/v1/accounts/zoe/notifications", {"Idempotency-Key": "k"}
    sent = app.server.ok("POST", path, badge.encode(), headers=key)
    zoe.put(f"/v1/me/notifications/{sent['id']}/read")
    app.take_down(rude)
    app.suspend("troll")
    app.suspend("gone")
    for _ in range(2):
        erase(app, "gone")
        app.account("gone").publish()
    erase(app, "gone")

    owner = Account.objects.get(handle="zoe")
    picture = {"key": "media/a.png", "content_type": "image/png", "width": 2, "height": 1}
    Post.objects.filter(id=second).update(media=[picture | {"alt": ""}])
    MediaFileFactory(key="media/a.png", owner=owner, post_id=second)
    UploadFactory(owner=owner, expires_at=tomorrow, review_at=tomorrow)
    scores = {"score": 0.1 + 0.2, "incumbent_score": 1e-20, "events": 9, "held_out_events": 3}
    RankerFactory(weights={"w": [0.1, -1e-30]}, **scores)
    app.server.put("/v1/webhooks/backend", {"url": "http://127.0.0.1/", "types": ["like.created"]})
    app.server.put("/v1/struck-tags/Été")
    cy.remove("suggestions", dee)
    return zoe, ben, cy, dee, shy


def fill_groups(app, zoe, ben, dee, gone):
    club = app.account("club", kind="group", posting="anyone", discoverable=False)
    inner = app.account("inner", kind="group", private=True, posting="admins")
    closed = app.account("closed", kind="group", posting="anyone")
    ben.follow(club)
    dee.follow(club)
    app.server.put("/v1/accounts/inner/admins/zoe")
    zoe.publish(to=["inner"])
    inner.publish()
    fields = {"type": "run", "aggregate_key": "k", "mentions": ["gone", "dee", "ben"]}
    run = zoe.publish("#One", to=["club", "zoe"], external_id="run", tags=["Two"], **fields)
    ben.publish("#Two", to=["club"], quote_of=run, **fields)
    ben.publish(reply_to=dee.publish(reply_to=run), tags=[])
    dee.repost(run)
    gone.publish(to=["club"])
    app.server.delete(f"/v1/accounts/club/posts/{dee.publish(to=['club'])}")
    dee.publish(to=[closed.id])
    erase(app, closed.id)
    dee.ok("POST", "/v1/reports", {"post_id": run, "reason": "Wrong"})
    zoe.ok("PATCH", f"/v1/posts/{run}", {"content": "Edited", "mentions": ["ben"]})


def all_answers(app, readers):
    def items(caller, path, **query):
        if caller.call("GET", path).status_code == 404:
            return None
        return [item for page in caller.pages(path, **query) for item in page["items"]]

    answers = {"reports": items(app.server, "/v1/reports")}
    answers["admins"] = items(app.server, "/v1/accounts/inner/admins")
    for reader in readers:
        paths = [f"/v1/me/{name}" for name in LISTS]
        paths += [f"/v1/accounts/zoe/{name}" for name in ("posts", "followers")]
        paths += [f"/v1/accounts/{reader.id}/{name}" for name in ("posts", "following")]
        paths += ["/v1/accounts/club/posts", "/v1/tags/two/posts", "/v1/posts/ext:run/replies"]
        paths += [f"/v1/posts/ext:first/{name}" for name in ("replies", "likes")]
        answers[reader.id] = {path: items(reader, path) for path in paths} | {
            "feed": items(reader, "/v1/me/feed", order="latest", limit=3),
            "club": reader.get("/v1/accounts/club"),
            "ranked": sorted(reader.feed(order="ranked")),
        }
    return answers


def test_a_restored_site_has_the_same_answers_and_the_same_files(
    app, run_import, tmp_path, low_threshold
):
    readers = fill(app, run_import)
    revoked = Caller(app.token("dee"))
    app.server.delete("/v1/accounts/dee/tokens")
    before, files = all_answers(app, readers), exported(tmp_path / "first")
    assert all(files.values())
    assert len(before["ben"]["/v1/tags/two/posts"]) == 2
    assert b'"id":"2/,%s"' % sha256(b"gone").hexdigest().encode() in files["accounts.jsonl"]

    app.wipe()
    affinity.refresh()
    summary = feedsite("import", tmp_path / "first")

    assert "likes: 4 added, 0 already present" in summary
    assert exported(tmp_path / "second") == files
    assert all_answers(app, readers) == before
    assert Pass.objects.get().full_requested
    assert PulledAuthor.objects.filter(account__handle="zoe").exists()
    assert ODD_DATA.encode() in readers[0].call("GET", "/v1/accounts/zoe").content
    assert revoked.call("GET", "/v1/me/feed").status_code == 401
    assert "was erased" in run_import("accounts", "id\ngone\n").refusals[0]
    again = run_import("posts", "id,author,content,created_at\ndeleted,zoe,Back,2020-01-01\n")
    assert again.summary.startswith("0 added, 1 already present")
    feedsite("audit")


def test_a_restored_site_keeps_working(app, run_import, tmp_path):
    zoe, ben, *_ = fill(app, run_import)
    feedsite("export", tmp_path / "site")
    app.wipe()
    for table in ("moderation_case", "moderation_report", "moderation_auditentry"):
        execute(f"ALTER TABLE {table} ALTER id RESTART")
    feedsite("import", tmp_path / "site")
    highest = max(apps.get_model("moderation.Case").objects.values_list("id", flat=True))
    since = ben.page()["since"]

    post = zoe.publish()
    app.catch_up()

    assert ben.poll(since)[0] == [post]
    app.account("new").ok("POST", "/v1/reports", {"post_id": post, "reason": "Dull"})
    assert apps.get_model("moderation.Case").objects.get(post=post).id > highest
    assert app.account("gone").get("/v1/accounts/gone/posts")["items"] == []


def test_every_table_is_exported_or_left_out_on_purpose():
    others = ("django.", "axes.", "core.", "feedsite.")
    models = {
        m for m in apps.get_models() if not (m.__module__.startswith(others) or m._meta.proxy)
    }

    left_out = {model.__name__ for model in models - {table.model for table in TABLES}}

    assert left_out == {
        "Counter",
        "Affinity",
        "Activity",
        "PartnerList",
        "ChangedAccount",
        "Training",
        "Site",
        "PulledAuthor",
        "TimelineEntry",
        "InboxProgress",
        "StreamCount",
        *("TrendingPost", "TrendingTag", "PopularAccount"),
    }


def test_an_export_is_a_consistent_snapshot(app, tmp_path):
    author = app.account("author")
    early = author.publish()

    def write_meanwhile(table, _entry):
        if table.name == "accounts":
            at_once([lambda: app.account("late").publish()])

    exporting.export(tmp_path, on_file=write_meanwhile)

    lines = (tmp_path / "posts.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == [early]


def test_new_ids_are_above_those_of_a_site_whose_clock_was_ahead(app, tmp_path):
    author = app.account("author")
    ahead = ids.first_at(timezone.now() + timedelta(seconds=1))
    Post.objects.filter(id=author.publish()).update(id=ahead)
    feedsite("export", tmp_path)
    app.wipe()

    feedsite("import", tmp_path)

    assert ids.generate() > ahead
    execute("ALTER SEQUENCE last_id RESTART")


def test_an_erasure_that_was_under_way_is_finished(app, tmp_path):
    app.account("leaver").publish()
    app.server.delete("/v1/accounts/leaver")
    feedsite("export", tmp_path)
    app.wipe()

    feedsite("import", tmp_path)
    app.catch_up()

    assert Post.objects.get().content == ""


@pytest.fixture
def folder(app, tmp_path):
    """The export of a small site, which has since been emptied."""
    app.account("author").publish()
    feedsite("export", tmp_path / "site")
    app.wipe()
    return tmp_path / "site"


def test_an_interrupted_import_leaves_nothing_and_a_repeat_adds_nothing(folder):
    with interrupted(restoring, "_latest_id"):
        feedsite("import", folder)
    assert "posts: 1 added" in feedsite("import", folder, "--dry-run")
    assert not Account.objects.exists()

    assert "posts: 1 added" in feedsite("import", folder)
    assert "posts: 0 added, 1 already present" in feedsite("import", folder)


def test_an_export_may_lack_only_a_table_that_was_added_later(folder):
    entries = json.loads((folder / manifest.NAME).read_text())
    del entries["audit_log.jsonl"]
    (folder / manifest.NAME).write_text(json.dumps(entries))
    (folder / "audit_log.jsonl").unlink()
    with pytest.raises(CommandError, match="other files"):
        feedsite("import", folder)

    later = [replace(t, is_optional=True) if t.name == "audit_log" else t for t in TABLES]
    with mock.patch.object(manifest, "TABLES", later):
        assert "posts: 1 added" in feedsite("import", folder)
        assert "posts: 0 added, 1 already present" in feedsite("import", folder)


def test_a_site_with_other_data_is_refused(app, folder):
    app.account("other")

    with pytest.raises(CommandError, match="holds other data"):
        feedsite("import", folder)

    assert not Post.objects.exists()


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("manifest.json", None, "not a finished export"),
        ("manifest.json", lambda text: text[:-9], "manifest.json is damaged"),
        ("manifest.json", lambda text: text.replace("audience", "circle"), "other files or col"),
        ("blocks.jsonl", None, "blocks.jsonl: No such file"),
        ("posts.jsonl", lambda text: "", "posts.jsonl was cut short or changed"),
    ],
)
def test_an_incomplete_export_is_refused(folder, file, change, cause):
    if change:
        (folder / file).write_text(change((folder / file).read_text()))
    else:
        (folder / file).unlink()

    with pytest.raises(CommandError, match=re.escape(cause)):
        feedsite("import", folder)

    assert not Account.objects.exists()


def test_an_export_overwrites_nothing_but_an_unfinished_one(app, tmp_path):
    app.account("author")
    (tmp_path / "accounts.jsonl").write_text("mine")
    with pytest.raises(CommandError, match="is not empty"):
        feedsite("export", tmp_path)
    assert (tmp_path / "accounts.jsonl").read_text() == "mine"

    with interrupted(manifest, "write"):
        feedsite("export", tmp_path / "site")

    assert exported(tmp_path / "site") == exported(tmp_path / "in one go")
    assert (tmp_path / "site" / "accounts.jsonl").stat().st_mode & 0o777 == 0o600
