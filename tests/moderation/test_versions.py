"""Moderators see a reported post as it was, whatever its author does to it afterwards."""

import pytest

from moderation.admin import base
from posts.models import PostVersion
from tests.api.test_erasure import SECRET, stored_copies
from tests.app import costs
from tests.media import samples
from tests.media.backends import OnDisk
from tests.moderation.staff import CONSOLE, queue, report


def edit(author, post, **changes):
    author.ok("PATCH", f"/v1/posts/{post}", changes)


def test_each_report_names_the_version_that_it_found(app, moderator):
    author, a, b, c = app.accounts("author a b c")
    post = author.publish("Before any report")
    edit(author, post, content="An insult #one", data={"n": 1}, mentions=["a"])
    report(a, post)
    edit(author, post, content="Between the reports")
    edit(author, post, content="A threat", data={"n": 2}, mentions=["b"], tags=["two"])
    report(b, post)
    edit(author, post, content="Kittens", data={}, mentions=[], tags=[])
    report(c, post)

    [case] = queue(app)
    assert [(one["reporter_id"], one["version"]) for one in case["reports"]] == [
        ("c", 4),
        ("b", 3),
        ("a", 1),
    ]
    fields = ("number", "content", "data", "tags", "mentions")
    assert [tuple(version[name] for name in fields) for version in case["versions"]] == [
        (1, "An insult #one", {"n": 1}, ["one"], ["a"]),
        (2, "Between the reports", {"n": 1}, [], ["a"]),
        (3, "A threat", {"n": 2}, ["two"], ["b"]),
        (4, "Kittens", {}, [], []),
    ]
    assert [version["replaced_at"] is None for version in case["versions"]] == [0, 0, 0, 1]
    review = moderator.screen(f"case/{case['id']}").text
    for text in ("An insult", "A threat", "#two", "Kittens", "Version 3", "Edited"):
        assert text in review
    whole = moderator.screen(f"moderatedpost/{post}").text
    assert "Between the reports" in whole
    assert "Before any report" not in whole


def test_many_edits_do_not_hide_what_was_reported(app, moderator, monkeypatch):
    author, a, b = app.accounts("author a b")
    post = author.publish("Text 1.")
    report(a, post)
    for number in range(2, 16):
        edit(author, post, content=f"Text {number}.")
        if number == 3:
            report(b, post)

    assert [one["number"] for one in queue(app)[0]["versions"]] == [1, 3, *range(6, 16)]
    assert "Text 3." in moderator.screen("case").text
    monkeypatch.setattr(base, "PAGE_SIZE", 8)
    first = moderator.screen(f"moderatedpost/{post}").context["page"]
    rest = moderator.screen(f"moderatedpost/{post}", past=first.last_key).context["page"]
    assert [one.content for one in first.items + rest.items] == [f"Text {n}." for n in range(1, 15)]
    assert rest.last_key is None


def test_a_dropped_file_is_shown_to_moderators_until_the_post_is_deleted(
    app, pair, moderator, settings, tmp_path
):
    settings.FEEDSITE_DATA = tmp_path
    (reader, author), disk, picture = pair, OnDisk(settings), samples.png()
    post, url = disk.publish(author, picture)
    file_url = f"{CONSOLE}/moderatedpost/file/media/{url.rpartition('/')[2]}"
    report(reader, post)
    edit(author, post, media_ids=[])
    app.catch_up()

    [case] = queue(app)
    assert [[file["url"] for file in one["media"]] for one in case["versions"]] == [[url], []]
    assert file_url in moderator.screen(f"case/{case['id']}").text
    assert (moderator.get(file_url).getvalue(), disk.fetch(url).status) == (picture, 404)
    author.delete(f"/v1/posts/{post}")
    assert moderator.get(file_url).status_code == 404


@pytest.mark.parametrize("path", ["/v1/posts/{post}", "/v1/accounts/author"])
def test_deletion_and_erasure_purge_every_version(app, pair, moderator, path):
    reader, author = pair
    post = author.publish(SECRET, data={"note": SECRET})
    report(reader, post)
    edit(author, post, content="Kittens", data={})
    app.catch_up()
    screens = ["case", f"case/{queue(app)[0]['id']}", f"moderatedpost/{post}"]
    assert all(SECRET in moderator.screen(screen).text for screen in screens)

    (app.server if "accounts" in path else author).delete(path.format(post=post))

    [case] = queue(app)
    assert (case["versions"], case["reports"][0]["version"]) == ([], None)
    assert not any(SECRET in moderator.screen(screen).text for screen in screens)
    app.catch_up()
    assert not PostVersion.objects.exists()
    assert stored_copies(app) == []


def test_an_erased_account_is_not_named_in_a_version(app, pair):
    reader, author = pair
    post = author.publish(mentions=[app.account("leaver").id, "reader"])
    report(reader, post)
    edit(author, post, mentions=[])

    app.server.delete("/v1/accounts/leaver")

    assert queue(app)[0]["versions"][0]["mentions"] == ["reader"]


def test_more_edited_posts_cost_no_more_queries(app, pair, moderator):
    reader, author = pair

    def cost_with(count):
        for _ in range(count):
            post = author.publish(mentions=["reader"])
            report(reader, post)
            edit(author, post, content="Edited")
        with costs() as spent:
            app.server.get("/v1/reports")
            moderator.screen("case")
            return spent()

    assert cost_with(1) == cost_with(4)
