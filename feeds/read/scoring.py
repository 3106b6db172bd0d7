"""Scoring a feed's candidates for the viewer, and saying why each has its score."""

from collections.abc import Sequence

import numpy as np

from accounts.models import Account
from feeds.read import sessions
from feeds.read.candidates import Candidates
from feeds.read.windows import Window
from posts.visible_posts import VisiblePost
from ranking import funnel
from ranking.funnel import Explanation, Ranking


def score(viewer: int, candidates: Candidates) -> Ranking | None:
    """Return None if there are no candidates."""
    if not len(candidates.ids):
        return None
    version, seen = candidates.graph_version, sessions.seen(viewer)
    return funnel.rank(viewer, candidates.ids, candidates.authors, graph_version=version, seen=seen)


def explain(viewer: int, window: Window, posts: Sequence[VisiblePost]) -> list[Explanation]:
    """A saved window is scored again, as of now."""
    ranking = posts and (window.ranking or score(viewer, _candidates_in(window, viewer)))
    return list(ranking.explain(seen.id for seen in posts)) if ranking else []


def _candidates_in(window: Window, viewer: int) -> Candidates:
    newest_first = np.sort(window.order, order="id")[::-1]
    return Candidates(
        ids=newest_first["id"].astype(np.int64),
        authors=newest_first["author"].astype(np.int32),
        floor=window.floor,
        watermark=window.since_token.watermark,
        graph_version=Account.objects.get(id=viewer).graph_version,
    )
