"""This app's background work."""

from core.jobs.outbox import Handler, handlers
from core.jobs.periodic import TICK_SECONDS, every
from feeds import actions
from feeds.fanout import delivery, watermark
from posts.actions import DELIVER_POST, HISTORY_ADDED

handlers[DELIVER_POST] = Handler(
    delivery.deliver, give_up=delivery.give_up, work_on_batch=delivery.deliver_batch
)
handlers[HISTORY_ADDED] = Handler(actions.make_followers_stale)
handlers[actions.START_PULLING] = Handler(actions.start_pulling)
every(TICK_SECONDS, watermark.advance_watermarks)
