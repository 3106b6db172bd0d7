"""A running site for the tests of the stream."""

import itertools
from contextlib import ExitStack, closing, contextmanager

import pytest

from benchmarks.waiting import wait_for
from tests.app import Caller
from tests.faults.rig import running_rig
from tests.ops.helpers import SMALL
from tests.remote import Remote, connect
from tests.sse import Refused, Stream

_numbers = itertools.count()


class Live:
    """New accounts on a shared site, and streams that are closed when the test ends."""

    def __init__(self, rig, stack):
        self.rig, self.server, self._stack = rig, Remote(rig.site), stack

    def account(self, **profile):
        handle = f"account-{next(_numbers)}"
        self.server.put(f"/v1/accounts/{handle}", profile)
        return Remote(self.rig.site, handle)

    def pair(self):
        """A reader, and an author whom it follows."""
        reader, author = self.account(), self.account()
        reader.follow(author)
        return reader, author

    def user(self, account, *, acting_as=None, **options):
        token = self.server.ok("POST", f"/v1/accounts/{account.id}/tokens", options)["token"]
        return Caller(token, acting_as and acting_as.id)

    def connect(self, caller, *, site=None, **options):
        return self._stack.enter_context(Stream(site or self.rig.site, caller, **options))

    def open(self, caller, **options):
        """Connect, and read the first event."""
        stream = self.connect(caller, **options)
        stream.next("unread")
        return stream

    def refusal(self, caller, **options):
        with pytest.raises(Refused) as refused:
            self.connect(caller, **options)
        return refused.value.answer.status_code, refused.value.answer.json()["code"]

    def publish_raw(self, author, body):
        with closing(connect(self.rig.site)) as connection:
            headers = author.headers | {"Content-Type": "application/json"}
            connection.request("POST", "/v1/me/feed", body, headers)
            assert connection.getresponse().status == 202

    def wait_until_delivered(self, post):
        wait_for(lambda: self.rig.is_delivered(int(post)))


@contextmanager
def live_on(rig):
    with ExitStack() as stack:
        yield Live(rig, stack)


def streaming_rig(folder, **settings):
    return running_rig(folder, **SMALL, FEEDSITE_RATE_LIMITS="off", **settings)
