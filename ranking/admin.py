from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from ranking.actions import make_live
from ranking.models import Ranker


@admin.register(Ranker)
class RankerAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Models come only from `feedsite ranker train`. This page chooses which one is live."""

    list_display = ["__str__", "is_live", "ndcg", "incumbent_ndcg", "events", "created_at"]
    fields = ["created_at", "is_live", "score", "incumbent_score", "events", "held_out_events"]
    ordering = ["-id"]
    actions = ["go_live", "use_default_weights"]

    @admin.display(description="NDCG@20", ordering="score")
    def ndcg(self, ranker: Ranker) -> str:
        return f"{ranker.score:.3f}"

    @admin.display(description="NDCG@20 of the previous live model")
    def incumbent_ndcg(self, ranker: Ranker) -> str:
        return f"{ranker.incumbent_score:.3f}"

    @admin.action(description="Rank with the selected model", permissions=["choose"])
    def go_live(self, request: HttpRequest, chosen: QuerySet[Ranker]) -> None:
        if len(chosen) != 1:
            self.message_user(request, "Select exactly one model.", messages.ERROR)
            return
        make_live(chosen[0])
        self.message_user(request, f"{chosen[0]} is live.")

    @admin.action(description="Go back to the default weights", permissions=["choose"])
    def use_default_weights(self, request: HttpRequest, chosen: QuerySet[Ranker]) -> None:
        make_live(None)
        self.message_user(request, "The default weights are live.")

    def has_choose_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
