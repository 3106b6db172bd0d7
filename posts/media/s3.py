"""Storage in an S3-compatible bucket."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from functools import cache
from typing import IO, Any

import boto3
from botocore.config import Config
from botocore.credentials import RefreshableCredentials
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings

from posts.media.addresses import PRIVATE_CACHE
from posts.media.rules import UPLOAD_URL_LIFETIME
from posts.models import Upload

_CONFIG = Config(
    signature_version="s3v4",
    s3={"addressing_style": "path"},
    # These are short, because a request or a job's transaction is waiting.
    connect_timeout=2,
    read_timeout=6,
    retries={"mode": "standard", "total_max_attempts": 2},
    # Many compatible servers do not know the checksums that are optional.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@cache
def _connect(endpoint: str, region: str, access_key: str, secret_key: str) -> tuple[Any, Any]:
    session = boto3.Session(access_key or None, secret_key or None, region_name=region)
    return session.client("s3", endpoint_url=endpoint, config=_CONFIG), session.get_credentials()


def _client_and_credentials() -> tuple[Any, Any]:
    return _connect(
        settings.FEEDSITE_S3_ENDPOINT,
        settings.FEEDSITE_S3_REGION,
        settings.FEEDSITE_S3_ACCESS_KEY,
        settings.FEEDSITE_S3_SECRET_KEY,
    )


@contextmanager
def _s3() -> Iterator[Any]:
    """Give a client to a block, and turn its errors into those of a file system."""
    try:
        yield _client_and_credentials()[0]
    except ClientError as error:
        # The answer to a HEAD has no body, so its code is its status.
        missing = error.response["Error"].get("Code") in ("NoSuchKey", "404")
        raise (FileNotFoundError if missing else OSError)(str(error)) from error
    except BotoCoreError as error:
        raise OSError(str(error)) from error


def _seconds_left(credentials: RefreshableCredentials, *, at_most: int) -> int:
    """Renew the credentials if that is due, and return how long they then last."""
    with suppress(RuntimeError):  # botocore's error for renewed credentials that have expired.
        credentials.get_frozen_credentials()
    # botocore does not give their expiry, but says whether it is within a number of seconds.
    return bisect_left(range(1, at_most + 1), True, key=credentials.refresh_needed)


class Bucket:
    def __init__(self, name: str) -> None:
        self._name = name

    def check_space(self, size: int) -> None:
        """A bucket has no fixed size."""

    def upload_url_lifetime(self) -> timedelta:
        # A URL stops working when the credentials that signed it expire, as a role's do.
        with _s3():
            _, credentials = _client_and_credentials()
            if not isinstance(credentials, RefreshableCredentials):
                return UPLOAD_URL_LIFETIME
            seconds = _seconds_left(credentials, at_most=int(UPLOAD_URL_LIFETIME.total_seconds()))
        if not seconds:
            raise OSError("The bucket's credentials have expired.")
        return timedelta(seconds=seconds)

    def upload_url(self, upload: Upload, lifetime: timedelta) -> str:
        # Not every server takes a POST policy, so the signed length is what limits the size.
        signed = {"ContentLength": upload.size, "ContentType": upload.content_type}
        with _s3() as s3:
            url: str = s3.generate_presigned_url(
                "put_object", self._at(upload.key) | signed, int(lifetime.total_seconds())
            )
        return url

    def has(self, key: str) -> bool:
        # A HEAD would give the same answer for a missing file and a missing bucket.
        with _s3() as s3:
            listed = s3.list_objects_v2(Bucket=self._name, Prefix=key, MaxKeys=1)
        # A file's key is also a prefix of its preview's key.
        return any(one["Key"] == key for one in listed.get("Contents", []))

    @contextmanager
    def open(self, key: str) -> Iterator[IO[bytes]]:
        with _s3() as s3, closing(s3.get_object(**self._at(key))["Body"]) as body:
            yield body

    def save(self, key: str, content: IO[bytes], content_type: str) -> None:
        with _s3() as s3:
            s3.put_object(
                **self._at(key), Body=content, ContentType=content_type, CacheControl=PRIVATE_CACHE
            )

    def move(self, *, source: str, target: str) -> None:
        if self.has(source):
            with suppress(FileNotFoundError):
                self._copy(source, target, PRIVATE_CACHE)
                self.delete(source)

    def set_cache_control(self, key: str, cache_control: str) -> None:
        with suppress(FileNotFoundError):
            self._copy(key, key, cache_control)

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError), _s3() as s3:
            s3.delete_object(**self._at(key))

    def _copy(self, source: str, target: str, cache_control: str) -> None:
        with _s3() as s3:
            headers = s3.head_object(**self._at(source))
            if (source, headers.get("CacheControl")) != (target, cache_control):
                s3.copy_object(
                    **self._at(target),
                    CopySource=self._at(source),
                    MetadataDirective="REPLACE",
                    ContentType=headers["ContentType"],
                    CacheControl=cache_control,
                )

    def _at(self, key: str) -> dict[str, Any]:
        return {"Bucket": self._name, "Key": key}
