"""Files whose keys can be guessed from their URL or `media_id`, as in older sites and exports."""

from importlib import import_module
from io import BytesIO

import pytest
from django.db import connection
from django.db.models.functions import Now

from accounts.models import Account
from posts.media import cleanup
from posts.media.storage import storage
from posts.models import MediaFile, Post, Upload
from tests.media import samples
from tests.media.backends import begin, later, media_of, run_cleanup, with_previews

BLUE, GREEN = samples.png("blue"), samples.png("green")


def migrate():
    with connection.cursor() as cursor:
        cursor.execute(import_module("posts.migrations.0009_review_media").MARK_FOR_REVIEW)


@pytest.fixture(params=[migrate, cleanup.review_all])
def upgrade(request, app):
    def run():
        request.param()
        run_cleanup(app)

    return run


def test_files_become_safe_and_can_be_restored(app, asha, backend, upgrade):
    (post, url), (_, bens_url), (_, cys_url) = (
        backend.publish(author, BLUE) for author in (asha, *map(app.account, ["ben", "cy"]))
    )
    app.catch_up()
    Post.objects.filter(id=post).update(taken_down_at=Now())
    Account.objects.filter(handle="ben").update(suspended_until="9999-01-01T00:00Z")
    Account.objects.filter(handle="cy").update(private=True)
    file, bens, cys = MediaFile.objects.order_by("post")
    with storage() as files:
        files.move(source=file.key, target=f"withheld/{file.key}")

    upgrade()

    assert backend.keys() == with_previews(file.withheld_key, bens.withheld_key, cys.key)
    assert backend.fetch(cys_url).headers["Cache-Control"].startswith("private")
    app.take_down(post, False)
    app.suspend("ben", False)
    app.catch_up()
    assert backend.fetch(url).body == backend.fetch(bens_url).body == BLUE


def test_an_upload_moves_to_a_secret_key_and_its_latest_bytes_are_published(
    app, asha, backend, upgrade
):
    ids = [begin(asha, BLUE + GREEN)["media_id"] for _ in range(3)]
    Upload.objects.update(sent_by_id=True)

    def put(media_id, data):
        with storage() as files:
            files.save(f"uploads/{media_id}", BytesIO(data), "image/png")

    for media_id in ids:
        put(media_id, BLUE)
    upgrade()
    assert {*backend.keys()} == {upload.secret_key for upload in Upload.objects.all()}
    put(ids[1], GREEN)

    media = media_of(asha, asha.publish(media_ids=ids[:2]))

    assert [backend.fetch(one["url"]).body for one in media] == [BLUE, GREEN]
    with later(hours=3):
        run_cleanup(app)
    assert backend.keys() == with_previews(*MediaFile.objects.values_list("key", flat=True))
