"""The kinds of outbox job that this app does."""

from core.outbox import Handler, Kind, handlers
from feeds import actions, delivery

handlers[Kind.DELIVER_POST] = Handler(delivery.deliver, give_up=delivery.give_up)
handlers[Kind.START_PULLING] = Handler(actions.start_pulling)
