"""The feed inspector: why an account does not see a post. Answers call the account “they”."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from feeds.inspection import Delivery, Finding, TimelineState, inspect
from moderation import lookup, search
from moderation.admin.base import Screen
from moderation.admin.screens import post_context
from moderation.models import Inspection, ModeratedAccount, ModeratedPost

HIDDEN = {
    "deleted": "{post} is deleted.",
    "taken_down": "{post} is taken down.",
    "author_erased": "{post} is by an account that is erased.",
    "author_suspended": "{post} is by an account that is suspended.",
    "excepted": "{post} is hidden from them by its author, who left them out by name.",
    "blocking": "{post} is by an account that they block.",
    "blocked": "{post} is by an account that blocks them.",
    "no_open_timeline": "{post} is not in any group or profile that they may read.",
    "followers_only": "{post} is only for its author's followers, and they are not one.",
}
LEFT_OUT = {
    "reply": "Replies are shown under the post that they answer, and not in a home feed.",
    "not_followed": "They do not follow the profile or group where it was posted.",
    "timeline_muted": "They follow a profile or group where it was posted, but have muted that.",
    "aggregated": "The app bundles this post with similar ones of the same day.",
    "muted": "They have muted its author.",
    "hidden": "They have hidden it.",
    "original_muted": "It is a repost, and they have muted the author of the original.",
    "original_hidden": "It is a repost, and they have hidden the original.",
    "folded_into_original": "A repost is left out if it comes within a day of the original.",
    "folded_into_repost": "A repost is left out if it comes within a day of another repost.",
}
_NEXT_TIME = "They will find it when they next open their feed."
DELIVERY = {
    Delivery.DELIVERED: "It is there now.",
    Delivery.PULLED: _NEXT_TIME,
    Delivery.NOT_CACHED: _NEXT_TIME,
    Delivery.STALE: _NEXT_TIME,
    Delivery.REDIS_DOWN: f"{_NEXT_TIME} Part of the site is down, so that may be slow.",
    Delivery.BELOW_FLOOR: "Many newer posts are above it, so they must scroll a long way.",
    Delivery.OWN_POST: "It is their own post.",
    Delivery.BACKDATED: "It was added with an earlier date, and is still on its way to feeds.",
    Delivery.WAITING: "It is still on its way. If this lasts, tell whoever runs the site.",
    Delivery.MISSING: "It was lost. Ask whoever runs the site to run “feedsite audit --repair”.",
}
TIMELINE = {
    TimelineState.INACTIVE: "is suspended or erased.",
    TimelineState.BLOCKING: "is blocked by them.",
    TimelineState.BLOCKED: "has banned them.",
    TimelineState.CLOSED: "shows it only to followers, and they are not one.",
    TimelineState.NOT_FOLLOWED: "is not followed by them.",
    TimelineState.MUTED: "is muted by them.",
    TimelineState.FOLLOWED: "is followed by them.",
}


class InspectorForm(forms.Form):
    viewer = forms.CharField(
        label="Why does the account", widget=forms.TextInput({"placeholder": "A name or an id"})
    )
    post = forms.CharField(
        label="not see the post", widget=forms.TextInput({"placeholder": "Its id or its link"})
    )
    match = lookup.AccountMatch()

    def clean_viewer(self) -> ModeratedAccount | None:
        """Return None if the moderator must choose among several accounts."""
        text = self.cleaned_data["viewer"]
        self.match = lookup.match_account(text)
        if self.match.account and self.match.account.erased_at:
            raise forms.ValidationError("An erased account has no feed.")
        if not (self.match.account or self.match.others):
            raise forms.ValidationError(self.match.refusal(text))
        return self.match.account

    def clean_post(self) -> ModeratedPost:
        text = self.cleaned_data["post"]
        if post := lookup.find_post(text):
            return post
        raise forms.ValidationError(f"There is no post “{text}”.")


def _answer(finding: Finding, through: ModeratedPost | None) -> dict[str, str]:
    if finding.delivery:
        code, detail = finding.delivery.name.lower(), DELIVERY[finding.delivery]
        if finding.delivery in (Delivery.WAITING, Delivery.BACKDATED, Delivery.MISSING):
            headline, tone = "It should be in their feed, but is not", "warn"
        else:
            headline, tone = "It is in their feed", "good"
            detail += " A feed that puts the best posts first may show it further down."
    elif finding.left_out:
        code, detail = finding.left_out, LEFT_OUT[finding.left_out]
        headline, tone = "They can open it, but it is not in their feed", "warn"
    else:
        code = finding.hidden or ""
        own = code.removeprefix("parent_")
        post = "The post" if own == code else "It reposts or replies to a post that"
        headline, tone, detail = "They cannot see it", "bad", HIDDEN[own].format(post=post)
    answer = {"code": code, "headline": headline, "detail": detail, "tone": tone}
    return answer | _shown_through(finding, through) if through else answer


def _shown_through(finding: Finding, post: ModeratedPost) -> dict[str, str]:
    """Return the parts of an answer that change if the feed shows the post through another."""
    if finding.left_out == "aggregated":
        how, label = "in a bundle", "The bundle is shown as"
    elif post.repost_of_id:
        how, label = "through a repost", "Their feed does have this repost:"
    else:
        how, label = "as the original", "Their feed does have the original:"
    return {"headline": f"It is in their feed, {how}", "tone": "good", "through": label}


def _answer_context(viewer: ModeratedAccount, post: ModeratedPost) -> dict[str, Any]:
    finding = inspect(viewer=viewer.id, post=post.id)
    accounts = ModeratedAccount.objects.in_bulk([*finding.timelines, *finding.requested])
    through = search.all_posts().get(id=finding.through) if finding.through else None
    return {
        "answer": _answer(finding, through),
        "through": through,
        "timelines": [(accounts[key], TIMELINE[state]) for key, state in finding.timelines.items()],
        "requested": [accounts[key] for key in finding.requested],
        **post_context(post),
    }


@admin.register(Inspection)
class InspectorScreen(Screen):
    def index(self, request: HttpRequest) -> HttpResponse:
        given = request.GET.dict()
        # A link from a post or an account fills in only one of the two fields.
        is_asked = given.keys() >= {"viewer", "post"}
        form = InspectorForm(given if is_asked else None, initial=given, label_suffix="")
        context = {}
        if form.is_valid() and (viewer := form.cleaned_data["viewer"]):
            context = _answer_context(viewer, form.cleaned_data["post"])
        asked = search.SubjectSearch(given.get("viewer", ""), form.match)
        return self.render(request, "inspector", form=form, asked=asked, **context)
