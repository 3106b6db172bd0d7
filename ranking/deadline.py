"""Loading and scoring within the time limit, whatever the scorer does."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache

import numpy as np
from django.conf import settings
from django.utils.module_loading import import_string
from numpy.typing import NDArray

from core.outages import is_database_outage
from ranking import time_limit
from ranking.features import Features
from ranking.scorer_pool import ScorerPool
from ranking.scorers import DefaultScorer, ModelScorer, Scorer
from ranking.signals import Feed

LIMIT_SECONDS: float = settings.FEEDSITE_RANKING_LIMIT_MS / 1_000
LOG_EVERY_SECONDS = 10

logger = logging.getLogger(__name__)
_next_log_at = 0.0
_running = ExitStack()


class RankingFailed(Exception):
    """The page cannot be ranked, so it must be served newest first."""


def start() -> None:
    """Load the scorer now, so that the first request does not wait for it."""
    _scorer(settings.FEEDSITE_SCORER)


def stop() -> None:
    _running.close()
    _scorer.cache_clear()


def has_model(feed: Feed = Feed.HOME) -> bool:
    """Return whether the scorer may give other scores than the default weights do."""
    scorer = _scorer(settings.FEEDSITE_SCORER)
    live = scorer.live(feed) if isinstance(scorer, ModelScorer) else scorer
    return type(live) is not DefaultScorer


def score(features: Features) -> NDArray[np.float64]:
    with as_ranking_failure():
        scorer = _scorer(settings.FEEDSITE_SCORER)
        scores = np.asarray(scorer.score(features), np.float64)
        if scores.shape != (len(features),) or not np.isfinite(scores).all():
            raise ValueError("A scorer must return one finite number for each post.")
    return scores


@contextmanager
def as_ranking_failure() -> Iterator[None]:
    """Give the block the time limit, which it shares with an enclosing one.

    Any error but a database outage becomes `RankingFailed`, and is logged at a limited rate.
    """
    global _next_log_at
    try:
        with time_limit.within(LIMIT_SECONDS):
            yield
    except RankingFailed:
        raise
    except Exception as error:
        if is_database_outage(error):
            raise
        if time.monotonic() > _next_log_at:
            _next_log_at = time.monotonic() + LOG_EVERY_SECONDS
            logger.warning("Serving pages newest first: %r", error, exc_info=True)
        raise RankingFailed from error


@cache
def _scorer(name: str) -> Scorer:
    # The built-in scorers are a few array operations on a bounded batch, and cannot hang.
    if name.startswith("ranking.scorers."):
        built_in: Scorer = import_string(name)()
        return built_in
    pool = ScorerPool(name, processes=settings.FEEDSITE_WEB_THREADS, timeout=LIMIT_SECONDS)
    return _running.enter_context(closing(pool))
