"""From upload_request for a URL to a page that shows the file, on each kind of storage."""

import re
from datetime import datetime, timedelta
from unittest import mock

import pytest
from django.db import connection
from django.utils import timezone

from posts.media import attaching
from posts.media.cleaning import clean
from posts.models import Post
from tests.app import Caller, at_once, costs
from tests.media import samples
from tests.media.backends import begin, later, media_of, refused, run_cleanup

BLUE, GREEN = samples.png("blue"), samples.png("green")
# Some tests send both pictures to one URL, so they need the same size.
SIZE = max(len(BLUE), len(GREEN))
PADDED_BLUE, PADDED_GREEN = BLUE.ljust(SIZE), GREEN.ljust(SIZE)
ADDRESSES = dict.fromkeys(["id", "url", "preview_url", "placeholder"], mock.ANY)


def test_a_follower_gets_the_cleaned_files_in_order(app, pair, backend, tmp_path):
    reader, author = pair
    photo = samples.with_metadata("JPEG", orientation=6)
    uploads = [
        backend.upload(author, samples.mp4(tmp_path / "clip.mp4"), "video/mp4"),
        backend.upload(author, photo, "image/jpeg", alt="A red corner"),
    ]
    author.publish("", media_ids=[pending["media_id"] for pending in uploads])
    app.catch_up()

    [item] = reader.page()["items"]

    assert item["media"] == [
        ADDRESSES | {"content_type": "video/mp4", "width": 64, "height": 48, "alt": ""},
        ADDRESSES
        | {
            "content_type": "image/jpeg",
            "width": 48,
            "height": 64,
            "alt": "A red corner",
        },
    ]
    for attachment, pending in zip(item["media"], uploads, strict=True):
        served = backend.fetch(attachment["url"])
        assert (served.status, served.headers["Content-Type"]) == (200, attachment["content_type"])
        assert samples.SECRET not in served.body
        assert pending["media_id"] not in str(attachment)
    with costs() as spent:
        reader.page()
    assert spent()[0] == 1


def test_the_bytes_decide_the_type(asha, backend):
    post, url = backend.publish(asha, BLUE, "video/mp4")

    assert media_of(asha, post)[0]["content_type"] == "image/png"
    assert backend.fetch(url).headers["Content-Type"] == "image/png"


def test_an_upload_can_be_retried_until_it_is_good(asha, backend):
    pending = begin(asha, BLUE)
    assert refused(asha, pending) == (409, "media_not_ready")
    backend.send(pending, samples.SVG.ljust(len(BLUE)))
    assert refused(asha, pending) == (422, "media_type_unsupported")

    backend.send(pending, BLUE)

    [attachment] = media_of(asha, asha.publish(media_ids=[pending["media_id"]]))
    assert backend.fetch(attachment["url"]).body == BLUE


def test_more_bytes_than_were_announced_are_not_stored(asha, backend):
    assert backend.send(begin(asha, BLUE), BLUE + b"!") in (403, 413)
    assert backend.keys() == []


def name_in(url):
    return re.search("/uploads/([0-9a-f]{32})", url)[1]


def test_an_altered_url_is_refused(asha, backend):
    pending, other = begin(asha, BLUE), begin(asha, BLUE)
    url = pending["upload"]["url"]

    for altered in (
        url[:-1] + ("1" if url[-1] == "0" else "0"),
        url.replace(name_in(url), name_in(other["upload"]["url"])),
    ):
        assert backend.send({"upload": pending["upload"] | {"url": altered}}, BLUE) == 403
    assert backend.keys() == []


def test_unchecked_bytes_cannot_be_fetched(asha, backend):
    url = backend.upload(asha, samples.HTML)["upload"]["url"]

    assert backend.fetch(url).status in (403, 405)
    assert backend.fetch(url.partition("?")[0]).status in (403, 405)


def test_a_second_upload_cannot_change_a_published_file(app, asha, backend):
    pending = backend.upload(asha, PADDED_BLUE)
    [attachment] = media_of(asha, asha.publish(media_ids=[pending["media_id"]]))

    backend.send(pending, PADDED_GREEN)
    run_cleanup(app)

    assert refused(asha, pending) == (409, "media_used")
    assert backend.fetch(attachment["url"]).body == BLUE


def test_bytes_that_arrive_during_the_check_are_not_published(asha, backend):
    pending = backend.upload(asha, BLUE)

    def clean_and_swap(*paths):
        assert not connection.in_atomic_block
        info = clean(*paths)
        assert backend.send(pending, samples.HTML.ljust(len(BLUE))) < 300
        return info

    with mock.patch.object(attaching, "clean", clean_and_swap):
        [attachment] = media_of(asha, asha.publish(media_ids=[pending["media_id"]]))

    assert backend.fetch(attachment["url"]).body == BLUE


