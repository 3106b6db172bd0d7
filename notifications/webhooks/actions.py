"""Creating, changing and resuming webhooks."""

import re
from datetime import timedelta
from typing import Annotated
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone
from msgspec import Struct

from core import events, ids
from core.db.sql import Statement
from core.errors import Invalid
from core.models import Event
from core.validation import MAX_URL_LENGTH, check_url, described
from notifications.models import Webhook
from notifications.queries import MAX_SCANNED, pruned_place
from notifications.webhooks import signing

MAX_WEBHOOKS = 50
NAME_PATTERN = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"
OLD_SECRET_LIFETIME = timedelta(hours=24)

_LOCK_WEBHOOKS = Statement("SELECT pg_advisory_xact_lock(hashtext('feedsite webhooks'))")
_Type = Annotated[str, described("A type of event.", enum=events.all_types())]
_Types = Annotated[list[_Type], described("If it is left out, every type.", minItems=1)]
_Secret = Annotated[
    str,
    described(
        "A secret of your own. If it is left out, a new webhook gets one and an old one keeps its.",
        pattern=signing.SECRET_PATTERN,
    ),
]


class WebhookSettings(Struct, forbid_unknown_fields=True):
    url: Annotated[str, described("An http or https URL.", maxLength=MAX_URL_LENGTH)]
    types: _Types | None = None
    secret: _Secret | None = None


def check_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        detail = "A name is a letter or digit, then up to 63 letters, digits, `.`, `_` or `-`."
        raise Invalid("invalid_field", detail, field="name")
    return name


def check(given: WebhookSettings) -> None:
    _check_url(given.url)
    if given.types == []:
        detail = "`types` is empty. Leave it out to get every type."
        raise Invalid("invalid_field", detail, field="types")
    for type_ in given.types or ():
        if type_ not in events.all_types():
            detail = f"`{type_[:64]}` is not one of {', '.join(sorted(events.all_types()))}."
            raise Invalid("invalid_field", detail, field="types")
    if given.secret is not None and not re.fullmatch(signing.SECRET_PATTERN, given.secret):
        detail = "`secret` must be `whsec_` and then 24 to 64 random bytes in base64."
        raise Invalid("invalid_field", detail, field="secret")


def _check_url(url: str) -> None:
    parts = urlsplit(check_url(url, field="url"))
    try:
        is_usable = parts.port != 0 and " " not in url
    except ValueError:
        is_usable = False
    if not is_usable:
        raise Invalid("invalid_url", "`url` has a space or an invalid port.", field="url")


@transaction.atomic
def save(name: str, given: WebhookSettings) -> tuple[Webhook, bool]:
    """Create or change a hook, and say if it is new. A change keeps its cursor."""
    check_name(name)
    check(given)
    _LOCK_WEBHOOKS.run()
    existing = Webhook.objects.select_for_update().filter(name=name).first()
    hook = existing or _new_hook(name, secret=given.secret or signing.new_secret())
    if given.secret not in (None, hook.secret):
        hook.old_secret, hook.old_secret_until = hook.secret, timezone.now() + OLD_SECRET_LIFETIME
        hook.secret, hook.not_before = given.secret, Now()
    if given.url != hook.url:
        hook.url, hook.failures, hook.not_before = given.url, 0, Now()
    hook.types = given.types and list(dict.fromkeys(given.types))
    hook.is_paused = False
    hook.save()
    return hook, existing is None


def check_room() -> None:
    if Webhook.objects.count() >= MAX_WEBHOOKS:
        raise Invalid("too_many", f"A site can have at most {MAX_WEBHOOKS} webhooks.")


def _new_hook(name: str, *, secret: str) -> Webhook:
    check_room()
    # Earlier events get their places now, so that they are before the cursor. If there are too
    # many for that, they are skipped by their ids.
    has_backlog = Event.objects.filter(place=None)[MAX_SCANNED:].exists()
    events.assign_places(MAX_SCANNED, past=ids.MAX_ID)
    place = ids.generate()
    return Webhook(name=name, secret=secret, place=place, since=place if has_backlog else 0)


@transaction.atomic
def retry(name: str) -> None:
    """Send now. A hook that has expired goes on from the oldest event that is kept."""
    hook = Webhook.objects.filter(name=name)
    hook.update(is_paused=False, not_before=Now())
    hook.filter(place__lt=pruned_place()).update(place=None)


def pause_imported() -> None:
    """An imported site may be a copy, which must not send to the original's receivers."""
    for hook in Webhook.objects.all():
        hook.is_paused, hook.secret, hook.place = True, signing.new_secret(), ids.generate()
        hook.save()
