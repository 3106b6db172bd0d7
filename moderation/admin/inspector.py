"""The feed inspector: why an account does not see a post."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from feeds.inspection import Delivery, Finding, inspect
from moderation import search
from moderation.admin.action_form import AccountField
from moderation.admin.base import Screen
from moderation.admin.screens import post_context
from moderation.models import Inspection, ModeratedPost

HIDDEN = {
    "deleted": "{post} is deleted.",
    "taken_down": "{post} is taken down.",
    "author_erased": "{post} is by an account that is erased.",
    "author_suspended": "{post} is by an account that is suspended.",
    "excepted": "{post} has the viewer in its except list.",
    "blocking": "{post} is by an account that the viewer blocks.",
    "blocked": "{post} is by an account that blocks the viewer.",
    "followers_only": "{post} is for its author's followers only, and the viewer is not one.",
}
LEFT_OUT = {
    "reply": "Replies are shown under their post, and never in a home feed.",
    "not_followed": "The viewer does not follow its author.",
    "muted": "The viewer has muted its author.",
    "hidden": "The viewer has hidden it.",
    "original_muted": "The viewer has muted the author of the original.",
    "original_hidden": "The viewer has hidden the original.",
    "folded_into_original": "The feed has the original, from less than 24 hours earlier.",
    "folded_into_repost": "The feed has another repost of it, from less than 24 hours earlier.",
}
DELIVERY = {
    Delivery.DELIVERED: "It has been delivered. A ranked feed may put it far down.",
    Delivery.PULLED: "Its author has so many followers that it is merged in on each read.",
    Delivery.BELOW_FLOOR: "It is older than the cached feed, so PostgreSQL serves it further down.",
    Delivery.NOT_CACHED: "The viewer has no cached feed. The next read builds one.",
    Delivery.STALE: "The cached feed predates a follow or an import. The next read rebuilds it.",
    Delivery.REDIS_DOWN: "Redis is not answering, so PostgreSQL serves the feed.",
    Delivery.WAITING: "It is waiting for a worker to deliver it.",
    Delivery.MISSING: "The cached feed has lost it. Ask an operator for `feedsite audit --repair`.",
}


class PostField(forms.CharField):
    def clean(self, value: Any) -> ModeratedPost:
        text = super().clean(value)
        if post := search.all_posts().filter(id=search.post_id(text)).first():
            return post
        raise forms.ValidationError(f"There is no post “{text}”.")


class InspectorForm(forms.Form):
    viewer = AccountField(label="Why does the account", widget=forms.TextInput({"size": 20}))
    post = PostField(label="not see the post", widget=forms.TextInput({"size": 24}))


def _explain(finding: Finding) -> dict[str, str]:
    if finding.delivery:
        late = finding.delivery in (Delivery.WAITING, Delivery.MISSING)
        return {
            "headline": "It belongs in the feed, but is not there" if late else "It is in the feed",
            "detail": DELIVERY[finding.delivery],
            "code": finding.delivery.name.lower(),
            "tone": "warn" if late else "good",
        }
    if code := finding.left_out:
        headline = "The viewer may see it, but it is not in the home feed"
        return {"headline": headline, "detail": LEFT_OUT[code], "code": code, "tone": "warn"}
    code = finding.hidden or ""
    own = code.removeprefix("parent_")
    post = "The post" if own == code else "It reposts or replies to a post that"
    detail = HIDDEN[own].format(post=post)
    return {"headline": "The viewer may not see it", "detail": detail, "code": code, "tone": "bad"}


@admin.register(Inspection)
class InspectorScreen(Screen):
    def index(self, request: HttpRequest) -> HttpResponse:
        given = request.GET.dict()
        # A link from a post or an account fills in only one of the two fields.
        is_asked = given.keys() >= {"viewer", "post"}
        form = InspectorForm(given if is_asked else None, initial=given, label_suffix="")
        if not form.is_valid():
            return self.render(request, "inspector", form=form)
        viewer, post = form.cleaned_data["viewer"], form.cleaned_data["post"]
        answer = _explain(inspect(viewer=viewer.id, post=post.id))
        return self.render(request, "inspector", form=form, answer=answer, **post_context(post))
