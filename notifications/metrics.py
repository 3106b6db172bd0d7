"""What is measured of the inbox, streams and webhooks. No series names a hook or an account."""

from django.utils import timezone

from core import ids
from core.metrics import Counter, Gauge, Readings
from core.models import Event
from notifications.models import InboxProgress
from notifications.stream import counting
from notifications.webhooks import queries as webhooks
from notifications.webhooks.queries import WebhookState

INBOX_LAG = Gauge("inbox_lag_seconds", "The age of the oldest event that is not yet in inboxes.")

OPEN_STREAMS = Gauge("open_streams", "Streams that are open now.")
OPENED_STREAMS = Counter("opened_streams", "Streams that were opened.")
REFUSED_STREAMS = {
    limit: Counter("refused_streams", "Streams that were refused at a limit.", limit=limit)
    for limit in ("account", "process")
}
STREAM_POLLS = Counter("stream_polls", "Polls that were made for streams.")

WEBHOOKS = {state: Gauge("webhooks", "Webhooks.", state=state.value) for state in WebhookState}
WEBHOOK_LAG = Gauge("webhook_lag_seconds", "The age of the oldest event that a hook has to send.")
WEBHOOK_ATTEMPTS = {
    result: Counter("webhook_attempts", "Requests to webhooks' receivers.", result=result)
    for result in ("delivered", "failed")
}
WEBHOOK_EVENTS = Counter("webhook_events", "Events that a webhook's receiver has accepted.")


def read_gauges() -> Readings:
    hooks = list(map(webhooks.status_of, webhooks.with_progress()))
    sending = (WebhookState.ACTIVE, WebhookState.FAILING)
    return {
        INBOX_LAG.key: _inbox_lag(),
        OPEN_STREAMS.key: counting.open_now(),
        WEBHOOK_LAG.key: max((h.lag_seconds for h in hooks if h.state in sending), default=0),
        **{gauge.key: sum(h.state is state for h in hooks) for state, gauge in WEBHOOKS.items()},
    }


def _inbox_lag() -> float:
    place = InboxProgress.objects.values_list("place", flat=True).first() or 0
    log = Event.objects.values_list("id", flat=True)
    waiting = [
        *log.filter(place__gt=place).order_by("place")[:1],
        *log.filter(place=None).order_by("id")[:1],
    ]
    return max((timezone.now() - ids.time_of(min(waiting))).total_seconds(), 0) if waiting else 0
