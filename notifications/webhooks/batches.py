"""Taking a webhook's next batch of events, and recording what became of it.

A lease in the hook's row lets one worker send at a time. It is not a lock, so no transaction is
open during a request, and it ends by itself if the worker is killed.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import sha256

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from notifications.models import Webhook
from notifications.queries import Event, events_between, pruned_place, scan
from notifications.webhooks import queries

BATCH_SIZE = 100
TIMEOUT_SECONDS = 10
LEASE = timedelta(seconds=TIMEOUT_SECONDS + 5)
MAX_PAUSE_SECONDS = 300


@dataclass(frozen=True)
class Batch:
    hook: int
    name: str
    url: str = field(repr=False)
    secrets: list[str] = field(repr=False)
    leased_until: datetime
    events: list[Event]
    end: int
    has_more: bool

    @property
    def message_id(self) -> str:
        """It is the same only for the same events, so a receiver can use it to skip a repeat."""
        named = msgspec.json.encode([self.hook, *(event.id for event in self.events)])
        return f"msg_{sha256(named).hexdigest()[:32]}"

    @property
    def body(self) -> bytes:
        return msgspec.json.encode({"items": self.events})


def take(hook_id: int) -> Batch | None:
    """Lease a hook, if it is ready. The batch is empty if the hook wants none of its events."""
    this = Webhook.objects.filter(id=hook_id)
    if not (seen := this.filter(queries.ready()).first()):
        return None
    past = pruned_place() if seen.place is None else seen.place
    if seen.batch_end > past:
        end, has_more = seen.batch_end, True
    else:
        end, has_more = scan(past, types=seen.types, since=seen.since, limit=BATCH_SIZE)
    with transaction.atomic():
        # Another worker, or a change to the hook, may have come first.
        unchanged = this.filter(place=seen.place, batch_end=seen.batch_end, types=seen.types)
        if not unchanged.filter(queries.ready()).update(batch_end=end, leased_until=Now() + LEASE):
            return None
        hook = this.get()
    found = events_between(past, end, types=hook.types, since=hook.since)
    # This comes after the read, so it also detects events that were pruned just before it.
    if queries.has_expired(hook.place, pruned=pruned_place()):
        this.filter(leased_until=hook.leased_until).update(leased_until=Now())
        return None
    if len(found) > BATCH_SIZE:  # The hook's types have changed since the batch was first taken.
        this.filter(leased_until=hook.leased_until).update(leased_until=Now(), batch_end=0)
        return None
    secrets = [hook.secret]
    if hook.old_secret_until and hook.old_secret_until > timezone.now():
        secrets.append(hook.old_secret)
    return Batch(hook.id, hook.name, hook.url, secrets, hook.leased_until, found, end, has_more)


def record_success(batch: Batch) -> None:
    sent = {"last_success_at": Now()} if batch.events else {}
    _still_leased(batch).update(place=batch.end, failures=0, leased_until=Now(), **sent)


@transaction.atomic
def record_failure(batch: Batch, error: str) -> None:
    if hook := _still_leased(batch).select_for_update().first():
        pause = timedelta(seconds=min(2**hook.failures, MAX_PAUSE_SECONDS))
        hook.failures += 1
        hook.last_error, hook.last_error_at = error, Now()
        hook.not_before, hook.leased_until = Now() + pause, Now()
        hook.save()


def _still_leased(batch: Batch) -> QuerySet[Webhook]:
    return Webhook.objects.filter(id=batch.hook, leased_until=batch.leased_until)
