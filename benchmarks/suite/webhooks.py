"""Whether a webhook keeps up with the fastest rate of likes, and how fast it catches up."""

import time
from collections.abc import Iterator

import httpx

from benchmarks.checks import expect
from benchmarks.communities import load_audience
from benchmarks.figures import Figure, Rival, Target
from benchmarks.receiver import receiving
from benchmarks.run import Run
from benchmarks.waiting import wait_for
from benchmarks.wrk import Wrk

FANS = 50_000
CLIENTS = 32
SECONDS = 10


def measure(run: Run) -> Iterator[Figure]:
    with (
        receiving() as receiver,
        run.new_site(FEEDSITE_WEB_WORKERS="2", FEEDSITE_WEB_THREADS="32") as driver,
        httpx.Client(base_url=driver.site.url, trust_env=False, timeout=30) as backend,
    ):
        backend.headers["Authorization"] = f"Bearer {driver.site.server_key}"
        fans = load_audience(driver, followers=run.scaled(FANS))
        for name in ("live", "late"):
            hook = {"url": receiver.url_of(name), "types": ["like.created"]}
            backend.put(f"/v1/webhooks/{name}", json=hook).raise_for_status()

        def arrivals_of(name: str) -> dict[str, float]:
            path = f"/v1/webhooks/{name}"
            wait_for(lambda: backend.get(path).json()["lag_seconds"] == 0, seconds=120, every=0.2)
            return receiver.arrivals[f"/{name}"]

        posts = driver.model.posts
        paths = (f"/v1/me/likes/ext:{driver.random.choice(posts).number}" for _ in fans)
        wrk = Wrk(driver, "PUT", zip(paths, fans, strict=True))
        likes_per_second = wrk.run(seconds=run.scaled(SECONDS), connections=CLIENTS).per_second
        ended = time.monotonic()
        live = arrivals_of("live")

        receiver.arrivals["/late"] = {}
        resumed = time.monotonic()
        backend.post("/v1/webhooks/late/retry").raise_for_status()
        late = arrivals_of("late")

        logged, page = [], backend.get("/v1/events", params={"limit": 100}).json()
        while page["items"]:
            logged += [event["id"] for event in page["items"] if event["type"] == "like.created"]
            page = backend.get("/v1/events", params={"limit": 100, "cursor": page["next"]}).json()
        expect(list(live) == list(late) == logged != [], "A webhook's events differ from the log.")

    behind = max(max(live.values()) - ended, 0)
    yield Figure(
        "s from the end of the likes to their last event", behind, target=Target("at most", 1)
    )
    rate = len(late) / (max(late.values()) - resumed)
    yield Figure(
        "events/s, catching up", rate, Rival("likes/s", likes_per_second), Target("at least", 1)
    )
