"""The two kinds of storage as a client uses them, and the steps of an upload."""

import secrets
from collections import namedtuple
from contextlib import contextmanager
from datetime import timedelta
from unittest import mock

import boto3
import urllib3
from django.test import override_settings
from django.utils import timezone

from feedsite.server.ports import free_port
from posts.media import cleanup
from posts.media.rules import PREVIEW_SUFFIX
from tests.app import serve
from tests.media.s3_server import ACCESS_KEY, SECRET_KEY, open_to_all

Answer = namedtuple("Answer", "status headers body")


def over_http(method, url, body=None, headers=None):
    response = urllib3.request(method, url, body=body, headers=headers, retries=False, timeout=30)
    return Answer(response.status, response.headers, response.data)


def begin(author, data, content_type="image/png", **fields):
    wanted = {"content_type": content_type, "size": len(data), **fields}
    return author.ok("POST", "/v1/media", wanted)


def media_of(reader, post):
    return reader.get(f"/v1/posts/{post}")["media"]


def refused(author, *uploads, **fields):
    media_ids = [pending["media_id"] for pending in uploads]
    return author.refusal("POST", "/v1/me/feed", {"media_ids": media_ids, **fields})


def later(**duration):
    return mock.patch.object(timezone, "now", return_value=timezone.now() + timedelta(**duration))


def run_cleanup(app):
    cleanup.sweep()
    app.catch_up()


def with_previews(*keys):
    return sorted([*keys, *(key + PREVIEW_SUFFIX for key in keys)])


class Backend:
    def send(self, pending, data):
        upload = pending["upload"]
        return self.request(upload["method"], upload["url"], data, upload["headers"]).status

    def upload(self, author, data, content_type="image/png", **fields):
        pending = begin(author, data, content_type, **fields)
        assert self.send(pending, data) in (200, 204)
        return pending

    def publish(self, author, data, content_type="image/png"):
        """Return a new post with this file, and the file's URL."""
        post = author.publish(media_ids=[self.upload(author, data, content_type)["media_id"]])
        return post, media_of(author, post)[0]["url"]

    def fetch(self, url, **headers):
        return self.request("GET", url, None, headers)


class OnDisk(Backend):
    ABSENT = 404

    def __init__(self, settings):
        self.folder = settings.FEEDSITE_DATA / "files"

    def request(self, method, url, body, headers):
        response = serve(method, url, body or b"", headers=headers)
        return Answer(response.status_code, response.headers, response.getvalue())

    def keys(self):
        files = filter(lambda path: path.is_file(), self.folder.rglob("*"))
        return sorted(str(path.relative_to(self.folder)) for path in files)

    @contextmanager
    def down(self):
        aside = self.folder.rename(self.folder.with_name("aside"))
        self.folder.touch()
        yield
        self.folder.unlink()
        aside.rename(self.folder)


class InBucket(Backend):
    ABSENT = 403  # A bucket gives this status to a client that may not list it.
    request = staticmethod(over_http)

    def __init__(self, settings, endpoint):
        self.name = settings.FEEDSITE_S3_BUCKET = f"test-{secrets.token_hex(4)}"
        settings.FEEDSITE_S3_ENDPOINT = endpoint
        settings.FEEDSITE_CDN_URL = f"{endpoint}/{self.name}"
        session = boto3.Session(ACCESS_KEY, SECRET_KEY, region_name="us-east-1")
        self.s3 = session.client("s3", endpoint_url=endpoint)
        self.s3.create_bucket(Bucket=self.name)
        self.s3.put_bucket_policy(Bucket=self.name, Policy=open_to_all(f"{self.name}/media/*"))

    def keys(self):
        return [one["Key"] for one in self.s3.list_objects_v2(Bucket=self.name).get("Contents", [])]

    def down(self):
        return override_settings(FEEDSITE_S3_ENDPOINT=f"http://127.0.0.1:{free_port()}")
