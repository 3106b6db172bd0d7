from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import dateformat

from ranking import status
from ranking.actions import make_live
from ranking.models import Ranker
from ranking.signals import Feed

_SUMMARY = ["feed_name", "result", "own_score", "rival_score", "trained"]


@admin.register(Ranker)
class RankerAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Says what ranks each feed, and lets staff choose among the models that training has made."""

    change_list_template = "ranking/rankers.html"
    list_display = ["model_name", *_SUMMARY]
    fields = [*_SUMMARY, "learned_from", "tested_on"]
    ordering = ["-id"]
    actions = ["go_live", "use_default_weights"]

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        context = {
            "title": "Rankers",
            "feeds": [status.of_feed(feed) for feed in Feed],
            "next_training": status.next_training(),
        }
        return super().changelist_view(request, context | (extra_context or {}))

    @admin.display(description="Model")
    def model_name(self, ranker: Ranker) -> str:
        return str(ranker)

    @admin.display(description="Feed")
    def feed_name(self, ranker: Ranker) -> str:
        return status.FEED_NAMES[Feed(ranker.feed)]

    @admin.display(description="Result")
    def result(self, ranker: Ranker) -> str:
        return f"It {status.result_of(ranker)}."

    @admin.display(description="Score", ordering="score")
    def own_score(self, ranker: Ranker) -> str:
        return f"{ranker.score:.3f}"

    @admin.display(description="Score to beat")
    def rival_score(self, ranker: Ranker) -> str:
        return f"{ranker.incumbent_score:.3f}"

    @admin.display(description="Trained (UTC)", ordering="id")
    def trained(self, ranker: Ranker) -> str:
        return dateformat.format(ranker.created_at, "j M Y, H:i")

    @admin.display(description="Learned from")
    def learned_from(self, ranker: Ranker) -> str:
        return f"{ranker.events:,} reactions"

    @admin.display(description="Tested on")
    def tested_on(self, ranker: Ranker) -> str:
        return f"{ranker.held_out_events:,} later reactions"

    @admin.action(description="Rank with the selected model", permissions=["choose"])
    def go_live(self, request: HttpRequest, chosen: QuerySet[Ranker]) -> None:
        if len(chosen) != 1:
            self.message_user(request, "Select exactly one model.", messages.ERROR)
            return
        make_live(chosen[0])
        self.message_user(request, f"{chosen[0]} is now the chosen model.")

    @admin.action(
        description="Go back to the default weights, for every feed", permissions=["choose"]
    )
    def use_default_weights(self, request: HttpRequest, chosen: QuerySet[Ranker]) -> None:
        make_live(None)
        self.message_user(request, "No model is chosen now.")

    def has_choose_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
