"""What was entered in a refused form. The session keeps it until its screen is next shown."""

from typing import Any

from django.http import HttpRequest

from moderation.admin.action_form import KINDS, MAX_SUBJECTS
from moderation.rules import MAX_REASON_LENGTH

_KEY = "moderation_draft"
_TYPED = ("reason", "days", "target", "tag")
_MAX_VALUE_LENGTH = 128


def keep(request: HttpRequest, *, screen: str) -> None:
    """Keep the posted form. Its size is limited, because the sender may not be logged in."""
    form = request.POST
    typed = {name: form.getlist(name)[0][:MAX_REASON_LENGTH] for name in _TYPED if name in form}
    # A subject's value holds its state, so one that changes meanwhile is not ticked again.
    ticked = [value[:_MAX_VALUE_LENGTH] for kind in KINDS for value in form.getlist(kind)]
    request.session[_KEY] = {"screen": screen, "ticked": ticked[:MAX_SUBJECTS], **typed}


def take(request: HttpRequest) -> dict[str, Any] | None:
    if request.session.get(_KEY, {}).get("screen") != request.get_full_path():
        return None
    draft: dict[str, Any] = request.session.pop(_KEY)
    return draft
