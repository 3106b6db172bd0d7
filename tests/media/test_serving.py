"""Media URLs, and files served from local disk."""

from unittest import mock

import pytest

from posts.models import Post
from tests.media import samples
from tests.media.backends import media_of

PNG = samples.png()


def test_a_file_cannot_act_as_a_page(asha, disk):
    _, url = disk.publish(asha, PNG)

    headers = disk.fetch(url).headers

    assert headers["X-Content-Type-Options"] == "nosniff"
    assert {"sandbox", "default-src 'none'"} <= {*headers["Content-Security-Policy"].split("; ")}
    assert disk.fetch(url, **{"If-None-Match": headers["ETag"]})[::2] == (304, b"")


def test_ranges(asha, disk):
    _, url = disk.publish(asha, PNG)
    size = len(PNG)

    for asked, first, last in [
        ("0-1", 0, 1),
        ("10-", 10, size - 1),
        ("-5", size - 5, size - 1),
        ("5-99999", 5, size - 1),
        ("-99999", 0, size - 1),
    ]:
        status, headers, body = disk.fetch(url, Range=f"bytes={asked}")
        assert (status, body) == (206, PNG[first : last + 1])
        assert headers["Content-Range"] == f"bytes {first}-{last}/{size}"
        assert headers["Content-Length"] == str(len(body))
    for beyond in (f"{size}-", "-0", "9-2"):
        status, headers, _ = disk.fetch(url, Range=f"bytes={beyond}")
        assert (status, headers["Content-Range"]) == (416, f"bytes */{size}")
    for ignored in ("bytes=0-1,4-5", "bytes=-", "lines=1-2"):
        assert disk.fetch(url, Range=ignored)[::2] == (200, PNG)


def test_local_files_follow_their_post_at_once_with_no_worker(app, asha, disk):
    post, url = disk.publish(asha, PNG)

    app.take_down(post)
    assert disk.fetch(url).status == 404
    app.catch_up()
    app.take_down(post, False)
    assert disk.fetch(url).body == PNG
    asha.delete(f"/v1/posts/{post}")
    assert disk.fetch(url).status == 404


@pytest.mark.parametrize("name", ["0" * 32 + ".png", "%00", "..", "..%2F..%2Fenv"])
def test_only_published_files_are_served(disk, name):
    assert disk.fetch(f"/media/{name}").status == 404


def test_a_new_cdn_base_shows_on_cached_posts(asha, disk, settings):
    post, url = disk.publish(asha, PNG)

    settings.FEEDSITE_CDN_URL = "https://cdn.example/site"

    moved = url.replace(settings.FEEDSITE_PUBLIC_URL, "https://cdn.example/site")
    assert media_of(asha, post)[0]["url"] == moved != url
    assert media_of(asha, post)[0]["preview_url"].startswith("https://cdn.example/site/media/")


def test_no_url_comes_from_the_host_header(asha, disk, settings):
    settings.FEEDSITE_PUBLIC_URL = "https://feed.example"
    asha.headers |= {"Host": "other.example", "X-Forwarded-Host": "other.example"}
    pending = disk.upload(asha, PNG)

    [attachment] = media_of(asha, asha.publish(media_ids=[pending["media_id"]]))

    assert pending["upload"]["url"].startswith("https://feed.example/uploads/")
    assert attachment["url"].startswith("https://feed.example/media/")


def test_an_imported_url_is_neither_moved_nor_deleted(app, asha, disk, settings):
    _, url = disk.publish(asha, PNG)
    imported = {"url": url, "content_type": None, "width": None, "height": None, "alt": ""}
    post = asha.publish()
    Post.objects.filter(id=post).update(media=[imported])
    settings.FEEDSITE_CDN_URL = "https://cdn.example"

    assert media_of(asha, post) == [
        imported | {"id": mock.ANY, "preview_url": None, "placeholder": None}
    ]
    asha.delete(f"/v1/posts/{post}")
    app.catch_up()
    assert disk.fetch(url).body == PNG
