"""Webhooks on a running site, whose worker has one process."""

import psutil
import pytest

from benchmarks.site import running_site
from benchmarks.waiting import wait_for
from tests.notifications.receiver import receiving
from tests.ops.helpers import SMALL, programs
from tests.remote import Remote

DEAD_HOOKS = 12


@pytest.mark.slow
def test_dead_receivers_delay_nothing_and_a_killed_sender_loses_nothing(tmp_path):
    env = {**SMALL, "FEEDSITE_WORKER_CONCURRENCY": "1"}
    with receiving() as live, receiving() as dead, running_site(tmp_path, env=env) as site:
        server = Remote(site)
        reader, author = server.account("reader"), server.account("author")
        reader.follow(author)
        since = reader.page()["since"]
        dead.never_answer()
        for number in range(DEAD_HOOKS):
            server.put(f"/v1/webhooks/dead{number}", {"url": f"{dead.url}/{number}"})
        server.put("/v1/webhooks/live", {"url": live.url})
        first = author.publish()
        dead.wait_for(requests=DEAD_HOOKS)

        second = author.publish()
        wait_for(lambda: second in [event["post_id"] for event in live.events])
        wait_for(lambda: second in reader.poll(since)[0])
        # So all of that happened before any request to the dead receiver had timed out.
        assert not any(hook["failures"] for hook in server.get("/v1/webhooks")["items"])

        for child in psutil.Process(programs(site)["worker"]).children():
            child.kill()
        dead.answer_with(204)
        dead.wait_for(requests=3 * DEAD_HOOKS)

        for number in range(DEAD_HOOKS):
            own = [request for request in dead.requests if request.path == f"/{number}"]
            posts = [event["post_id"] for request in own for event in request.items]
            assert posts == [first, first, second]
