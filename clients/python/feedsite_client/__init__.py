"""The Python client of feedsite."""

from feedsite_client import models
from feedsite_client.backend import sign_token, verify_webhook
from feedsite_client.client import Feedsite
from feedsite_client.errors import (
    ConflictError,
    FeedsiteError,
    ForbiddenError,
    InvalidError,
    NetworkError,
    NotFoundError,
    RateLimitedError,
    UnauthorizedError,
    UnavailableError,
    WebhookError,
)
from feedsite_client.pages import Page
from feedsite_client.streams import ItemsEvent, PostsEvent, Stream, StreamEvent, UnreadEvent

__all__ = [
    "ConflictError",
    "Feedsite",
    "FeedsiteError",
    "ForbiddenError",
    "InvalidError",
    "ItemsEvent",
    "NetworkError",
    "NotFoundError",
    "Page",
    "PostsEvent",
    "RateLimitedError",
    "Stream",
    "StreamEvent",
    "UnauthorizedError",
    "UnavailableError",
    "UnreadEvent",
    "WebhookError",
    "models",
    "sign_token",
    "verify_webhook",
]
