"""The admin's pages for webhooks."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.timesince import timesince

from core import events, ids
from core.errors import Invalid
from notifications.models import Webhook
from notifications.webhooks import actions, queries
from notifications.webhooks.actions import WebhookSettings
from notifications.webhooks.queries import WebhookState

_STATES = {
    WebhookState.ACTIVE: "Active",
    WebhookState.FAILING: "Failing",
    WebhookState.EXPIRED: "Expired: it has missed events",
    WebhookState.PAUSED: "Paused by an import",
}
_PROGRESS = ["state", "lag", "failed_attempts", "error", "error_time", "success_time"]


def _is_superuser(request: HttpRequest) -> bool:
    return bool(getattr(request.user, "is_superuser", False))


class WebhookForm(forms.ModelForm):  # type: ignore[type-arg]
    url = forms.CharField(label="URL", widget=forms.TextInput({"size": 80}))
    types = forms.MultipleChoiceField(
        choices=lambda: [(type_, type_) for type_ in sorted(events.all_types())],
        required=False,
        widget=forms.SelectMultiple({"size": 12}),
        help_text="Select none to get every type.",
    )

    class Meta:
        widgets = {"name": forms.TextInput}

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        self.settings = WebhookSettings(
            self.cleaned_data["url"], self.cleaned_data["types"] or None
        )
        try:
            actions.check(self.settings)
            if not self.instance.pk:
                actions.check_name(self.cleaned_data["name"])
                actions.check_room()
        except Invalid as problem:
            self.add_error(problem.field, problem.detail)


@admin.register(Webhook)
class WebhookAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """A URL can hold a password, so only superusers see it, as with the secret."""

    form = WebhookForm
    list_display = ["name", *_PROGRESS]
    actions = ["retry"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        return queries.with_progress()

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if not _is_superuser(request):
            return ["name", *_PROGRESS]
        return ["name", "url", "types", *(["secret", *_PROGRESS] if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["name", "secret", *_PROGRESS] if obj else []

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        obj.pk = actions.save(obj.name, form.settings)[0].pk

    def state(self, hook: Webhook) -> str:
        return _STATES[queries.status_of(hook).state]

    def lag(self, hook: Any) -> str:
        seconds = queries.status_of(hook).lag_seconds
        return f"{seconds:.0f} s" if seconds < 120 else timesince(ids.time_of(hook.oldest_waiting))

    def failed_attempts(self, hook: Webhook) -> int:
        return hook.failures

    @admin.display(description="Last error")
    def error(self, hook: Webhook) -> str:
        return hook.last_error or "-"

    @admin.display(description="Last failure (UTC)")
    def error_time(self, hook: Webhook) -> str:
        return f"{hook.last_error_at:%Y-%m-%d %H:%M:%S}" if hook.last_error_at else "-"

    @admin.display(description="Last success (UTC)")
    def success_time(self, hook: Webhook) -> str:
        return f"{hook.last_success_at:%Y-%m-%d %H:%M:%S}" if hook.last_success_at else "-"

    @admin.action(description="Retry or resume now", permissions=["retry"])
    def retry(self, request: HttpRequest, chosen: QuerySet[Webhook]) -> None:
        for hook in chosen:
            actions.retry(hook.name)
            self.message_user(request, f"A worker will now send the waiting events of {hook}.")

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return _is_superuser(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return _is_superuser(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return _is_superuser(request)
