"""The view that every form of the console posts to."""

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views import csrf

from core.errors import Problem
from moderation.admin import deciding, drafts
from moderation.admin.action_form import ActionForm


def act(request: HttpRequest) -> HttpResponse:
    """Apply the form and go to `next`. If nothing is done, go `back` with the form as it was."""
    if request.method != "POST":
        return redirect("admin:moderation_case_changelist")
    if not admin.site.has_permission(request):
        return _refuse(request, error="You were logged out.")
    if not request.user.has_perms(["moderation.view_console", "moderation.moderate"]):
        raise PermissionDenied
    form = ActionForm(request.POST)
    try:
        if not form.is_valid():
            errors = (str(text) for each in form.errors.values() for text in each)
            return _refuse(request, error=" ".join(errors))
        results = deciding.apply(form.cleaned_data, moderator=request.user.get_username())
    except Problem as problem:
        return _refuse(request, error=problem.detail)
    except deciding.SubjectsChanged as changed:
        return _refuse(request, changes=changed.changes)
    done = [result for result in results if not result.why_not]
    others = [result for result in results if result.why_not]
    if not any(result.entry for result in results):
        return _refuse(request, others=others)
    with_unread = [result for result in results if result.unread]
    level = messages.WARNING if others or with_unread else messages.SUCCESS
    _say(request, level, done=done, others=others, with_unread=with_unread)
    return redirect(_address(request, "next" if "next" in request.POST else "back"))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """A login replaces the CSRF token, so a form in a tab that was already open is refused."""
    is_from_console = request.path == reverse("admin:moderation_case_act")
    if is_from_console and "csrfmiddlewaretoken" in request.POST and request.user.is_authenticated:
        return _refuse(request, error="This screen was opened before you last logged in.")
    return csrf.csrf_failure(request, reason)


def _refuse(request: HttpRequest, **why: object) -> HttpResponse:
    back = _address(request, "back")
    drafts.keep(request, screen=back)
    _say(request, messages.ERROR, is_refused=True, **why)
    return redirect(back)


def _say(request: HttpRequest, level: int, **context: object) -> None:
    messages.add_message(request, level, render_to_string("moderation/banner.html", context))


def _address(request: HttpRequest, field: str) -> str:
    """Return the address in a field if it is on this site, or else the queue's."""
    url = request.POST.get(field, "")
    is_ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)
    return url if is_ours else reverse("admin:moderation_case_changelist")
