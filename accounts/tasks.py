"""This app's background work."""

from accounts import erasure
from core.jobs.outbox import Handler, handlers

handlers[erasure.ERASE_ACCOUNT] = Handler(erasure.erase_next)
handlers[erasure.SWEEP_ERASED] = Handler(erasure.sweep_next)
