"""The one form behind every button of the console: an action, its subjects and a reason."""

import time
from typing import Any

from django import forms

from accounts.models import Account
from core.ids import MAX_ID
from moderation import lookup
from moderation.models import Verb
from moderation.rules import MAX_REASON_LENGTH
from posts import tags

DURATIONS = [("1", "for a day"), ("7", "for a week"), ("30", "for 30 days"), ("0", "permanently")]
PAUSE_SECONDS = 1
"""A click this soon after a screen was made was meant for the screen before it."""
MAX_SUBJECTS = 100

SHORTEN = "shorten"
"""Suspends an account for less time than it has left. The console's Suspend never does."""
_VERBS: dict[str, list[str]] = {
    "case": [Verb.DISMISS, Verb.TAKE_DOWN, Verb.RESTORE_POST, Verb.SUSPEND, Verb.RESTORE_ACCOUNT],
    "post": [Verb.TAKE_DOWN, Verb.RESTORE_POST, Verb.DELETE_POST, Verb.REMOVE_FROM_GROUP],
    "account": [Verb.SUSPEND, SHORTEN, Verb.RESTORE_ACCOUNT, Verb.BLOCK, Verb.UNBLOCK],
    "tag": [Verb.STRIKE_TAG, Verb.RESTORE_TAG],
}
"""What can be done to each kind of subject. A kind is also the name of its field."""
KINDS = tuple(_VERBS)
_NEED_A_TARGET = (Verb.BLOCK, Verb.UNBLOCK, Verb.REMOVE_FROM_GROUP)

_ID = forms.IntegerField(min_value=1, max_value=MAX_ID)


class AccountField(forms.CharField):
    """An account's id as typed text, because there are too many accounts for a drop-down list."""

    def clean(self, value: Any) -> Account | None:
        if not (text := super().clean(value)):
            return None
        match = lookup.match_account(text, by_part=False)
        if match.account and not match.account.erased_at:
            return match.account
        raise forms.ValidationError(match.refusal(text))


class TagsField(forms.Field):
    """The tags that are ticked, and one that is typed."""

    widget = forms.MultipleHiddenInput

    def clean(self, value: Any) -> list[str]:
        given = filter(None, map(str.strip, value or ()))
        return [tags.check_tag(text, field="tag") for text in given]


class SubjectsField(forms.Field):
    """Values of the form `ID:STATE`. It gives the state that the screen showed, by id."""

    widget = forms.MultipleHiddenInput

    def clean(self, value: Any) -> dict[int, str]:
        if len(value or ()) > MAX_SUBJECTS:
            raise forms.ValidationError(f"Select at most {MAX_SUBJECTS}.")
        parts = (text.partition(":") for text in value or ())
        return {_ID.clean(key): state for key, _, state in parts}


class ActionForm(forms.Form):
    verb = forms.CharField(error_messages={"required": "Choose an action."})
    """A button for a listed account sends `VERB:ID`, which makes that account the target."""
    shown_at = forms.FloatField(error_messages={"required": "This screen was out of date."})
    reason = forms.CharField(required=False, max_length=MAX_REASON_LENGTH)
    days = forms.TypedChoiceField(choices=DURATIONS, coerce=int, required=False)
    case = SubjectsField(required=False)
    post = SubjectsField(required=False)
    account = SubjectsField(required=False)
    tag = TagsField(required=False)
    target = AccountField(required=False)

    def clean_shown_at(self) -> float:
        shown_at: float = self.cleaned_data["shown_at"]
        if time.time() - shown_at < PAUSE_SECONDS:
            raise forms.ValidationError("That click came just as the screen opened. Read it first.")
        return shown_at

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        verb, _, listed = given["verb"].partition(":")
        if listed:
            given["target"] = Account.objects.filter(id=_ID.clean(listed)).first()
        match [kind for kind in KINDS if given[kind]]:
            case []:
                raise forms.ValidationError("Select something first.")
            case [kind] if verb in _VERBS[kind]:
                given.update(verb=verb, kind=kind)
            case _:
                raise forms.ValidationError("That action does not apply to what is selected.")
        if verb in _NEED_A_TARGET and not given["target"]:
            raise forms.ValidationError("Name the other account.")
        if verb == Verb.BLOCK and given["target"].id in given["account"]:
            raise forms.ValidationError("An account cannot block itself.")
        if verb in (Verb.SUSPEND, SHORTEN) and given["days"] == "":
            raise forms.ValidationError("Say how long the suspension lasts.")
