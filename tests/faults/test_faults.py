"""Each test shows that its fault took effect. `fault` then holds the site to its promises."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

import psutil
import pytest
from redis import RedisError

from benchmarks.waiting import wait_for
from core import ids
from core.jobs import outbox
from core.redis.store import TIMEOUT_SECONDS
from feeds.read import rebuild
from feedsite.local.supervision import python_module
from tests.faults.checker import examine, missing
from tests.faults.listeners import listening
from tests.faults.load import Load
from tests.faults.rig import QUEUE, frozen, memory_limit, send
from tests.faults.trial import verdict
from tests.faults.world import World
from tests.ops.helpers import programs, survivors

pytestmark = pytest.mark.faults


def errors_of(redis, kind):
    return redis.info("errorstats").get(f"errorstat_{kind}", {}).get("count", 0)


def undelivered(rig):
    return rig.sql("SELECT count(*) FROM core_job WHERE kind = 'deliver_post' AND NOT set_aside")


def test_a_worker_process_is_killed_in_mid_fan_out(rig, fault):
    with fault("`kill -9` of a worker process in mid fan-out"), rig.switches.on("hold fan-out"):
        os.kill(rig.held(), signal.SIGKILL)


def test_the_whole_worker_is_killed_in_mid_fan_out(rig, fault):
    with fault("`kill -9` of the whole worker in mid fan-out"), rig.switches.on("hold fan-out"):
        child = psutil.Process(rig.held())
        rig.kill("worker")
        wait_for(lambda: not survivors([child]))


def test_a_web_process_is_killed_between_commit_and_answer(rig, fault):
    with fault("`kill -9` of a web process between commit and answer", least_served=0) as trial:
        with rig.switches.on("hold answer"):
            os.kill(rig.held(), signal.SIGKILL)
        trial.end_fault()
        wait_for(lambda: not all(trial.world.record.writes))


def test_the_whole_web_server_is_killed(rig, fault):
    with fault("`kill -9` of the whole web server", least_served=0) as trial:
        rig.kill("web")
        wait_for(lambda: None in trial.world.record.reads)
    assert all(stream.connections > 1 for stream in trial.listeners.streams)


def test_the_scheduler_is_killed(rig, fault):
    with fault("`kill -9` of the scheduler"):
        rig.kill("scheduler")


def test_two_schedulers_run_at_once(rig, fault):
    with fault("Two schedulers at once") as trial:
        env = rig.site.env | {"PGAPPNAME": "second"}
        has_worked = """
            SELECT true FROM pg_stat_activity
            WHERE application_name = 'second' AND query ~ 'core_job'
        """
        with subprocess.Popen(python_module("feedsite", "scheduler"), env=env) as second:
            try:
                wait_for(lambda: rig.sql(has_worked), seconds=60)
                trial.load.go_on(posts=40)
                assert second.poll() is None
            finally:
                second.kill()


def test_redis_is_stopped(rig, fault):
    with fault("Redis stopped, and started empty") as trial:
        rig.redis.kill()
        try:
            trial.load.go_on(reads=1_000)
            assert undelivered(rig)
        finally:
            rig.redis.start()


def test_redis_is_frozen(rig, fault):
    with fault("Redis frozen") as trial, frozen(rig.redis.process.pid):
        reads = trial.world.record.reads
        before = len(reads)
        trial.load.go_on(reads=1_000)
        waits = sum(seconds > TIMEOUT_SECONDS for seconds in filter(None, reads[before:]))
        assert waits < 20
        assert undelivered(rig)


def test_redis_is_flushed_under_full_load(rig, fault):
    with fault("Redis flushed under full load", least_served=1) as trial:
        trial.load.saturate()
        with rig.switches.on("slow rebuilds"):
            for _ in range(3):
                rig.redis.client.flushall()
                trial.end_fault()
                trial.load.go_on(posts=3, reads=150)
        assert max(map(int, rig.switches.read("rebuilds at once"))) == rebuild.MAX_AT_ONCE


def test_redis_is_out_of_memory(rig, fault):
    redis, generation = rig.redis.client, "SELECT generation FROM feeds_site"
    with fault("Redis out of memory") as trial, memory_limit(redis, 1, policy="noeviction"):
        before = rig.sql(generation)
        wait_for(lambda: rig.sql(generation) != before)  # It gives up on the lists.
        posts, reader = list(trial.world.record.posts), trial.world.steady[0]
        assert not missing(trial.world, reader, posts, trial.world.whole_feed(reader))
        assert errors_of(redis, "OOM")


def test_redis_evicts_keys(rig, fault):
    redis = rig.redis.client
    with fault("Redis evicting keys, the delivery watermark among them") as trial:
        generation = rig.sql("SELECT generation FROM feeds_site")

        def has_lost_the_mark():
            redis.mset({f"ballast:{time.monotonic()}:{n}": bytes(2_000) for n in range(30)})
            return rig.sql("SELECT generation FROM feeds_site") != generation

        limit = redis.info("memory")["used_memory"] + 500_000
        with memory_limit(redis, limit, policy="allkeys-random"):
            wait_for(has_lost_the_mark, seconds=60, despite=(RedisError,))
            trial.load.go_on()
        assert redis.info("stats")["evicted_keys"]


def test_redis_forgets_its_scripts(rig, fault):
    with fault("Redis emptied of scripts") as trial:
        for _ in range(5):
            trial.load.go_on(posts=3, reads=20)
            rig.redis.client.script_flush()
        assert errors_of(rig.redis.client, "NOSCRIPT")


def test_redis_restarts_from_an_old_snapshot(rig, fault):
    with fault("Redis restarted from an old snapshot") as trial:
        generation = rig.sql("SELECT generation FROM feeds_site")
        rig.redis.client.save()
        trial.load.go_on(posts=30)
        rig.redis.kill()
        rig.redis.start()
        assert rig.redis.client.info("persistence")["rdb_last_load_keys_loaded"]
    assert rig.sql("SELECT generation FROM feeds_site") == generation, "No mass rebuild is needed."


def test_the_brokers_queue_is_lost(rig, fault):
    with fault("The broker's queue lost") as trial, frozen(programs(rig.site)["worker"]):
        trial.load.go_on()
        assert rig.redis.client.delete(QUEUE)
        assert undelivered(rig)


def test_postgresql_is_killed(rig, fault):
    with fault("`kill -9` of PostgreSQL", least_served=0) as trial:
        started = rig.sql("SELECT pg_postmaster_start_time()")
        with frozen(programs(rig.site)["postgres"]) as backends:
            send(signal.SIGKILL, backends)
            rig.kill("postgres")
    assert rig.sql("SELECT pg_postmaster_start_time()") > started
    assert None in trial.world.record.reads


def test_a_publish_commits_late(rig, fault):
    with fault("A publish that commits late") as trial, ThreadPoolExecutor() as pool:
        world = trial.world
        with rig.switches.on("hold commit", rig.number_of(world.guest)):
            late = pool.submit(world.publish, world.guest)
            generated = rig.held()

            def is_overtaken():
                return all(max(map(int, [0, *world.polled[r]])) > generated for r in world.steady)

            wait_for(is_overtaken)
            time.sleep(1.5)  # The scheduler tries to pass it.
            assert not rig.sql("SELECT true FROM posts_post WHERE id = %s", generated)
        assert int(late.result().id) == generated


@pytest.mark.parametrize(
    ("name", "switch", "cause"),
    [
        ("A job that always fails", "raise for", "ValueError"),
        ("A job that always kills its worker", "die for", outbox.WORKER_DIED),
    ],
    ids=["raises", "kills"],
)
def test_a_job_never_succeeds(rig, fault, name, switch, cause):
    with fault(name) as trial:
        world = trial.world
        rig.switches.note(switch, rig.number_of(world.guest))  # It stays on.
        post = world.publish(world.guest)
        trial.end_fault()
        later = world.publish(world.authors[1])
        waiting = "SELECT true FROM core_job WHERE subject = %s AND NOT set_aside"
        wait_for(lambda: not rig.sql(waiting, int(later.id)))
    error = "SELECT last_error FROM core_job WHERE subject = %s AND set_aside"
    assert rig.sql(error, int(post.id)) == cause


def test_the_checker_fails_without_the_outbox(rig):
    world = World(rig.site)
    with listening(world) as listeners:
        with rig.switches.on("no outbox"), Load(world) as load:
            load.go_on()

        found = verdict(rig, world, listeners, seconds=1)

    assert found.lost
    assert found.missed_by_polls
    assert found.missed_by_streams


def test_the_checker_fails_if_a_webhook_tells_too_little_or_too_much(rig):
    world = World(rig.site)
    with listening(world) as listeners:
        with rig.switches.on("no webhook"):
            dropped = world.publish(world.guest)
            wait_for(lambda: dropped.id in rig.switches.read("dropped"))
        unknown = world.guest.publish()
        wait_for(lambda: listeners.receiver.events)

        found = verdict(rig, world, listeners, seconds=0)

    assert found.missed_by_webhook == [("post.created", dropped.id)]
    assert ("post.created", unknown) in found.wrongly_shown


def test_the_checker_fails_without_the_gate(rig):
    world = World(rig.site)
    with rig.switches.on("no gate"), Load(world) as load:
        load.go_on(posts=40)

    assert examine(world).wrongly_shown


def test_the_checker_fails_if_streams_have_no_gate(rig):
    world = World(rig.site)
    post = world.publish(world.authors[1])
    wait_for(partial(rig.is_delivered, int(post.id)))
    world.delete(post)

    with rig.switches.on("no gate"), listening(world) as listeners:
        wait_for(lambda: all(post.id in stream.posts for stream in listeners.streams))

    shown = {(stream.reader.id, post.id) for stream in listeners.streams}
    assert set(world.record.wrongly_shown) == shown


def test_the_checker_fails_without_either_variant_of_the_gate(rig):
    world = World(rig.site)
    reader = world.steady[1]
    for to in (None, [world.circle]):  # The plain variant serves a feed with no post in a group.
        post = world.publish(world.authors[1], to=to)
        wait_for(partial(rig.is_delivered, int(post.id)))
        world.delete(post)
        world.whole_feed(reader)
        assert (reader.id, post.id) not in world.record.wrongly_shown

        with rig.switches.on("no gate"):
            world.whole_feed(reader)

        assert (reader.id, post.id) in world.record.wrongly_shown


def test_the_clock_steps_back(rig, fault):
    """Moving every stored time forward is the same thing. It lasts, so this test comes last."""
    with fault("The clock stepped back an hour") as trial, rig.switches.on("hold fan-out"):
        trial.load.go_on()
        rig.sql("SELECT draw_ids(2000000000) FROM generate_series(1, %s)", 1_888)
        rig.sql("UPDATE core_ratewindow SET ends_at = ends_at + interval '1 hour'")
        assert rig.sql(
            """
            UPDATE core_job SET not_before = not_before + interval '1 hour'
            WHERE id IN (SELECT id FROM core_job FOR UPDATE SKIP LOCKED) RETURNING true
            """
        )
    newest = max(trial.world.record.posts, key=lambda post: int(post.id))
    assert ids.time_of(int(newest.id)) > datetime.now(UTC) + timedelta(minutes=55)
    window = "SELECT max(ends_at) < now() + interval '1 minute' FROM core_ratewindow"
    author = rig.number_of(newest.author)
    assert rig.sql(f"{window} WHERE account = %s AND kind = 'SERVER POSTS'", author)
