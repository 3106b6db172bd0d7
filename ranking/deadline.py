"""Scoring within the time limit, whatever the scorer does."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import numpy as np
from django.conf import settings
from django.utils.module_loading import import_string
from numpy.typing import NDArray

from core.outages import is_database_outage
from ranking.features import Features
from ranking.sandbox import Sandbox
from ranking.scorers import DefaultScorer, ModelScorer, Scorer

LIMIT_SECONDS = 0.08
LOG_EVERY_SECONDS = 10

logger = logging.getLogger(__name__)
_quiet_until = 0.0
_running = ExitStack()


class ScoringFailed(Exception):
    """The page must come newest first."""


def start() -> None:
    """Load the scorer now, so that the first request does not wait for it."""
    _scorer(settings.FEEDSITE_SCORER)


def stop() -> None:
    _running.close()
    _scorer.cache_clear()


def has_model() -> bool:
    """Say whether the scorer can give anything but the light scores."""
    scorer = _scorer(settings.FEEDSITE_SCORER)
    return type(scorer.live() if isinstance(scorer, ModelScorer) else scorer) is not DefaultScorer


def score(features: Features) -> NDArray[np.float64]:
    with failing_softly():
        scorer = _scorer(settings.FEEDSITE_SCORER)
        started = time.perf_counter()
        scores = np.asarray(scorer.score(features), np.float64)
        if time.perf_counter() - started > LIMIT_SECONDS:
            raise TimeoutError("The scorer was too slow.")
        if scores.shape != (len(features),) or not np.isfinite(scores).all():
            raise ValueError("A scorer must return one finite number for each post.")
    return scores


@contextmanager
def failing_softly() -> Iterator[None]:
    """Turn whatever goes wrong in ranking into `ScoringFailed`, and log it now and then."""
    global _quiet_until
    try:
        yield
    except Exception as error:
        if is_database_outage(error):
            raise
        if time.monotonic() > _quiet_until:
            _quiet_until = time.monotonic() + LOG_EVERY_SECONDS
            logger.warning("Serving pages newest first: %r", error, exc_info=True)
        raise ScoringFailed from error


@cache
def _scorer(name: str) -> Scorer:
    # The built-in scorers are a few array operations on a bounded batch, and cannot hang.
    if name.startswith("ranking.scorers."):
        built_in: Scorer = import_string(name)()
        return built_in
    sandbox = Sandbox(name, processes=settings.FEEDSITE_WEB_THREADS, timeout=LIMIT_SECONDS)
    _running.callback(sandbox.close)
    return sandbox
