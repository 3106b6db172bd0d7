"""This app's background work."""

from accounts.actions import DROP_PROFILE_COPY
from core.jobs.outbox import Handler, handlers
from core.jobs.periodic import every
from posts import hydration, idempotency, versions
from posts.media import backfill, cleanup
from social.actions import VISIBILITY_CHANGED

handlers[cleanup.REVIEW_MEDIA] = Handler(cleanup.review_next)
handlers[backfill.MAKE_PREVIEWS] = Handler(backfill.run_next)
handlers[VISIBILITY_CHANGED] = Handler(cleanup.review_author)
handlers[versions.DROP_COPIES] = Handler(lambda version, _: hydration.drop_bodies([version]))
handlers[DROP_PROFILE_COPY] = Handler(lambda version, _: hydration.drop_author(version))
every(10, cleanup.sweep)
every(10, backfill.sweep)
every(60, idempotency.prune)
