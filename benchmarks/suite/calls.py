"""Every other call of the API, and the admin's lists, on a small site and a large one."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import urlsplit

from PIL import Image

from benchmarks.client import FEED
from benchmarks.datasets import GROUP, STAR, Dataset
from benchmarks.figures import Figure
from benchmarks.run import Run
from benchmarks.staff import moderator_cookie
from benchmarks.stopwatch import Call, make, time_in_turn
from benchmarks.suite.pages import grown

Case = tuple[str, list[Call]]

FEW = 10
"""Rounds of a call that takes tens of milliseconds."""
ADMIN_LISTS = [
    "case/",
    "moderatedpost/",
    "moderatedpost/?q=w100",
    "moderatedaccount/",
    "auditentry/",
]


def measure(run: Run) -> Iterator[Figure]:
    sites = [dataset.driver.site for dataset in run.datasets]
    for (name, calls), (_, large_calls) in zip(*map(_cases, run.datasets), strict=True):
        cases = list(zip(sites, (calls, large_calls), strict=True))
        small, large = time_in_turn(cases, repeatable=calls[0].method == "GET")
        for dataset in run.datasets:
            dataset.driver.stores.wait_for_delivery()
        yield grown(name, small, large)


def _cases(dataset: Dataset) -> Iterator[Case]:
    """Each case is made only once those before it have run."""
    for part in (_reading, _publishing, _engaging, _relating, _media, _moderating, _accounts):
        yield from part(dataset)


def _each(
    method: str,
    path: str,
    values: Iterable[str],
    accounts: Iterable[str | None] | None = None,
    body: object = None,
    check: Callable[[Any], object] | None = None,
) -> Case:
    """Make a call for each value, as the account beside it or else with the server key."""
    pairs = zip(values, accounts or [None] * GROUP, strict=False)
    calls = [Call(method, path.format(value), account, body, check) for value, account in pairs]
    return f"{method} {path.format('…')}", calls


def _has_items(page: dict[str, Any]) -> bool:
    return bool(page["items"])


def _list(path: str, accounts: list[str] | None = None) -> Case:
    return _each("GET", path, [""] * GROUP, accounts, check=_has_items)


def _reading(dataset: Dataset) -> Iterator[Case]:
    us, others, posts = dataset.users(), dataset.users(), dataset.recent_posts()
    yield _each("GET", "/v1/accounts/{}", others, us, check=lambda one: one["counts"]["following"])
    for name in ("posts", "followers", "following"):
        yield _each("GET", "/v1/accounts/{}/" + name, others, us, check=_has_items)
    yield _each("GET", f"/v1/accounts/{STAR}/followers", others, us, check=_has_items)
    yield _each("GET", "/v1/posts/{}", posts, us, check=lambda one: one["id"] in posts)
    yield _each("GET", "/v1/posts/{}/replies", posts, us)
    yield _each("GET", "/v1/posts/{}/likes", posts, us)
    for kind, draw in (("accounts", dataset.users), ("posts", dataset.recent_posts)):
        batches = [",".join(draw(20)) for _ in us]
        yield _each(
            "GET", f"/v1/{kind}?ids={{}}", batches, us, check=lambda p: len(p["items"]) == 20
        )
    yield _each("GET", "/v1/me/export", [""] * FEW, us, check=lambda raw: b'"reports":[' in raw)
    for path in ("/healthz", "/readyz", "/metrics", "/openapi.json", "/docs/"):
        yield _each("GET", path, [""] * FEW)


def _publishing(dataset: Dataset) -> Iterator[Case]:
    us, draft = dataset.users(), {"content": "Hello"}
    yield _each("POST", FEED, us, us, draft)
    yield f"POST {FEED}, by the star", [Call("POST", FEED, STAR, draft)] * GROUP
    pairs = zip(us, dataset.recent_posts(), strict=True)
    yield (
        f"POST {FEED}, a reply",
        [Call("POST", FEED, me, draft | {"reply_to": p}) for me, p in pairs],
    )
    made = make(dataset.driver.site, [Call("POST", FEED, me, draft) for me in us])
    dataset.driver.stores.wait_for_delivery()
    yield _each("DELETE", "/v1/posts/{}", (answer["post_id"] for answer in made), us)


def _add_list_and_undo(kind: str, targets: list[str], us: list[str]) -> Iterator[Case]:
    yield _each("PUT", f"/v1/me/{kind}/{{}}", targets, us)
    if kind in ("likes", "saves", "blocks", "mutes"):
        yield _list(f"/v1/me/{kind}", us)
    yield _each("DELETE", f"/v1/me/{kind}/{{}}", targets, us)


def _engaging(dataset: Dataset) -> Iterator[Case]:
    for kind in ("likes", "saves", "hidden", "reposts"):
        yield from _add_list_and_undo(kind, dataset.recent_posts(), dataset.users())


def _halves(dataset: Dataset) -> tuple[list[str], list[str]]:
    people = dataset.users(2 * GROUP)
    return people[:GROUP], people[GROUP:]


def _relating(dataset: Dataset) -> Iterator[Case]:
    for kind in ("following", "blocks", "mutes"):
        yield from _add_list_and_undo(kind, *_halves(dataset))
    site, hosts, askers = dataset.driver.site, [f"host{n}" for n in range(GROUP)], dataset.users()
    yield _each("PUT", "/v1/accounts/{}", hosts, body={"name": "A host", "private": True})
    ask = _each("PUT", "/v1/me/following/{}", hosts, askers)[1]
    make(site, ask)
    yield _list("/v1/me/follow-requests", hosts)
    yield _each("DELETE", "/v1/me/follow-requests/{}", askers, hosts)
    make(site, ask)
    yield _each("PUT", "/v1/me/follow-requests/{}", askers, hosts)
    yield _each("DELETE", "/v1/me/followers/{}", askers, hosts)


def _media(dataset: Dataset) -> Iterator[Case]:
    site, us, file = dataset.driver.site, dataset.users(FEW), io.BytesIO()
    Image.effect_noise((1_200, 900), 20).save(file, "JPEG")
    picture, jpeg = file.getvalue(), {"Content-Type": "image/jpeg"}
    asking = _each(
        "POST", "/v1/media", us, us, {"content_type": "image/jpeg", "size": len(picture)}
    )
    yield asking
    slots = make(site, asking[1])
    paths = (urlsplit(slot["upload"]["url"]).path for slot in slots)
    yield "PUT /uploads/…", [Call("PUT", path, body=picture, headers=jpeg) for path in paths]
    drafts = zip(us, ({"media_ids": [slot["media_id"]]} for slot in slots), strict=True)
    yield f"POST {FEED}, with a picture", [Call("POST", FEED, me, draft) for me, draft in drafts]
    pages = make(site, _each("GET", "/v1/accounts/{}/posts", us)[1])
    names = (page["items"][0]["media"][0]["url"].rpartition("/")[2] for page in pages)
    yield _each("GET", "/media/{}", names, check=lambda raw: len(raw) > len(picture) / 2)


def _moderating(dataset: Dataset) -> Iterator[Case]:
    (us, others), posts = _halves(dataset), dataset.recent_posts()
    reports = zip(us, ({"account_id": other, "reason": "Spam"} for other in others), strict=True)
    yield "POST /v1/reports", [Call("POST", "/v1/reports", me, body) for me, body in reports]
    yield _list("/v1/reports")
    pairs = [f"{one}/blocks/{other}" for one, other in zip(us, others, strict=True)]
    for path, values in (
        ("/v1/posts/{}/takedown", posts),
        ("/v1/accounts/{}/suspension", us),
        ("/v1/accounts/{}", pairs),
    ):
        for method in ("PUT", "DELETE"):
            name, calls = _each(method, path, values)
            yield f"{name}/blocks/…" if values is pairs else name, calls
    yield _list("/v1/audit-log")
    yield _list("/v1/events")
    cookie = {"Cookie": moderator_cookie(dataset.driver.site)}
    for path in (f"/admin/moderation/{screen}" for screen in ADMIN_LISTS):
        call = Call("GET", path, check=lambda page: b"Next page" in page, headers=cookie)
        yield f"GET {path}", [call] * FEW
    [cases] = make(dataset.driver.site, [Call("GET", f"/v1/reports?limit={GROUP}")])
    yield _each("DELETE", "/v1/reports/{}", (case["id"] for case in cases["items"]))


def _accounts(dataset: Dataset) -> Iterator[Case]:
    hosts = [f"host{number}" for number in range(GROUP)]
    yield _each("POST", "/v1/accounts/{}/tokens", hosts, check=lambda issued: issued["token"])
    yield _each("DELETE", "/v1/accounts/{}/tokens", hosts)
    yield _each("DELETE", "/v1/accounts/{}", hosts)
