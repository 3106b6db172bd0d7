"""Tests that apply only to a bucket. The other storage tests also run on a bucket."""

import json
import os
import time
from datetime import datetime, timedelta
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import pytest
from django.utils import timezone

from feedsite.server.ports import free_port
from posts.media import s3
from tests.media import samples
from tests.media.backends import begin, refused

PNG = samples.png()


def test_a_url_is_signed_for_one_length_and_type_with_no_call_to_the_bucket(asha, s3_settings):
    s3_settings.FEEDSITE_S3_BUCKET = "absent"
    s3_settings.FEEDSITE_S3_ENDPOINT = f"http://127.0.0.1:{free_port()}"

    pending = begin(asha, PNG)

    query = parse_qs(urlsplit(pending["upload"]["url"]).query)
    assert query["X-Amz-Algorithm"] == ["AWS4-HMAC-SHA256"]
    assert query["X-Amz-SignedHeaders"] == ["content-length;content-type;host"]
    assert refused(asha, pending) == (503, "storage_unavailable")


@pytest.fixture
def role(s3_settings, monkeypatch, tmp_path):
    """Have boto3 get its credentials from a program, and set when they expire."""
    s3_settings.FEEDSITE_S3_BUCKET = "absent"
    s3_settings.FEEDSITE_S3_ENDPOINT = f"http://127.0.0.1:{free_port()}"
    s3_settings.FEEDSITE_S3_ACCESS_KEY = s3_settings.FEEDSITE_S3_SECRET_KEY = ""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    (tmp_path / "config").write_text(f"[default]\ncredential_process = cat {tmp_path}/role\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", "/dev/null")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")

    def expire_in(**duration):
        expiry = timezone.now().replace(microsecond=0) + timedelta(**duration)
        keys = {"AccessKeyId": "role", "SecretAccessKey": "secret", "SessionToken": "token"}
        answer = {"Version": 1, "Expiration": expiry.isoformat(), **keys}
        (tmp_path / "role").write_text(json.dumps(answer))
        return expiry

    return expire_in


@pytest.mark.parametrize("minutes", [20, 600])
def test_a_url_is_promised_for_no_longer_than_its_credentials_last(asha, role, minutes):
    expiry = role(minutes=minutes)

    pending = begin(asha, PNG)

    query = parse_qs(urlsplit(pending["upload"]["url"]).query)
    signed_at = datetime.fromisoformat(query["X-Amz-Date"][0])
    ends_at = min(expiry, signed_at + timedelta(seconds=int(query["X-Amz-Expires"][0])))
    expires_at = datetime.fromisoformat(pending["expires_at"])
    assert expires_at <= ends_at
    assert expires_at > signed_at + timedelta(minutes=min(minutes, 60) - 1)


def test_expired_credentials_are_a_503(asha, role):
    role(minutes=-1)

    wanted = {"content_type": "image/png", "size": 1}
    assert asha.refusal("POST", "/v1/media", wanted) == (503, "storage_unavailable")


@pytest.mark.slow
def test_the_server_enforces_the_signature(asha, bucket):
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
    with mock.patch.object(s3, "UPLOAD_URL_LIFETIME", timedelta(seconds=1)):
        pending = begin(asha, PNG)
    time.sleep(2)

    assert bucket.send(pending, PNG) == 403


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["FEEDSITE_S3_BUCKET", "FEEDSITE_S3_SECRET_KEY"])
def test_a_wrong_setting_is_a_503(asha, bucket, settings, setting):
    pending = bucket.upload(asha, PNG)

    setattr(settings, setting, "wrong")

    assert refused(asha, pending) == (503, "storage_unavailable")
