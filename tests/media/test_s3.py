"""What only a bucket can get wrong. The other tests of storage run on one too."""

import time
from datetime import timedelta
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import pytest

from feedsite.ops.ports import free_port
from posts.media import s3
from tests.media import samples
from tests.media.places import begin, refused

PNG = samples.png()


def test_a_url_is_signed_for_one_length_and_type_with_no_call_to_the_bucket(asha, s3_settings):
    s3_settings.FEEDSITE_S3_BUCKET = "absent"
    s3_settings.FEEDSITE_S3_ENDPOINT = f"http://127.0.0.1:{free_port()}"

    ticket = begin(asha, PNG)

    query = parse_qs(urlsplit(ticket["upload"]["url"]).query)
    assert query["X-Amz-Algorithm"] == ["AWS4-HMAC-SHA256"]
    assert query["X-Amz-SignedHeaders"] == ["content-length;content-type;host"]
    assert refused(asha, ticket) == (503, "storage_unavailable")


@pytest.mark.slow
def test_the_server_holds_a_client_to_the_signature(asha, bucket):
    upload = begin(asha, PNG)["upload"]
    url, _, signature = upload["url"].partition("X-Amz-Signature=")

    forged = bucket.request(
        "PUT", f"{url}X-Amz-Signature={signature[::-1]}", PNG, upload["headers"]
    )
    retyped = bucket.request("PUT", upload["url"], PNG, {"Content-Type": "text/html"})

    for answer in (forged, retyped):
        assert answer.status == 403
        assert b"SignatureDoesNotMatch" in answer.body
    assert bucket.keys() == []


@pytest.mark.slow
def test_a_url_expires(asha, bucket):
    with mock.patch.object(s3, "UPLOAD_WINDOW", timedelta(seconds=1)):
        ticket = begin(asha, PNG)
    time.sleep(2)

    assert bucket.send(ticket, PNG) == 403


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["FEEDSITE_S3_BUCKET", "FEEDSITE_S3_SECRET_KEY"])
def test_a_wrong_setting_is_a_503(asha, bucket, settings, setting):
    ticket = bucket.upload(asha, PNG)

    setattr(settings, setting, "wrong")

    assert refused(asha, ticket) == (503, "storage_unavailable")
