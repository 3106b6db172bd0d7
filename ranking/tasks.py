"""The kinds of outbox job that this app does."""

from core.outbox import Handler, Kind, handlers
from ranking import affinity

handlers[Kind.REFRESH_AFFINITY] = Handler(affinity.count_what_is_due)
