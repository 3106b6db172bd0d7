"""Trends, suggestions and searches on the large site, and the slowest searches."""

from collections.abc import Iterator
from typing import Any

from benchmarks.client import PAGE_SIZE
from benchmarks.datasets import Dataset
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.stopwatch import Call, make, time_calls, time_in_turn
from benchmarks.suite.pages import LATEST

POSTS, ACCOUNTS = "/v1/search/posts?q=", "/v1/search/accounts?q="
SUGGESTIONS = "/v1/me/suggestions"
USUAL = {
    "trending posts": "/v1/trending/posts",
    "trending tags": "/v1/trending/tags",
    "suggestions": SUGGESTIONS,
    "a search for a common word": f"{POSTS}w1",
    "a search for a rare word": f"{POSTS}w100",
    "a search for two words": f"{POSTS}w1+w2",
    "a search for accounts": f"{ACCOUNTS}user1",
}
SLOWEST = {
    "many common words that no post has together": POSTS + "+".join(f"w{n}" for n in range(1, 50)),
    "a common word of a type that no post has": f"{POSTS}w1&types=absent",
    "a common word of hidden accounts": f"{POSTS}w1&limit=100",
    "the start of every hidden account's id": f"{ACCOUNTS}f&limit=100",
}
DEADLINE_MS = 5_000


def measure(run: Run) -> Iterator[Figure]:
    dataset = run.datasets[-1]
    site, viewers = dataset.driver.site, dataset.group("usual")[: run.scaled(100, least=10)]
    dataset.add_trends()

    def calls(path: str) -> list[Call]:
        return [Call("GET", path, viewer, check=_is_full) for viewer in viewers]

    first = time_calls(site, calls(SUGGESTIONS))
    cases = [(site, calls(path)) for path in (LATEST, *USUAL.values())]
    page, *timings = time_in_turn(cases, repeatable=True)
    warm = Rival("a warm page", page.milliseconds)
    for name, timing in zip(USUAL, timings, strict=True):
        yield Figure(f"{name}, ms", timing.milliseconds, warm, Target("at most", 5), timing.cpu)
    yield Figure("an account's first suggestions, ms", first.milliseconds, warm, cpu=first.cpu)
    yield from _slowest(dataset)


def _is_full(page: dict[str, Any]) -> bool:
    return len(page["items"]) == PAGE_SIZE


def _slowest(dataset: Dataset) -> Iterator[Figure]:
    """Search as an account that has muted everyone, so that every match must be rejected."""
    site, sql, searcher = dataset.driver.site, dataset.driver.stores.sql, "searcher"
    make(site, [Call("PUT", f"/v1/accounts/{searcher}", body={})])
    [(me,)] = sql("SELECT id FROM accounts_account WHERE handle = %s", [searcher])
    sql(
        "INSERT INTO social_mute (account_id, target_id, since) "
        "SELECT %(me)s, id, id FROM accounts_account WHERE id <> %(me)s",
        {"me": me},
    )
    for name, path in SLOWEST.items():
        timing = time_calls(site, [Call("GET", path, searcher, check=lambda p: not p["items"])])
        yield Figure(f"{name}, ms", timing.milliseconds, target=Target("at most", DEADLINE_MS))
    sql("DELETE FROM social_mute WHERE account_id = %s", [me])
