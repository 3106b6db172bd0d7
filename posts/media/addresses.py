"""The URLs of published files. They come from the settings alone, never from a request."""

import hashlib
from typing import Any

from django.conf import settings

from core.conf import from_settings
from posts.media.rules import PREVIEW_SUFFIX

PUBLIC_CACHE = "public, max-age=300"
"""A file never changes, but a browser's or a CDN's copy must expire soon after a takedown."""
PRIVATE_CACHE = "private, max-age=300"
"""For a file that not everyone may see: a browser may keep it, and a CDN may not."""


@from_settings
def base_url() -> str:
    return settings.FEEDSITE_CDN_URL or settings.FEEDSITE_PUBLIC_URL


def id_of(attachment: dict[str, Any]) -> str:
    """Return the public id of an entry of `Post.media`. It is derived, so none needs storing."""
    name = attachment.get("key") or f"{attachment['url']} {attachment['alt']}"
    return hashlib.blake2b(name.encode(), digest_size=10).hexdigest()


def with_url(attachment: dict[str, Any], base: str) -> dict[str, Any]:
    """Give an entry of `Post.media` the fields of an `Attachment`.

    An imported one has its URL. An upload has a key, and a placeholder if it has a preview.
    """
    url = attachment.get("url") or f"{base}/{attachment['key']}"
    placeholder = attachment.get("placeholder")
    return attachment | {
        "id": id_of(attachment),
        "url": url,
        "preview_url": placeholder and url + PREVIEW_SUFFIX,
        "placeholder": placeholder,
    }
