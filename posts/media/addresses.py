"""The URLs of published files. They come from the settings alone, never from a request."""

from typing import Any

from django.conf import settings

from core.conf import from_settings

CACHE_CONTROL = "public, max-age=300"
"""A file never changes, but a browser's or a CDN's copy must not long outlive a takedown."""


@from_settings
def base_url() -> str:
    return settings.FEEDSITE_CDN_URL or settings.FEEDSITE_PUBLIC_URL


def locate(attachment: dict[str, Any], base: str) -> dict[str, Any]:
    """Complete an entry of `Post.media`. An imported one has a URL; an uploaded one has a key."""
    if "url" in attachment:
        return attachment
    return attachment | {"url": f"{base}/{attachment['key']}"}
