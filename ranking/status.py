"""What ranks each feed, how well, and what happens next, in words for the admin."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.utils import dateformat, timezone

from ranking import auto_training
from ranking.models import Ranker, Training
from ranking.scorers import DefaultScorer, ModelScorer, NetworkScorer
from ranking.signals import Feed

FEED_NAMES = {Feed.HOME: "Home feed", Feed.FOR_YOU: "For You"}

_MODELS, _DEFAULT = (f"{one.__module__}.{one.__name__}" for one in (ModelScorer, DefaultScorer))
_ENGAGEMENTS = "likes, replies and reposts"
_DEFAULT_WEIGHTS = "They favour new posts, popular posts, and authors whom the reader engages with."


@dataclass(frozen=True)
class FeedStatus:
    feed: str
    live: str
    about: str
    quality: str = ""
    last_training: str = ""


def of_feed(feed: Feed) -> FeedStatus:
    name, scorer = FEED_NAMES[feed], settings.FEEDSITE_SCORER
    if feed is Feed.FOR_YOU and not settings.FEEDSITE_DISCOVERY:
        return FeedStatus(name, "Turned off", "FEEDSITE_DISCOVERY is off, so there is no For You.")
    live = Ranker.objects.filter(feed=feed, is_live=True).first()
    last = _last_training(feed)
    if scorer not in (_MODELS, _DEFAULT):
        about = f"FEEDSITE_SCORER names {scorer}. It ranks in place of any model below."
        quality = "A custom scorer is not measured. The dashboard shows how often ranking fails."
        return FeedStatus(name, "A custom scorer", about, quality, last)
    about = _DEFAULT_WEIGHTS
    if scorer == _DEFAULT:
        about += " FEEDSITE_SCORER tells the site to ignore trained models."
    elif live and NetworkScorer.from_json(live.weights):
        about = f"It learned from this site's own history on {_day(live.created_at)}."
        return FeedStatus(name, f"Trained model {live.pk}", about, _model_quality(live), last)
    elif live:
        about += f" {live} is chosen, but this release cannot run it."
    return FeedStatus(name, "The default weights", about, _default_quality(feed), last)


def result_of(ranker: Ranker) -> str:
    """Say what became of a model, as the rest of a sentence that starts with its name."""
    if ranker.is_live:
        return "is the chosen model"
    if ranker.won:
        return "won its test, but was replaced later"
    if ranker.score <= ranker.incumbent_score:
        return "did not go live, because it did no better than what was live"
    if ranker.won is None:  # An earlier release did not record it.
        return "is not live"
    return "did not go live, because its lead was so small that it may have been luck"


def next_training() -> str:
    state, count = _training(), auto_training.count_engagements()
    if not settings.FEEDSITE_AUTO_TRAIN:
        return (
            "The site does not train by itself, because FEEDSITE_AUTO_TRAIN is off. "
            "Whoever runs it can train with “feedsite ranker train”."
        )
    if count < (least := auto_training.MIN_ENGAGEMENTS):
        return (
            f"The site trains by itself once it has {least:,} {_ENGAGEMENTS}. "
            f"It has {count:,}, so it needs {least - count:,} more."
        )
    if state.attempts > 1:
        return (
            f"Training has started {state.attempts} times and has not finished. It is tried "
            "again by itself. Whoever runs the site can find the cause in the scheduler's log."
        )
    if state.attempts:
        return "Training has started. It usually takes a few minutes."
    if state.ended_at is None or auto_training.is_due(state, count):
        return "Training is due. It starts within a minute, if the site's scheduler is running."
    when = f"The site trains again by itself on {_day(state.ended_at + auto_training.INTERVAL)}"
    if (enough := auto_training.enough_to_train_early(state)) > auto_training.MAX_COUNTED:
        return f"{when}."
    return f"{when}, or sooner if it reaches {enough:,} {_ENGAGEMENTS}. It has {count:,}."


def _training() -> Training:
    return Training.objects.first() or Training()


def _day(moment: datetime) -> str:
    return dateformat.format(timezone.localtime(moment), "j M Y")


def _model_quality(ranker: Ranker) -> str:
    rival = "the default weights" if ranker.against_default else "what was live before"
    return (
        f"It scored {ranker.score:.3f}, against {ranker.incumbent_score:.3f} for {rival}, in a "
        f"test on {ranker.held_out_events:,} reactions that it had not learned from."
    )


def _default_quality(feed: Feed) -> str:
    tests = Ranker.objects.filter(feed=feed, against_default=True).defer("weights")
    if test := tests.order_by("id").last():
        return (
            f"They scored {test.incumbent_score:.3f} in a test on {test.held_out_events:,} "
            f"reactions, on {_day(test.created_at)}."
        )
    return "They have not been measured on this site. A training measures whatever is live."


def _last_training(feed: Feed) -> str:
    if shortage := _training().shortages.get(feed):
        return (
            f"It made no model. It needed {shortage['needed']:,} {_ENGAGEMENTS} "
            f"{shortage['purpose']}, and could use {shortage['usable']:,}. Only those on posts "
            "that this feed would have offered to the reader can be used."
        )
    if last := Ranker.objects.filter(feed=feed).defer("weights").order_by("id").last():
        return (
            f"{last}, of {_day(last.created_at)}, {result_of(last)}. "
            f"It scored {last.score:.3f}, against {last.incumbent_score:.3f}."
        )
    return "There has been none."
