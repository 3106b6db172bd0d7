"""The kinds of outbox job that span the apps."""

from core.outbox import Handler, Kind, handlers
from feedsite.transfer import erasure

handlers[Kind.ERASE_ACCOUNT] = Handler(erasure.erase_next)
handlers[Kind.SWEEP_ERASED] = Handler(erasure.sweep_next)
