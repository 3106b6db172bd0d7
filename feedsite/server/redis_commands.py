"""Finding out whether a Redis server is of the right kind, and allows the needed commands."""

import secrets

import redis
from redis.exceptions import ClusterCrossSlotError, ClusterDownError

from core.redis.store import is_refusal

# Each with arguments of the right number, since Redis checks that before permission. The first
# makes a string that expires. Most of the others then fail on its type, and so write nothing.
_NEEDED = (
    "SETEX {key} 10 x, SET {key} x EX 10, APPEND {key} x, GET {key}, MGET {key}, "
    "GETRANGE {key} 0 0, EXISTS {key}, EXPIRE {key} 10, TTL {key}, "
    "HSET {key} x x, HGET {key} x, HMGET {key} x, HINCRBY {key} x 1, HDEL {key} x, "
    "LPUSH {key} x, RPUSH {key} x, RPUSHX {key} x, LINDEX {key} 0, LRANGE {key} 0 0, LLEN {key}, "
    "LSET {key} 0 x, LTRIM {key} 0 0, LREM {key} 1 x, RPOP {key}, BRPOP {key} 0.01, "
    "SADD {key} x, SMEMBERS {key}, "
    "EVAL return 1 {key}, EVALSHA 0 1 {key}, PING, DEL {key}"
)


def refused_by(client: redis.Redis) -> list[str]:
    """Try each command on a key of its own, and return the names of those that are refused."""
    key = f"feedsite:probe:{secrets.token_hex(8)}"
    commands = [command.split() for command in _NEEDED.format(key=key).split(", ")]
    pipeline = client.pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)  # type: ignore[no-untyped-call]
    replies = pipeline.execute(raise_on_error=False)
    return [name for (name, *_), reply in zip(commands, replies, strict=True) if is_refusal(reply)]


def is_cluster_node(client: redis.Redis) -> bool:
    """A proxy may answer `CLUSTER` and still work as one server, so try keys of two hash slots."""
    try:
        client.exists("feedsite:probe:a", "feedsite:probe:b")
    except (ClusterCrossSlotError, ClusterDownError):
        return True
    return False


def has_cluster_mode_off(client: redis.Redis) -> bool:
    try:
        client.execute_command("CLUSTER", "SLOTS")  # type: ignore[no-untyped-call]
    except redis.ResponseError as error:
        return "cluster support disabled" in str(error)
    return False
