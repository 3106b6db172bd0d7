"""This app's background work."""

from core.jobs.outbox import Handler, handlers
from core.jobs.periodic import every
from posts.engagement import HIDDEN
from ranking import affinity, auto_training, viewer_store

handlers[affinity.REFRESH_AFFINITY] = Handler(affinity.PASSES.run_job)
every(5, affinity.PASSES.schedule)
every(5, auto_training.supervise)
HIDDEN.after_change.append(lambda viewer: viewer_store.drop([viewer]))
