"""This app's background work."""

from core.jobs.outbox import Handler, handlers
from core.jobs.periodic import every
from ranking import affinity

handlers[affinity.REFRESH_AFFINITY] = Handler(affinity.run_due_slice)
every(5, affinity.schedule)
