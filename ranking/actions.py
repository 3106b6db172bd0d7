"""Choosing the model that ranks."""

from django.db import transaction

from core.db.sql import Statement
from ranking.models import Ranker

# This lock allows reads, but makes two calls of `make_live` run one after the other.
_LOCK = Statement("LOCK TABLE ranking_ranker IN EXCLUSIVE MODE")


@transaction.atomic
def make_live(ranker: Ranker | None) -> None:
    """Rank its feed with that model, or every feed with the default weights.

    Web processes notice within seconds.
    """
    _LOCK.run()
    live = Ranker.objects.filter(is_live=True)
    (live.filter(feed=ranker.feed) if ranker else live).update(is_live=False)
    if ranker:
        ranker.is_live = True
        ranker.save(update_fields=["is_live"])
