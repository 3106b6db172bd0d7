"""Files whose keys follow from their URL or `media_id`, as older sites and exports have them."""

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
from tests.media.places import begin, later, media_of, tidy

BLUE, GREEN = samples.png("blue"), samples.png("green")


def migrate():
    with connection.cursor() as cursor:
        cursor.execute(import_module("posts.migrations.0009_review_media").MARK_FOR_REVIEW)


@pytest.fixture(params=[migrate, cleanup.review_all])
def upgrade(request, app):
    def run():
        request.param()
        tidy(app)

    return run


def test_files_become_safe_and_can_be_restored(app, asha, place, upgrade):
    (post, url), (_, bens_url), (_, cys_url) = (
        place.publish(author, BLUE) for author in (asha, *map(app.account, ["ben", "cy"]))
    )
    app.catch_up()
    Post.objects.filter(id=post).update(taken_down_at=Now())
    Account.objects.filter(handle="ben").update(suspended_until="9999-01-01T00:00Z")
    Account.objects.filter(handle="cy").update(private=True)
    file, bens, cys = MediaFile.objects.order_by("post")
    with storage() as files:
        files.move(source=file.key, target=f"withheld/{file.key}")

    upgrade()

    assert {*place.keys()} == {file.withheld_key, bens.withheld_key, cys.key}
    assert place.fetch(cys_url).headers["Cache-Control"].startswith("private")
    app.take_down(post, False)
    app.suspend("ben", False)
    app.catch_up()
    assert place.fetch(url).body == place.fetch(bens_url).body == BLUE


def test_an_upload_leaves_its_id_and_its_latest_bytes_are_published(app, asha, place, upgrade):
    ids = [begin(asha, BLUE + GREEN)["media_id"] for _ in range(3)]
    Upload.objects.update(sent_by_id=True)

    def put(media_id, data):
        with storage() as files:
            files.save(f"uploads/{media_id}", BytesIO(data), "image/png")

    for media_id in ids:
        put(media_id, BLUE)
    upgrade()
    assert {*place.keys()} == {upload.secret_key for upload in Upload.objects.all()}
    put(ids[1], GREEN)

    media = media_of(asha, asha.publish(media_ids=ids[:2]))

    assert [place.fetch(one["url"]).body for one in media] == [BLUE, GREEN]
    with later(hours=3):
        tidy(app)
    assert {*place.keys()} == {file.key for file in MediaFile.objects.all()}
