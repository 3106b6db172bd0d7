"""A moderator's takedown and restore of a post whose picture is in the S3 server."""

import re
from html import unescape

import pytest

from tests.media import samples
from tests.media.backends import media_of
from tests.moderation.staff import Staff, queue, report

pytestmark = pytest.mark.slow

PNG = samples.png()


def test_a_takedown_withholds_the_files_from_all_but_staff_until_a_restore(app, bucket, asha):
    reader, moderator = app.account("ben"), Staff("maya", groups=["Moderators"])
    reader.follow(asha)
    post, url = bucket.publish(asha, PNG)
    [attachment] = media_of(reader, post)
    urls = [url, attachment["preview_url"]]
    report(reader, post)
    app.catch_up()
    [case] = queue(app)
    published = [bucket.fetch(url).body for url in urls]
    assert published[0] == PNG

    moderator.submit(moderator.form(f"case/{case['id']}"), "take_down", reason="Not allowed here")

    assert reader.feed() == []
    app.catch_up()
    assert [bucket.fetch(url).status for url in urls] == [bucket.ABSENT] * 2
    stored = bucket.keys()
    withheld = [key for key in stored if not key.startswith("uploads/")]
    assert [key.partition("/")[0] for key in withheld] == ["withheld"] * 2
    in_bucket = url.partition("/media/")[0]
    assert [bucket.fetch(f"{in_bucket}/{key}").status for key in withheld] == [bucket.ABSENT] * 2
    screen = moderator.screen(f"case/{case['id']}").content.decode()
    links = {unescape(link) for link in re.findall(r'(?:src|href)="([^"]*media/[^"]*)"', screen)}
    opened = {moderator.get(link).getvalue() for link in links}
    assert PNG in opened
    assert opened <= set(published)

    moderator.submit(moderator.form(f"case/{case['id']}"), "restore_post", reason="Appeal upheld")

    assert reader.feed() == [post]
    app.catch_up()
    assert media_of(reader, post) == [attachment]
    restored = [bucket.fetch(url) for url in urls]
    assert [answer.body for answer in restored] == published
    assert [answer.headers["Content-Type"] for answer in restored] == ["image/png", "image/webp"]
    assert {answer.headers["Cache-Control"] for answer in restored} == {"public, max-age=300"}
    assert set(withheld).isdisjoint(bucket.keys())
