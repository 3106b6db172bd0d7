"""Each webhook's state, and how far it is behind the event log."""

from enum import StrEnum
from typing import Annotated, Any

from django.db.models import BigIntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Least, Now
from django.utils import timezone
from msgspec import Struct

from core import ids
from core.errors import NotFound
from core.models import Event, EventLog
from core.paging import PageRequest, Slice, cut
from core.validation import Time, described
from notifications.models import Webhook


class WebhookState(StrEnum):
    ACTIVE = "active"
    FAILING = "failing"
    EXPIRED = "expired"
    PAUSED = "paused"


class WebhookStatus(Struct):
    name: str
    url: str
    types: Annotated[list[str] | None, described("Null for every type.")]
    state: WebhookState
    lag_seconds: Annotated[float, described("The age of the oldest event that is waiting.")]
    failures: Annotated[int, described("Attempts that have failed since the last success.")]
    last_error: str | None
    last_error_at: Time | None
    last_success_at: Time | None
    next_attempt_at: Annotated[Time | None, described("Null unless it is failing.")]


def with_progress() -> QuerySet[Any]:
    """Return the hooks, each with the log's `pruned` and the id of its `oldest_waiting` event."""
    after = Coalesce(OuterRef("place"), 0, output_field=BigIntegerField())
    placed = Event.objects.filter(place__gt=after).order_by("place")
    unplaced = Event.objects.filter(place=None).order_by("id")
    return Webhook.objects.annotate(
        pruned=Coalesce(Subquery(EventLog.objects.values("pruned")), 0),
        oldest_waiting=Least(*(Subquery(events.values("id")[:1]) for events in (placed, unplaced))),
    ).order_by("id")


def ready() -> Q:
    """Return the condition that a hook may be sent to now, and that no worker is doing so."""
    return Q(is_paused=False, not_before__lte=Now(), leased_until__lte=Now())


def has_expired(place: int | None, *, pruned: int) -> bool:
    return place is not None and place < pruned


def due() -> list[int]:
    """Return the ids of the hooks that are ready and have events waiting."""
    waiting = with_progress().filter(ready()).values_list("id", "place", "pruned", "oldest_waiting")
    return [
        id_
        for id_, place, pruned, oldest in waiting
        if oldest and not has_expired(place, pruned=pruned)
    ]


def status_of(hook: Any) -> WebhookStatus:
    """Describe a row of `with_progress`."""
    if hook.is_paused:
        state = WebhookState.PAUSED
    elif has_expired(hook.place, pruned=hook.pruned):
        state = WebhookState.EXPIRED
    else:
        state = WebhookState.FAILING if hook.failures else WebhookState.ACTIVE
    lag = 0.0
    if hook.oldest_waiting:
        lag = (timezone.now() - ids.time_of(max(hook.oldest_waiting, hook.since))).total_seconds()
    return WebhookStatus(
        name=hook.name,
        url=hook.url,
        types=hook.types,
        state=state,
        lag_seconds=round(max(lag, 0.0), 3),
        failures=hook.failures,
        last_error=hook.last_error,
        last_error_at=hook.last_error_at,
        last_success_at=hook.last_success_at,
        next_attempt_at=hook.not_before if state is WebhookState.FAILING else None,
    )


def status(name: str) -> WebhookStatus:
    if hook := with_progress().filter(name=name).first():
        return status_of(hook)
    raise NotFound("webhook_not_found", "There is no webhook with that name.")


class AllWebhooks:
    def page(self, owner: int, wanted: PageRequest, *, viewer: int) -> Slice[WebhookStatus]:
        hooks = with_progress().filter(id__gt=wanted.past or 0)[: wanted.lookahead]
        return cut([(hook.id, status_of(hook)) for hook in hooks], wanted)
