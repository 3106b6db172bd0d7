"""This app's background work."""

from core.jobs.outbox import Handler, handlers
from core.jobs.periodic import TICK_SECONDS, every
from notifications.inbox import filling, storing
from notifications.stream import counting

handlers[filling.FILL_INBOXES] = Handler(filling.fill_next)
handlers[storing.PRUNE_INBOXES] = Handler(storing.prune)
handlers[storing.REMOVE_FOR_POST] = Handler(storing.remove_for_post)
every(TICK_SECONDS, filling.schedule)
every(3_600, storing.schedule_pruning)
every(3_600, counting.prune)
