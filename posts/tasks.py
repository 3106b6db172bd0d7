"""The kinds of outbox job that this app does."""

from core.outbox import Handler, Kind, handlers
from posts import hydration
from posts.media import upkeep

handlers[Kind.REVIEW_MEDIA] = Handler(upkeep.review_next)
handlers[Kind.DROP_COPIES] = Handler(lambda post, _: hydration.drop_bodies([post]))
