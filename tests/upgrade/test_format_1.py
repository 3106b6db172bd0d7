"""A database and an export of format 1, both of one small site, open whole in this release.

`answers.json` has what the release that made them answered. Never change these files.
"""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection
from django.utils import timezone

from accounts.models import Account
from core.paging import PageRequest
from moderation import search
from posts.media import cleanup
from posts.models import IdempotencyKey
from tests.api.test_erasure import stored_copies
from tests.app import Caller
from tests.transfer.test_export import feedsite

FOLDER = Path(__file__).parent / "format_1"
ANSWERS = json.loads((FOLDER / "answers.json").read_text())


def migrate_the_dump(folder=FOLDER):
    with connection.cursor() as cursor:
        cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        cursor.execute((folder / "database.sql").read_text())
    connection.close()
    feedsite("migrate")


def import_the_export(folder=FOLDER):
    feedsite("import", folder / "export")


def only_as_in(earlier, answer):
    """Return the answer without the fields that have been added since."""
    if isinstance(earlier, dict):
        return {name: only_as_in(value, answer[name]) for name, value in earlier.items()}
    if isinstance(earlier, list):
        return [only_as_in(*pair) for pair in zip(earlier, answer, strict=True)]
    return answer


@pytest.mark.parametrize("load", [migrate_the_dump, import_the_export])
def test_the_site_gives_the_same_answers_and_follows_the_present_rules(app, tmp_path, load):
    load()
    app.flush()
    app.catch_up()

    for viewer, pages in ANSWERS["pages"].items():
        for path, items in pages.items():
            page = Caller(settings.FEEDSITE_SERVER_KEY, viewer).get(path, order="latest")
            assert only_as_in(items, page["items"]) == items
    assert not app.account("asha").sees("ext:private-reply")
    assert [
        post.external_id for post in search.PostSearch.read("привет").find(PageRequest(5)).items
    ] == ["first"]
    assert stored_copies(app, "mail.example") == []
    feedsite("audit")

    (file := tmp_path / "posts.csv").write_text(
        "id,author,content,created_at\nmail.example/1,asha,Back,2020-01-01\n"
    )
    assert "0 added" in feedsite("import", "posts", file)


@pytest.mark.parametrize("load", [migrate_the_dump, import_the_export])
def test_only_a_visible_file_stays_at_a_key_that_can_be_guessed(app, settings, tmp_path, load):
    settings.FEEDSITE_DATA = tmp_path
    keys = ["media/fine.png", "withheld/media/rude.png", "uploads/staged"]
    for key in keys:
        (tmp_path / "files" / key).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "files" / key).write_text(key)

    load()
    cleanup.sweep()
    app.catch_up()

    stored = [path for path in tmp_path.glob("files/**/*") if path.is_file()]
    assert {path.read_text() for path in stored} == set(keys)
    assert [key for key in keys if (tmp_path / "files" / key).exists()] == keys[:1]


def copy_with(folder, *, old, new):
    """Copy the dump and the export, with other text in a post."""
    shutil.copytree(FOLDER, folder)
    posts, manifest = folder / "export/posts.jsonl", folder / "export/manifest.json"
    for file in (folder / "database.sql", posts):
        file.write_text(file.read_text().replace(old, new))
    entries = json.loads(manifest.read_text())
    entries[posts.name]["sha256"] = sha256(posts.read_bytes()).hexdigest()
    manifest.write_text(json.dumps(entries))
    return folder


@pytest.mark.parametrize("load", [migrate_the_dump, import_the_export])
def test_tags_are_found_once_accounts_are_discoverable_and_a_retry_replays(app, tmp_path, load):
    load(copy_with(tmp_path / "site", old="An old post", new="An old #Café"))
    app.flush()
    stranger, asha = app.account("stranger"), app.account("asha")

    assert [account.handle for account in Account.objects.filter(discoverable=True)] == ["stranger"]
    assert stranger.all_ids("/v1/tags/café/posts") == []
    with connection.cursor() as cursor:
        cursor.execute("UPDATE accounts_account SET discoverable = true")
    [item] = stranger.get("/v1/tags/café/posts")["items"]
    assert (item["external_id"], item["tags"], item["to"]) == ("old", ["Café"], ["asha"])

    IdempotencyKey.objects.update(created_at=timezone.now())
    retry = asha.ok("POST", "/v1/me/feed", {"content": "Second"}, headers={"Idempotency-Key": "k"})
    assert retry["post_id"] == "1886456514857664512"


def test_a_stored_event_cursor_goes_on_where_it_was(app):
    migrate_the_dump()

    events = app.server.get("/v1/events", cursor=ANSWERS["event_cursor"])["items"]

    assert [(event["type"], event["account_id"]) for event in events] == [
        ("account.erased", "leaver@mail.example"),
        ("post.created", "ben"),
    ]