def test_a_slow_publish_cannot_change_the_file_of_one_that_overtook_it(app, asha, backend):
    pending = backend.upload(asha, PADDED_GREEN)

    def be_overtaken(*paths):
        backend.send(pending, PADDED_BLUE)
        with mock.patch.object(attaching, "clean", clean):
            asha.publish(media_ids=[pending["media_id"]])
        return clean(*paths)

    with mock.patch.object(attaching, "clean", be_overtaken):
        assert refused(asha, pending) == (409, "media_used")

    assert backend.fetch(media_of(asha, Post.objects.get().id)[0]["url"]).body == BLUE
    with later(hours=3):
        run_cleanup(app)
    assert len(backend.keys()) == 2


def test_retries_get_the_first_answer_at_any_time(app, asha, disk):
    body = {"media_ids": [disk.upload(asha, BLUE)["media_id"]]}

    def publish():
        return asha.ok("POST", "/v1/me/feed", body, headers={"Idempotency-Key": "once"})

    answers = at_once([publish] * 3)
    with later(hours=3):
        run_cleanup(app)
        answers.append(publish())

    assert answers == [{"post_id": str(Post.objects.get().id)}] * 4


def test_another_accounts_upload_is_like_an_unknown_one(app, asha, disk):
    pending, ben = disk.upload(asha, BLUE), app.account("ben")

    assert refused(ben, pending) == refused(ben, {"media_id": "0" * 32}) == (422, "media_unknown")
    assert refused(asha, pending, pending) == (422, "invalid_field")
    assert media_of(ben, asha.publish(media_ids=[pending["media_id"]]))


def test_a_refused_publish_does_not_use_up_its_uploads(asha, disk):
    pending = disk.upload(asha, BLUE)

    assert refused(asha, pending, reply_to="1") == (404, "post_not_found")
    assert media_of(asha, asha.publish(media_ids=[pending["media_id"]]))


def test_an_upload_expires(asha, disk):
    arrived, absent = disk.upload(asha, BLUE), begin(asha, BLUE)
    stale = disk.upload(asha, BLUE)
    lifetime = datetime.fromisoformat(absent["expires_at"]) - timezone.now()
    assert timedelta(minutes=59) < lifetime <= timedelta(hours=1)

    with later(minutes=61):
        assert disk.send(absent, BLUE) == 403
        assert refused(asha, absent) == (422, "media_expired")
        assert asha.publish(media_ids=[arrived["media_id"]])
    with later(minutes=121):
        assert refused(asha, stale) == (422, "media_unknown")


def test_storage_that_is_down_is_a_503_and_loses_nothing(asha, backend):
    pending = backend.upload(asha, BLUE)

    with backend.down():
        assert refused(asha, pending) == (503, "storage_unavailable")
        assert asha.publish("Text needs no storage")

    assert asha.publish(media_ids=[pending["media_id"]])


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"content_type": "image/svg+xml"}, "media_type_unsupported"),
        ({"content_type": "text/html"}, "media_type_unsupported"),
        ({"size": 20 * 2**20 + 1}, "media_too_large"),
        ({"size": 100 * 2**20 + 1, "content_type": "video/mp4"}, "media_too_large"),
        ({"size": 0}, "invalid_field"),
        ({"size": "1"}, "invalid_field"),
        ({"alt": "x" * 2_001}, "too_long"),
    ],
)
def test_a_bad_request_for_an_upload_names_its_field(asha, fields, code):
    response = asha.call("POST", "/v1/media", {"content_type": "image/png", "size": 1} | fields)

    assert (response.status_code, response.json()["code"]) == (422, code)
    assert response.json()["field"] == next(iter(fields))


def test_uploading_needs_the_publish_scope(app, asha):
    wanted = {"content_type": "image/png", "size": 1}
    reader, writer = (Caller(app.token("asha", scope=scope)) for scope in ("read", "publish"))

    assert reader.refusal("POST", "/v1/media", wanted) == (403, "scope_missing")
    assert writer.call("POST", "/v1/media", wanted).status_code == 201


def test_uploads_and_repeated_checks_are_rate_limited(app, asha, disk, settings):
    asha = Caller(app.token(asha.id))
    settings.FEEDSITE_RATE_LIMITS, settings.FEEDSITE_UPLOADS_PER_MINUTE = True, 2
    pending = disk.upload(asha, samples.SVG)

    assert [refused(asha, pending)[0] for _ in range(3)] == [422, 422, 429]
    assert asha.refusal("POST", "/v1/media", {"content_type": "image/png", "size": 1})[0] == 429
