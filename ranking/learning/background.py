"""The process that `ranking.auto_training` starts. Models are imported once Django is set up."""

import logging
import os
from contextlib import suppress

import django
from django.db import transaction

from ranking.child_process import exit_with_parent

NICENESS = 10
"""Below the workers, but high enough that training ends on a machine that is always busy."""

logger = logging.getLogger("ranking.training")


def train() -> None:
    from core.jobs import pacing
    from ranking import auto_training
    from ranking.learning.history import TooLittleData
    from ranking.learning.training import load_history, train_all

    engagements = auto_training.count_engagements()
    with transaction.atomic(), pacing.paced():
        history = load_history()
    os.nice(NICENESS)  # Not earlier, because other heavy work waits for the block above.
    try:
        for ranker in train_all(history):
            logger.info("Trained %s (%s). Live: %s", ranker, ranker.feed, ranker.is_live)
    except TooLittleData as shortage:
        logger.info("No model was trained. %s", shortage)
    auto_training.record_end(engagements)


if __name__ == "__main__":
    exit_with_parent()
    os.environ["TQDM_DISABLE"] = "1"
    with suppress(KeyboardInterrupt):
        django.setup()
        try:
            train()
        except Exception:
            logger.exception("Training failed, and will be tried again")
