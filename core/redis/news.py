"""A channel that tells web processes whose streams may have something to send.

A message holds only ids and may be lost. A stream reads PostgreSQL when it is woken.

A cluster passes each message to all of its nodes, even while a shard is down. So the channel uses
any one node as a plain server, and does not depend on which node has which hash slots.
"""

import logging
import random
from collections import deque
from collections.abc import Sequence
from functools import cache, partial

import msgspec
import redis
from django.conf import settings
from django.db import transaction

from core.conf import from_settings
from core.outages import Outage
from core.redis.store import CONNECTION_OPTIONS, Store, is_refusal

logger = logging.getLogger(__name__)


class News(msgspec.Struct, array_like=True):
    feeds: Sequence[int] = ()
    """Accounts whose feeds have a new post."""
    timelines: Sequence[int] = ()
    """Pulled timelines that have a new post."""
    accounts: Sequence[int] = ()
    """Accounts whose inbox, tokens or view of other accounts has changed."""
    posts: Sequence[int] = ()
    """Posts that have changed."""
    everyone: bool = False
    """What anyone may see may have changed, as with a suspension."""


decode = msgspec.msgpack.Decoder(News).decode


def _urls() -> list[str]:
    """The order is random, so that processes do not all use the same node."""
    urls = settings.FEEDSITE_CACHE_CLUSTER_URLS or [settings.FEEDSITE_CACHE_URL]
    return random.sample(urls, len(urls))


def clients() -> list[redis.Redis]:
    """Return a client for each server at which the news can be heard."""
    return [redis.Redis.from_url(url, **CONNECTION_OPTIONS) for url in _urls()]


@from_settings
def channel() -> str:
    """A channel belongs to the whole server, and sites may share one."""
    return f"feedsite:news:{clients()[0].get_connection_kwargs().get('db', 0)}"


class _Publisher(Store):
    def _outage_of(self, error: redis.RedisError) -> Outage | None:
        """A server that forbids the channel is not down."""
        return None if is_refusal(error) else super()._outage_of(error)


@from_settings
def _publishers() -> deque[Store]:
    """The first is used until it fails. A node that is back may not have rejoined its cluster."""
    return deque(map(_Publisher, _urls()))


@cache
def _warn_once(cause: str) -> None:
    logger.warning("Streams cannot be woken, because Redis gave: %s", cause)


def send(news: News) -> None:
    publishers, message = _publishers(), msgspec.msgpack.encode(news)
    for publisher in tuple(publishers):
        try:
            publisher.call(b"PUBLISH", channel(), message)
        except Outage:  # The store has logged it.
            if publishers[0] is publisher:
                publishers.rotate(-1)
            continue
        except redis.RedisError as error:
            _warn_once(str(error).partition(", with args")[0])
        return


def send_on_commit(news: News) -> None:
    transaction.on_commit(partial(send, news))
