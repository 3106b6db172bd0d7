"""Previews for files that were published without one."""

from unittest import mock

import pytest
from django.db import connection

from core.jobs import outbox
from core.models import Job
from posts import versions
from posts.media import backfill
from posts.media.cleaning import make_preview
from posts.media.storage import storage
from posts.models import MediaFile, Post
from tests.media import samples
from tests.media.backends import later, media_of, with_previews
from tests.transfer.test_export import feedsite
from tests.upgrade.test_format_1 import import_the_export, migrate_the_dump

PNG = samples.png()


@pytest.fixture
def old_post(app, asha):
    """Publish a file, and leave it as a release without previews stored it."""

    def publish(backend, data=PNG):
        post, _ = backend.publish(asha, data)
        app.catch_up()
        file = MediaFile.objects.get(post=post)
        with storage() as files:
            files.delete(file.preview_keys[-1])
        with connection.cursor() as cursor:
            cursor.execute(
                "UPDATE posts_mediafile SET placeholder = NULL, preview_at = DEFAULT "
                "WHERE key = %s",
                [file.key],
            )
        [entry] = Post.objects.get(id=post).media
        del entry["placeholder"], entry["media_id"]
        Post.objects.filter(id=post).update(media=[entry])
        versions.bump(int(post))
        assert media_of(asha, post)[0]["preview_url"] is None
        return post, file

    return publish


def run_backfill(app):
    backfill.sweep()
    app.catch_up()


def test_pictures_and_videos_get_previews_and_are_not_shown_as_edited(
    app, asha, backend, old_post, tmp_path
):
    posts = [old_post(backend, data)[0] for data in (PNG, samples.mp4(tmp_path / "a"))]
    before = [asha.get(f"/v1/posts/{post}") for post in posts]

    run_backfill(app)

    for post, item in zip(posts, before, strict=True):
        [file] = media_of(asha, post)
        _, headers, _ = backend.fetch(file["preview_url"])
        assert (headers["Content-Type"], headers["Cache-Control"][:6]) == ("image/webp", "public")
        item["media"][0] |= {name: file[name] for name in ("preview_url", "placeholder")}
        assert asha.get(f"/v1/posts/{post}") == item
        assert len(file["placeholder"]) == 28
    backfill.sweep()
    assert not Job.objects.exists()


def test_the_preview_of_a_withheld_file_is_withheld(app, asha, backend, old_post):
    post, file = old_post(backend)
    app.take_down(post)
    app.catch_up()

    run_backfill(app)

    assert backend.keys() == with_previews(file.withheld_key)
    app.take_down(post, False)
    app.catch_up()
    assert backend.fetch(media_of(asha, post)[0]["preview_url"]).status == 200


def test_a_post_that_is_deleted_meanwhile_leaves_no_preview(app, asha, disk, old_post):
    post, _ = old_post(disk)

    def delete_and_make(*paths):
        Post.objects.filter(id=post).update(deleted_at="2020-01-01T00:00Z", media=None)
        return make_preview(*paths)

    with mock.patch.object(backfill, "make_preview", delete_and_make):
        run_backfill(app)

    assert disk.keys() == []
    assert not MediaFile.objects.exists()
    assert not Job.objects.exists()


def test_it_goes_on_after_any_slice(app, asha, disk, old_post):
    posts = [old_post(disk)[0] for _ in range(2)]
    app.catch_up()

    for _ in range(4):
        Job.objects.all().delete()
        backfill.sweep()
        assert outbox.run_next_slice()

    assert all(media_of(asha, post)[0]["preview_url"] for post in posts)


def test_a_damaged_file_is_tried_once_and_a_missing_one_four_times(app, asha, disk, old_post):
    (good, _), (_, damaged), (_, missing) = (old_post(disk) for _ in range(3))
    (disk.folder / damaged.key).write_bytes(PNG[:40])
    (disk.folder / missing.key).unlink()

    for day in range(6):
        with later(days=2 * day):
            run_backfill(app)

    assert media_of(asha, good)[0]["preview_url"]
    rows = MediaFile.objects.order_by("post").values_list("preview_failures", "preview_at")
    assert list(rows) == [(0, None), (1, None), (4, None)]

    (disk.folder / missing.key).write_bytes(PNG)
    backfill.retry_failed()
    run_backfill(app)
    assert media_of(asha, missing.post_id)[0]["preview_url"]


def test_an_outage_of_storage_is_not_counted_against_a_file(app, asha, backend, old_post):
    post, _ = old_post(backend)

    with backend.down():
        run_backfill(app)
    assert MediaFile.objects.get().preview_failures == 0
    with later(minutes=2):
        run_backfill(app)

    assert media_of(asha, post)[0]["preview_url"]


@pytest.mark.parametrize("load", [migrate_the_dump, import_the_export])
def test_the_files_of_the_first_release_get_previews(app, disk, load):
    (disk.folder / "media").mkdir(parents=True)
    (disk.folder / "media/fine.png").write_bytes(PNG)
    load()
    app.flush()

    run_backfill(app)

    [file] = media_of(app.server, MediaFile.objects.get(key="media/fine.png").post_id)
    assert disk.fetch(file["preview_url"]).status == 200
    feedsite("audit")
