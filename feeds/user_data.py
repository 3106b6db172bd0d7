"""This app's part of erasure and of both exports."""

from accounts import erasure, site_export
from feeds import actions
from feeds.models import PulledAuthor
from feeds.read import crowding, sessions
from feeds.store import lists

erasure.delete_rows(PulledAuthor, "account")
erasure.last_steps += [
    sessions.drop,
    crowding.drop,
    lambda account: lists.drop(lists.feed_keys([account]) + lists.author_keys([account])),
]

site_export.after_import += [
    lambda _: actions.rebalance_authors(),
    lambda _: actions.bump_generation(),
]
