"""Storage in an S3-compatible bucket."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import IO, Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings

from posts.media.addresses import CACHE_CONTROL
from posts.media.rules import UPLOAD_WINDOW
from posts.models import Upload

_CONFIG = Config(
    signature_version="s3v4",
    s3={"addressing_style": "path"},
    # A request or a job's transaction is waiting.
    connect_timeout=2,
    read_timeout=6,
    retries={"mode": "standard", "total_max_attempts": 2},
    # Many compatible servers do not know the checksums that are optional.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@cache
def _client(endpoint: str, region: str, access_key: str, secret_key: str) -> Any:
    session = boto3.Session(access_key or None, secret_key or None, region_name=region)
    return session.client("s3", endpoint_url=endpoint, config=_CONFIG)


@contextmanager
def _s3() -> Iterator[Any]:
    """Give a client to a block, and turn its errors into those of a file system."""
    try:
        yield _client(
            settings.FEEDSITE_S3_ENDPOINT,
            settings.FEEDSITE_S3_REGION,
            settings.FEEDSITE_S3_ACCESS_KEY,
            settings.FEEDSITE_S3_SECRET_KEY,
        )
    except ClientError as error:
        missing = error.response["Error"].get("Code") == "NoSuchKey"
        raise (FileNotFoundError if missing else OSError)(str(error)) from error
    except BotoCoreError as error:
        raise OSError(str(error)) from error


class Bucket:
    def __init__(self, name: str) -> None:
        self._name = name

    def upload_url(self, upload: Upload) -> str:
        # Not every server takes a POST policy, so the signed length is what limits the size.
        signed = {"ContentLength": upload.size, "ContentType": upload.content_type}
        with _s3() as s3:
            url: str = s3.generate_presigned_url(
                "put_object", self._at(upload.key) | signed, int(UPLOAD_WINDOW.total_seconds())
            )
        return url

    def has(self, key: str) -> bool:
        # A HEAD would answer alike for a missing file and a missing bucket.
        with _s3() as s3:
            return "Contents" in s3.list_objects_v2(Bucket=self._name, Prefix=key, MaxKeys=1)

    @contextmanager
    def open(self, key: str) -> Iterator[IO[bytes]]:
        with _s3() as s3, closing(s3.get_object(**self._at(key))["Body"]) as body:
            yield body

    def save(self, key: str, content: IO[bytes], content_type: str) -> None:
        with _s3() as s3:
            s3.put_object(
                **self._at(key), Body=content, ContentType=content_type, CacheControl=CACHE_CONTROL
            )

    def move(self, *, source: str, target: str) -> None:
        if self.has(source):
            with _s3() as s3:
                s3.copy_object(**self._at(target), CopySource=self._at(source))
            self.delete(source)

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError), _s3() as s3:
            s3.delete_object(**self._at(key))

    def _at(self, key: str) -> dict[str, Any]:
        return {"Bucket": self._name, "Key": key}
