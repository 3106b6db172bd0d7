"""A web process's streams, and waking those that the news may concern."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import cycle

import gevent
import redis
from django.conf import settings
from django.db import Error
from gevent.event import Event

from core.concurrency import spawn
from core.db import pool, routing
from core.db.sql import PreparedStatement, int_array
from core.errors import RateLimited, Unavailable
from core.redis import news
from notifications import metrics
from notifications.stream import counting, stopping, streams
from notifications.stream.polling import Subscription
from notifications.stream.streams import Due, Stream

SWEEP_SECONDS = 10
SWEPT_PER_SECOND = 20
"""In case news was lost, each stream is polled every `SWEEP_SECONDS`, up to this rate."""
PING_SECONDS = 5
RECONNECT_SECONDS = 1
PROBE_SECONDS = 0.05
MANY = 200
"""If one message wakes more streams than this, they give way to others."""

logger = logging.getLogger(__name__)

_by_account: dict[int, list[Stream]] = {}
_all: dict[Stream, None] = {}
"""In the order in which they are swept."""
_watching: set[Stream] = set()
_pulled: set[int] = set()
_has_pulled = Event()

# A pulled timeline has more followers than a process has streams, so this starts from the streams.
_FOLLOWING_ANY = PreparedStatement(
    """
    SELECT ARRAY(SELECT account FROM unnest($accounts) account WHERE EXISTS (
        SELECT FROM social_follow WHERE follower_id = account AND followee_id = ANY($timelines)
        OFFSET 0
    ))
    """,
    accounts="int[]",
    timelines="int[]",
)


def open_stream(subscription: Subscription) -> Iterator[bytes]:
    """Return the reply's body, or refuse."""
    _start()
    _check_limits(subscription.account)
    return _registered(Stream(subscription))


def _check_limits(account: int) -> None:
    own_limit, limit = settings.FEEDSITE_STREAMS_PER_ACCOUNT, settings.FEEDSITE_STREAMS_PER_PROCESS
    if len(_by_account.get(account, ())) >= own_limit:
        with pool.released():
            for _ in range(2):  # The first write to a closed connection succeeds.
                for stream in _by_account.get(account, ()):
                    stream.probe()
                gevent.sleep(PROBE_SECONDS)
    if len(_by_account.get(account, ())) >= own_limit:
        metrics.REFUSED_STREAMS["account"].add()
        detail = f"An account may have {own_limit:,} streams open in one web process."
        raise RateLimited("too_many_streams", detail, retry_after=streams.COMMENT_SECONDS)
    if len(_all) >= limit:
        metrics.REFUSED_STREAMS["process"].add()
        detail = f"This web process has {limit:,} streams open, which is its limit."
        raise Unavailable("too_many_streams", detail, retry_after=streams.COMMENT_SECONDS)


def _registered(stream: Stream) -> Iterator[bytes]:
    account = stream.wants.account
    _by_account.setdefault(account, []).append(stream)
    _all[stream] = None
    if stream.wants.watched:
        _watching.add(stream)
    metrics.OPENED_STREAMS.add()
    try:
        stream.wake(Due.ALL)
        yield from stream.chunks()
    finally:
        stream.is_open = False
        del _all[stream]
        _watching.discard(stream)
        _by_account[account].remove(stream)
        if not _by_account[account]:
            del _by_account[account]


@cache
def _start() -> None:
    streams.start_polling()
    stopping.on_stop(_end_all)
    for work in (_listen, _wake_followers, _sweep):
        spawn(work)
    spawn(partial(counting.keep_reporting, _all))


def _end_all() -> None:
    """Repeat until the process exits, because a request that is under way may open another."""
    while True:
        for stream in _all:
            if stream.is_open:
                stream.end(Unavailable("server_stopping", "The server is stopping. Connect again."))
        gevent.sleep(PROBE_SECONDS)


def _wake(woken: Iterable[Stream], due: Due) -> None:
    listed = list(woken)
    for stream in listed:
        stream.wake(due, can_wait=len(listed) > MANY)


def _of(accounts: Iterable[int]) -> Iterator[Stream]:
    return (stream for account in _by_account.keys() & accounts for stream in _by_account[account])


def _handle(message: news.News) -> None:
    _wake(_of(message.feeds), Due.FEED)
    _wake(_of(message.accounts), Due.STATE)
    if posts := set(message.posts):
        wanted = (one for one in _watching if one.wants.is_about(posts))
        _wake(wanted, Due.STATE)
    if message.everyone:
        _wake((one for one in _all if one.wants.unread or one.wants.watched), Due.STATE)
    if message.timelines:
        _pulled.update(message.timelines)
        _has_pulled.set()


def _listen() -> None:
    has_warned = False
    for client in cycle(news.clients()):
        try:
            for message in _messages(client):
                has_warned = False
                _handle(message)
        except redis.RedisError as error:
            if not has_warned:
                logger.warning("Streams are polled by a timer, because Redis gave: %s", error)
            has_warned = True
            gevent.sleep(RECONNECT_SECONDS)


def _messages(client: redis.Redis) -> Iterator[news.News]:
    """Subscribe, and yield until the connection fails or stops answering."""
    with client.pubsub() as channel:
        channel.subscribe(news.channel())
        is_waiting_for_pong = False
        while True:
            message = channel.get_message(timeout=PING_SECONDS)
            if message is None and is_waiting_for_pong:
                raise redis.TimeoutError("no answer to a ping")
            if is_waiting_for_pong := message is None:
                channel.ping()
            elif message["type"] == "subscribe":
                _wake(_all, Due.ALL)  # Any news before now is lost.
            elif message["type"] == "message":
                yield news.decode(message["data"])
                gevent.sleep(0)


def _wake_followers() -> None:
    while _has_pulled.wait():
        _has_pulled.clear()
        timelines, started = list(_pulled), time.monotonic()
        _pulled.clear()
        find = partial(
            _FOLLOWING_ANY.value,
            accounts=int_array(list(_by_account)),
            timelines=int_array(timelines),
        )
        try:
            with pool.Lease(pool.READS):
                _wake(_of(routing.read(find)), Due.FEED)
        except (Error, Unavailable):
            _wake(_all, Due.FEED)
        # However often pulled timelines post, this takes at most a tenth of the time.
        gevent.sleep(min(9 * (time.monotonic() - started), 2))


def _sweep() -> None:
    share = 0.0
    while True:
        gevent.sleep(1)
        share += min(len(_all) / SWEEP_SECONDS, SWEPT_PER_SECOND)
        while share >= 1:
            share -= 1
            with suppress(StopIteration):
                stream = next(iter(_all))
                _all[stream] = _all.pop(stream)
                stream.wake(Due.ALL, can_wait=True)
