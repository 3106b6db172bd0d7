"""Keeping, adding and removing a post's files in an edit."""

from unittest import mock

import pytest

from core.errors import NotFound
from posts.media import attaching, serving
from posts.models import MediaFile, Post, Upload
from tests.app import Caller
from tests.media import samples
from tests.media.backends import later, media_of, run_cleanup, with_previews

BLUE, GREEN = samples.png("blue"), samples.png("green")


def upload(backend, author, data=BLUE):
    return backend.upload(author, data)["media_id"]


def edit(author, post, *media_ids):
    return author.ok("PATCH", f"/v1/posts/{post}", {"media_ids": media_ids})["media"]


def refused_edit(author, post, *media_ids):
    return author.refusal("PATCH", f"/v1/posts/{post}", {"media_ids": media_ids})


def test_an_edit_keeps_adds_orders_and_removes_files(app, asha, backend):
    post = asha.publish(media_ids=[upload(backend, asha), upload(backend, asha)])
    kept, dropped = media_of(asha, post)

    added, same = edit(asha, post, upload(backend, asha, GREEN), kept["id"])
    app.catch_up()

    assert same == kept
    assert backend.fetch(added["url"]).body == GREEN
    assert backend.fetch(added["preview_url"]).headers["Cache-Control"].startswith("public")
    assert backend.fetch(dropped["url"]).status == backend.ABSENT
    assert backend.keys() == with_previews(*(f["key"] for f in Post.objects.get().media))
    assert edit(asha, post) == []
    app.catch_up()
    assert backend.keys() == []


def test_on_local_disk_a_removed_file_is_gone_with_no_worker(asha, disk):
    post, _ = disk.publish(asha, BLUE)
    [file] = media_of(asha, post)

    edit(asha, post)

    assert [disk.fetch(file[url]).status for url in ("url", "preview_url")] == [404, 404]


def test_the_same_upsert_changes_nothing_after_its_upload_is_gone(app, asha, disk, settings):
    backend = Caller(settings.FEEDSITE_SERVER_KEY, "asha")
    body = {"media_ids": [upload(disk, asha)]}
    first = backend.ok("PUT", "/v1/posts/ext:run", body)
    assert backend.ok("PUT", "/v1/posts/ext:run", body) == first

    with later(hours=3):
        run_cleanup(app)

    assert not Upload.objects.exists()
    assert backend.ok("PUT", "/v1/posts/ext:run", body) == first
    assert first["edited_at"] is None


def test_an_edit_names_only_its_own_posts_files_and_each_once(asha, disk):
    media_id = upload(disk, asha)
    post, (other, _) = asha.publish(media_ids=[media_id]), disk.publish(asha, GREEN)
    [file] = media_of(asha, post)

    assert refused_edit(asha, other, file["id"]) == (422, "media_unknown")
    assert refused_edit(asha, other, media_id) == (409, "media_used")
    assert refused_edit(asha, post, file["id"], media_id) == (422, "invalid_field")
    assert refused_edit(asha, post, file["id"], file["id"]) == (422, "invalid_field")
    assert media_of(asha, post) == [file]


def test_imported_files_can_be_kept_and_dropped(asha, disk):
    unknown = {"content_type": None, "width": None, "height": None, "alt": ""}
    post = asha.publish()
    urls = [f"https://example.com/{name}.png" for name in "ab"]
    Post.objects.filter(id=post).update(media=[unknown | {"url": url} for url in urls])
    _, second = media_of(asha, post)

    kept, added = edit(asha, post, second["id"], upload(disk, asha))

    assert (kept, kept["url"]) == (second, urls[1])
    assert disk.fetch(added["url"]).body == BLUE


@pytest.mark.parametrize("step", ["_unused_uploads", "clean"])
def test_an_edit_that_an_equal_one_overtakes_succeeds(app, asha, disk, step):
    post, media_id, run_step = asha.publish(), upload(disk, asha), getattr(attaching, step)

    def be_overtaken(*arguments):
        with mock.patch.object(attaching, step, run_step):
            edit(asha, post, media_id)
        return run_step(*arguments)

    with mock.patch.object(attaching, step, be_overtaken):
        [file] = edit(asha, post, media_id)

    with later(hours=3):
        run_cleanup(app)
    assert disk.fetch(file["url"]).body == BLUE
    assert len(disk.keys()) == 2


def test_an_edit_cannot_keep_a_file_that_another_has_just_removed(asha, disk):
    post, _ = disk.publish(asha, BLUE)
    [file], clean = media_of(asha, post), attaching.clean

    def be_overtaken(*paths):
        edit(asha, post)
        return clean(*paths)

    with mock.patch.object(attaching, "clean", be_overtaken):
        assert refused_edit(asha, post, file["id"], upload(disk, asha)) == (422, "media_unknown")


def test_moderators_keep_a_reported_file_until_its_post_is_deleted(app, asha, backend):
    post, url = backend.publish(asha, BLUE)
    [attachment], file = media_of(asha, post), MediaFile.objects.get()
    app.account("ben").ok("POST", "/v1/reports", {"post_id": post, "reason": "spam"})

    edit(asha, post)
    app.catch_up()

    assert backend.fetch(url).status == backend.ABSENT
    assert backend.keys() == with_previews(file.withheld_key)
    assert refused_edit(asha, post, attachment["id"]) == (422, "media_unknown")
    with serving.copy_for_moderator(file.key)[0] as copy:
        assert copy.read() == BLUE

    asha.delete(f"/v1/posts/{post}")
    with pytest.raises(NotFound):
        serving.copy_for_moderator(file.key)
    app.catch_up()
    assert backend.keys() == []
