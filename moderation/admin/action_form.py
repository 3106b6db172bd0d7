"""The one form behind every button of the console: an action, its subjects and a reason."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from accounts.models import Account
from core.errors import Problem
from moderation import actions, search
from moderation.models import Case, Verb
from moderation.rules import MAX_REASON_LENGTH, Decision
from posts.models import Post

DURATIONS = [("1", "for a day"), ("7", "for a week"), ("30", "for 30 days"), ("0", "permanently")]


class AccountField(forms.CharField):
    """An account's id as typed text, because there are too many accounts for a drop-down list."""

    def clean(self, value: Any) -> Account | None:
        if not (text := super().clean(value)):
            return None
        if account := Account.objects.filter(id=search.account_id(text)).first():
            return account
        raise forms.ValidationError(f"There is no account “{text}”.")


class ActionForm(forms.Form):
    verb = forms.ChoiceField(choices=Verb.choices)
    reason = forms.CharField(required=False, max_length=MAX_REASON_LENGTH)
    days = forms.TypedChoiceField(choices=DURATIONS, coerce=int, required=False)
    case = forms.ModelMultipleChoiceField(Case.objects.all(), required=False)
    post = forms.ModelMultipleChoiceField(Post.objects.all(), required=False)
    account = forms.ModelMultipleChoiceField(Account.objects.filter(erased_at=None), required=False)
    target = AccountField(required=False)

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        if not (given["case"] or given["post"] or given["account"]):
            raise forms.ValidationError("Select something first.")
        # A case needs no reason, so that a moderator can decide it with one click.
        if not (given["reason"] or given["case"]):
            raise forms.ValidationError("Give a reason. It goes in the audit log.")
        if given["verb"] in (Verb.BLOCK, Verb.UNBLOCK) and not given["target"]:
            raise forms.ValidationError("Name the other account.")
        if given["verb"] == Verb.BLOCK and given["target"] in given["account"]:
            raise forms.ValidationError("An account cannot block itself.")
        if given["verb"] == Verb.SUSPEND and given["days"] == "":
            raise forms.ValidationError("Say how long the suspension lasts.")

    def apply(self, moderator: str) -> tuple[int, int]:
        """Return how many subjects were changed, and how many there were."""
        given = self.cleaned_data
        verb, days = Verb(given["verb"]), given["days"]
        until = timezone.now() + timedelta(days=days) if days else None
        decision = Decision(moderator=moderator, reason=given["reason"])
        changed = [
            *(_on_case(verb, case, decision, until) for case in given["case"]),
            *(_on_post(verb, post.id, decision) for post in given["post"]),
            *(_on_account(verb, one, decision, until, given["target"]) for one in given["account"]),
        ]
        return sum(changed), len(changed)


_POST_ACTIONS: dict[Verb, Callable[[int, Decision], bool]] = {
    Verb.TAKE_DOWN: actions.take_down,
    Verb.RESTORE_POST: actions.restore_post,
    Verb.DELETE_POST: actions.delete_post,
}


def _on_post(verb: Verb, post: int, decision: Decision) -> bool:
    return verb in _POST_ACTIONS and _POST_ACTIONS[verb](post, decision)


def _on_account(
    verb: Verb, account: Account, decision: Decision, until: datetime | None, target: Account
) -> bool:
    match verb:
        case Verb.SUSPEND:
            return actions.suspend(account.id, decision, until=until)
        case Verb.RESTORE_ACCOUNT:
            return actions.restore_account(account.id, decision)
        case Verb.BLOCK:
            return actions.block(decision, account=account, target=target)
        case Verb.UNBLOCK:
            return actions.unblock(decision, account=account, target=target)
    return False


def _on_case(verb: Verb, case: Case, decision: Decision, until: datetime | None) -> bool:
    if not decision.reason:
        reason = f"Reported by {case.reporter_count:,} account{pluralize(case.reporter_count)}"
        decision = Decision(moderator=decision.moderator, reason=reason)
    match verb:
        case Verb.DISMISS:
            return actions.dismiss(case, decision)
        case Verb.SUSPEND:
            return actions.suspend_for_case(case, decision, until=until)
    return case.post_id is not None and _on_post(verb, case.post_id, decision)


@require_POST
@permission_required("moderation.moderate", raise_exception=True)
def act(request: HttpRequest) -> HttpResponse:
    """Apply the form and redirect to `next`, or show its errors and redirect to `back`."""
    form = ActionForm(request.POST)
    try:
        if not form.is_valid():
            return _refuse(request, [str(text) for each in form.errors.values() for text in each])
        changed, chosen = form.apply(request.user.get_username())
    except Problem as problem:
        return _refuse(request, [problem.detail])
    done = Verb(form.cleaned_data["verb"]).label
    if changed == chosen == 1 and (cases := form.cleaned_data["case"]):
        # The case is no longer on the screen, but may need a second action or an undo.
        case = reverse("admin:moderation_case_review", args=[cases[0].id])
        messages.success(request, format_html('{}. <a href="{}">See the case</a>', done, case))
    elif changed == chosen:
        messages.success(request, f"{done}: {changed}." if chosen > 1 else f"{done}.")
    elif changed:
        messages.warning(request, f"{done}: {changed} of {chosen}. The rest needed no change.")
    else:
        messages.warning(request, "Nothing changed: this was already done, or does not apply.")
    return _redirect(request.POST.get("next") or request.POST.get("back", ""))


def _refuse(request: HttpRequest, errors: Sequence[str]) -> HttpResponse:
    messages.error(request, " ".join(errors))
    return _redirect(request.POST.get("back", ""))


def _redirect(url: str) -> HttpResponse:
    is_ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)
    return redirect(url if is_ours else "admin:moderation_case_changelist")
