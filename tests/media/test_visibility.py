"""A file follows its post: whether it is served, and who may cache it."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db.models.functions import Now
from django.utils import timezone

from accounts.models import Account
from posts.media import serving
from posts.models import MediaFile, Post
from tests.media import samples
from tests.media.backends import later, media_of, run_cleanup, with_previews

PNG = samples.png()
PUBLIC, PRIVATE = "public, max-age=300", "private, max-age=300"


def publish(backend, author, **fields):
    post = author.publish(media_ids=[backend.upload(author, PNG)["media_id"]], **fields)
    return media_of(author, post)[0]["url"]


@pytest.fixture
def thread(app, asha, backend):
    """Asha's post, and Ben's reply with a file, once the worker has nothing left to do."""
    first, ben = asha.publish(), app.account("ben")
    url = publish(backend, ben, reply_to=first)
    with later(minutes=1):
        run_cleanup(app)
    assert MediaFile.objects.get().review_at is None
    return SimpleNamespace(first=first, url=url)


def caching(backend, url):
    status, headers, body = backend.fetch(url)
    assert (status, headers["Content-Type"], body) == (200, "image/png", PNG)
    return headers["Cache-Control"]


def assert_withheld(app, backend, url):
    if backend.ABSENT == 404:
        assert backend.fetch(url).status == 404  # Local disk needs no worker.
    app.catch_up()
    assert backend.fetch(url).status == backend.ABSENT
    with serving.copy_for_moderator(MediaFile.objects.get().key)[0] as copy:
        assert copy.read() == PNG


def test_a_file_is_withheld_for_as_long_as_anything_hides_its_post(app, backend, thread):
    for hide in (
        lambda on: app.suspend("ben", on),
        lambda on: app.suspend("asha", on),
        lambda on: app.take_down(thread.first, on),
    ):
        hide(True)
        assert_withheld(app, backend, thread.url)
        hide(False)
        app.catch_up()
        assert caching(backend, thread.url) == PUBLIC

    app.suspend("ben")
    app.take_down(thread.first)
    app.suspend("ben", False)
    assert_withheld(app, backend, thread.url)


@pytest.mark.parametrize("path", ["/v1/posts/{}", "/v1/accounts/asha"])
def test_a_reply_under_a_deleted_post_has_its_file_withheld(app, backend, thread, path):
    app.server.delete(path.format(thread.first))

    assert_withheld(app, backend, thread.url)


def test_a_file_comes_back_when_a_suspension_ends_by_time(app, backend, thread):
    until = timezone.now() + timedelta(days=1)
    app.server.put("/v1/accounts/asha/suspension", {"until": until.isoformat()})
    assert_withheld(app, backend, thread.url)
    assert MediaFile.objects.get().review_at == until

    Account.objects.filter(handle="asha").update(suspended_until=Now())
    with later(days=1):
        run_cleanup(app)

    assert caching(backend, thread.url) == PUBLIC


def test_a_takedown_that_missed_a_new_reply_still_withholds_its_file(app, asha, disk):
    first = asha.publish()
    publish(disk, app.account("ben"), reply_to=first)
    app.catch_up()

    Post.objects.filter(id=first).update(taken_down_at=Now())
    with later(minutes=1):
        run_cleanup(app)

    assert disk.keys() == with_previews(MediaFile.objects.get().withheld_key)


def test_no_shared_cache_may_ever_keep_a_restricted_file(app, asha, backend):
    ben, _, private = app.account("ben"), app.account("cy"), app.account("private", private=True)
    ben.follow(asha)
    restrictions = [{"audience": "followers"}, {"except": ["cy"]}]
    urls = [
        publish(backend, private),
        *(publish(backend, asha, **fields) for fields in restrictions),
        *(publish(backend, ben, reply_to=asha.publish(**fields)) for fields in restrictions),
    ]

    assert {caching(backend, url) for url in urls} == {PRIVATE}
    app.catch_up()
    assert {caching(backend, url) for url in urls} == {PRIVATE}


@pytest.mark.parametrize("handle", ["asha", "ben"])
def test_caching_follows_an_account_that_turns_private_and_back(app, backend, thread, handle):
    for private, expected in [(True, PRIVATE), (False, PUBLIC)]:
        app.server.put(f"/v1/accounts/{handle}", {"private": private})
        app.catch_up()

        assert caching(backend, thread.url) == expected
        etag = backend.fetch(thread.url).headers["ETag"]
        unchanged = backend.fetch(thread.url, **{"If-None-Match": etag})
        assert unchanged.status == 304
        assert unchanged.headers.get("Cache-Control", expected) == expected


@pytest.fixture
def club(app, asha, backend):
    """Asha's post to a group and Ben's reply, each with a file, once the worker is idle."""
    asha.follow(app.account("club", kind="group"))
    urls = [publish(backend, asha, to=["club"])]
    post = Post.objects.get().id
    urls.append(publish(backend, app.account("ben"), reply_to=str(post)))
    with later(minutes=1):
        run_cleanup(app)
    assert {caching(backend, url) for url in urls} == {PUBLIC}
    return SimpleNamespace(post=post, urls=urls)


def test_caching_follows_a_group_that_turns_private_or_is_suspended(app, backend, club):
    for close in (
        lambda on: app.server.put("/v1/accounts/club", {"private": on}),
        lambda on: app.suspend("club", on),
    ):
        for is_closed, expected in [(True, PRIVATE), (False, PUBLIC)]:
            close(is_closed)
            app.catch_up()
            assert {caching(backend, url) for url in club.urls} == {expected}


def test_files_are_public_again_when_a_groups_suspension_ends_by_time(app, backend, club):
    until = timezone.now() + timedelta(days=1)
    app.server.put("/v1/accounts/club/suspension", {"until": until.isoformat()})
    app.catch_up()

    Account.objects.filter(handle="club").update(suspended_until=Now())
    with later(days=1):
        run_cleanup(app)

    assert {caching(backend, url) for url in club.urls} == {PUBLIC}


@pytest.mark.parametrize("path", ["/v1/accounts/club", "/v1/accounts/club/posts/{}"])
def test_files_turn_private_when_their_post_leaves_its_group(app, backend, club, path):
    app.server.delete(path.format(club.post))
    app.catch_up()

    assert {caching(backend, url) for url in club.urls} == {PRIVATE}


def test_a_takedown_that_missed_an_edit_of_an_old_reply_still_withholds_its_file(app, asha, disk):
    first = asha.publish()
    reply = asha.publish(reply_to=first)
    with later(minutes=5):
        media_ids = [disk.upload(asha, PNG)["media_id"]]
        asha.ok("PATCH", f"/v1/posts/{reply}", {"media_ids": media_ids})
        run_cleanup(app)

    Post.objects.filter(id=first).update(taken_down_at=Now())
    with later(minutes=6):
        run_cleanup(app)

    assert disk.keys() == with_previews(MediaFile.objects.get().withheld_key)


def test_no_key_of_an_unserved_file_can_be_guessed_from_a_url_or_an_id(app, asha, backend):
    post, url = backend.publish(asha, PNG)
    pending = backend.upload(asha, PNG)

    app.take_down(post)
    app.catch_up()

    name = url.rpartition("/")[2].partition(".")[0]
    keys = backend.keys()
    assert len(keys) == 3
    assert [key for key in keys if name in key or pending["media_id"] in key] == []
