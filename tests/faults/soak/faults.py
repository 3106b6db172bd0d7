"""The soak's faults. Each begins, calls `hold` to last for some seconds, and ends."""

from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from benchmarks.waiting import wait_for
from tests.faults.rig import QUEUE, frozen, memory_limit
from tests.ops.helpers import programs


class Fault(NamedTuple):
    name: str
    target: str
    """Faults that run at once have different targets."""
    cause: Callable
    restarts: bool = False
    """It replaces processes whose memory is judged, so it is drawn only early in a run."""


def kill_role(role, stage, dice, hold):
    stage.rig.kill(role)


def kill_child(role, stage, dice, hold):
    """The oldest is spared, so that it lives long enough for a leak to show."""
    wait_for(lambda: len(stage.children(role)) > 1, seconds=120)
    stage.children(role)[-1].kill()


def freeze_role(role, stage, dice, hold):
    with frozen(programs(stage.rig.site)[role]):
        hold()


def hold_fan_out(stage, dice, hold):
    with stage.rig.switches.on("hold fan-out"):
        hold()


@contextmanager
def _stopped(stop, start):
    stop()
    try:
        yield
    finally:
        start()


def crash_postgres(name, stage, dice, hold):
    server = getattr(stage, name)
    with _stopped(server.crash, server.start):
        hold()


def freeze_postgres(name, stage, dice, hold):
    with frozen(getattr(stage, name).process.pid):
        hold()


def close_connections(name, stage, dice, hold):
    getattr(stage, name).sql("""
        SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
        WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
    """)


def pause_replay(stage, dice, hold):
    pause, resume = (f"SELECT pg_wal_replay_{verb}()" for verb in ("pause", "resume"))
    with _stopped(partial(stage.standby.sql, pause), partial(stage.standby.sql, resume)):
        hold()


def restart_redis(stage, dice, hold):
    redis = stage.rig.redis
    redis.client.save()
    hold()
    with _stopped(redis.kill, redis.start):
        hold()


def freeze_redis(stage, dice, hold):
    with frozen(stage.rig.redis.process.pid):
        hold()


def fill_redis(stage, dice, hold):
    with memory_limit(stage.rig.redis.client, 1, policy="noeviction"):
        hold()


def send_to_redis(command, stage, dice, hold):
    stage.rig.redis.client.execute_command(*command.split())


def _any_shard(stage, dice):
    stage.cluster.wait_until_whole()
    return dice.choice(stage.cluster.primaries())


def fail_over(stage, dice, hold):
    primary = _any_shard(stage, dice)
    primary.client.config_set("min-replicas-to-write", 0)
    primary.stop_replicating()
    hold()
    stage.cluster.fail_over(primary)


def freeze_shard(stage, dice, hold):
    with frozen(_any_shard(stage, dice).process.pid):
        hold()
    stage.cluster.wait_until_whole()


def fill_shard(stage, dice, hold):
    policy = dice.choice(["noeviction", "allkeys-random"])
    with memory_limit(_any_shard(stage, dice).client, 1, policy=policy):
        hold()


def send_to_shard(command, stage, dice, hold):
    _any_shard(stage, dice).client.execute_command(*command.split())


def move_slots(stage, dice, hold):
    source = _any_shard(stage, dice)
    target = dice.choice([node for node in stage.cluster.primaries() if node is not source])
    keys = filter(None, (source.client.randomkey() for _ in range(8)))
    for slot in {source.cluster("KEYSLOT", key) for key in keys}:
        stage.cluster.move(slot, source, target)


def refuse_webhook(stage, dice, hold):
    wait_for(lambda: stage.receiver, seconds=120)
    answer_with = stage.receiver.answer_with
    with _stopped(partial(answer_with, 500), partial(answer_with, 204)):
        hold()


_ROLES, _DATABASES = ("web", "worker", "scheduler"), ("primary", "standby")

FAULTS = [
    *(Fault(f"{one} killed", one, partial(kill_role, one), restarts=True) for one in _ROLES),
    *(Fault(f"{one} frozen", one, partial(freeze_role, one)) for one in _ROLES),
    *(Fault(f"one {one} process killed", one, partial(kill_child, one)) for one in _ROLES[:2]),
    Fault("fan-out held", "fan-out", hold_fan_out),
    *(
        Fault(f"{one} crashed", one, partial(crash_postgres, one), restarts=True)
        for one in _DATABASES
    ),
    *(Fault(f"{one} frozen", one, partial(freeze_postgres, one)) for one in _DATABASES),
    *(
        Fault(f"{one} disconnects", one, partial(close_connections, one), restarts=True)
        for one in _DATABASES
    ),
    Fault("standby stops replaying", "standby", pause_replay),
    Fault("Redis restarted from a snapshot", "redis", restart_redis),
    Fault("Redis frozen", "redis", freeze_redis),
    Fault("Redis out of memory", "redis", fill_redis),
    Fault("Redis flushed", "redis", partial(send_to_redis, "FLUSHALL")),
    Fault("broker's queue lost", "redis", partial(send_to_redis, f"DEL {QUEUE}")),
    Fault("shard fails over to a replica that lags", "cluster", fail_over),
    Fault("shard frozen", "cluster", freeze_shard),
    Fault("shard out of memory", "cluster", fill_shard),
    Fault("shard flushed", "cluster", partial(send_to_shard, "FLUSHALL")),
    Fault("shard emptied of scripts", "cluster", partial(send_to_shard, "SCRIPT FLUSH")),
    Fault("shard drops subscribers", "cluster", partial(send_to_shard, "CLIENT KILL TYPE pubsub")),
    Fault("slots moved", "cluster", move_slots),
    Fault("webhook's receiver answers 500", "receiver", refuse_webhook),
]
