"""The URLs of published files. They come from the settings alone, never from a request."""

from typing import Any

from django.conf import settings

from core.conf import from_settings

PUBLIC_CACHE = "public, max-age=300"
"""A file never changes, but a browser's or a CDN's copy must expire soon after a takedown."""
PRIVATE_CACHE = "private, max-age=300"
"""For a file that not everyone may see: a browser may keep it, and a CDN may not."""


@from_settings
def base_url() -> str:
    return settings.FEEDSITE_CDN_URL or settings.FEEDSITE_PUBLIC_URL


def with_url(attachment: dict[str, Any], base: str) -> dict[str, Any]:
    """Add the URL to an entry of `Post.media`. An imported one has it; an upload has only a key."""
    if "url" in attachment:
        return attachment
    return attachment | {"url": f"{base}/{attachment['key']}"}
