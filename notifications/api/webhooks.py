"""The HTTP calls for webhooks."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import SERVER, ApiView
from core.http.responses import no_content
from core.http.schema import PAGING, PATH_PARAMETERS, Tag, add_example
from core.validation import described
from notifications.models import Webhook
from notifications.webhooks import actions, queries
from notifications.webhooks.actions import WebhookSettings, check_name
from notifications.webhooks.queries import WebhookStatus

WEBHOOKS = Tag("webhooks", "Events that are sent to your backend.")
PATH_PARAMETERS["webhook"] = {
    "name": "name",
    "description": "Your name for the webhook.",
    "example": "backend",
    "schema": {"type": "string", "pattern": actions.NAME_PATTERN},
}
_NOT_FOUND = {404: "webhook_not_found"}


class SavedWebhook(WebhookStatus):
    secret: Annotated[str, described("Checks the signature of each request.")]


class WebhookPage(Struct):
    items: list[WebhookStatus]
    next: str | None


_SETTINGS = {"url": "https://app.example.com/hooks/feedsite", "types": ["like.created"]}
_STATUS = {
    "name": "backend",
    **_SETTINGS,
    "state": "active",
    "lag_seconds": 0.2,
    "failures": 0,
    "last_error": None,
    "last_error_at": None,
    "last_success_at": "2027-01-04T09:00:00.123000Z",
    "next_attempt_at": None,
}
add_example(WebhookSettings, _SETTINGS)
add_example(WebhookStatus, _STATUS)
add_example(SavedWebhook, {**_STATUS, "secret": "whsec_" + "A" * 43 + "="})
add_example(WebhookPage, {"items": [_STATUS], "next": None})


class WebhooksView(ApiView):
    @WEBHOOKS.describe("list_webhooks", SERVER, returns=WebhookPage, parameters=PAGING)
    def get(self, request: Request) -> Response:
        """List the webhooks, oldest first."""
        return self.paged(queries.AllWebhooks(), 0, viewer=0)


class WebhookView(ApiView):
    @WEBHOOKS.describe("get_webhook", SERVER, returns=WebhookStatus, refuses=_NOT_FOUND)
    def get(self, request: Request, webhook: str) -> Response:
        """Get a webhook's state."""
        return Response(queries.status(check_name(webhook)))

    @WEBHOOKS.describe(
        "save_webhook",
        SERVER,
        body=WebhookSettings,
        returns=SavedWebhook,
        status=(200, 201),
        refuses={422: "invalid_url too_long too_many"},
    )
    def put(self, request: Request, webhook: str) -> Response:
        """Create or change a webhook. A new one gets the events that come after this call."""
        hook, is_new = actions.save(webhook, self.body(WebhookSettings))
        saved = SavedWebhook(**asdict(queries.status(webhook)), secret=hook.secret)
        return Response(saved, status=201 if is_new else 200)

    @WEBHOOKS.describe("delete_webhook", SERVER)
    def delete(self, request: Request, webhook: str) -> Response:
        """Remove a webhook."""
        Webhook.objects.filter(name=check_name(webhook)).delete()
        return no_content()


class RetryView(ApiView):
    @WEBHOOKS.describe("retry_webhook", SERVER, returns=WebhookStatus, refuses=_NOT_FOUND)
    def post(self, request: Request, webhook: str) -> Response:
        """Send now, without waiting. An expired webhook goes on from the oldest event kept."""
        actions.retry(check_name(webhook))
        return Response(queries.status(webhook))
