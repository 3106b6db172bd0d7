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
    """Each case is built only after the previous cases have run."""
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
    """Make a call for each value, as the matching account or else with the server key."""
    pairs = zip(values, accounts or [None] * GROUP, strict=False)
    calls = [Call(method, path.format(value), account, body, check) for value, account in pairs]
    return f"{method} {path.format('…')}", calls


def _has_items(page: dict[str, Any]) -> bool:
    return bool(page["items"])


def _list(path: str, accounts: list[str] | None = None) -> Case:
    return _each("GET", path, [""] * GROUP, accounts, check=_has_items)


def _reading(dataset: Dataset) -> Iterator[Case]:
    viewers, others, posts = dataset.users(), dataset.users(), dataset.recent_posts()
    yield _each(
        "GET", "/v1/accounts/{}", others, viewers, check=lambda one: one["counts"]["following"]
    )
    for name in ("posts", "followers", "following"):
        yield _each("GET", "/v1/accounts/{}/" + name, others, viewers, check=_has_items)
    yield _each("GET", f"/v1/accounts/{STAR}/followers", others, viewers, check=_has_items)
    yield _each("GET", "/v1/posts/{}", posts, viewers, check=lambda one: one["id"] in posts)
    yield _each("GET", "/v1/posts/{}/replies", posts, viewers)
    yield _each("GET", "/v1/posts/{}/likes", posts, viewers)
    for kind, choose in (("accounts", dataset.users), ("posts", dataset.recent_posts)):
        batches = [",".join(choose(20)) for _ in viewers]
        yield _each(
            "GET", f"/v1/{kind}?ids={{}}", batches, viewers, check=lambda p: len(p["items"]) == 20
        )
    yield _each(
        "GET", "/v1/me/export", [""] * FEW, viewers, check=lambda raw: b'"reports":[' in raw
    )
    for path in ("/healthz", "/readyz", "/metrics", "/openapi.json", "/docs/"):
        yield _each("GET", path, [""] * FEW)


def _publishing(dataset: Dataset) -> Iterator[Case]:
    viewers, draft = dataset.users(), {"content": "Hello"}
    yield _each("POST", FEED, viewers, viewers, draft)
    yield f"POST {FEED}, by the star", [Call("POST", FEED, STAR, draft)] * GROUP
    pairs = zip(viewers, dataset.recent_posts(), strict=True)
    yield (
        f"POST {FEED}, a reply",
        [Call("POST", FEED, me, draft | {"reply_to": p}) for me, p in pairs],
    )
    made = make(dataset.driver.site, [Call("POST", FEED, me, draft) for me in viewers])
    dataset.driver.stores.wait_for_delivery()
    yield _each("DELETE", "/v1/posts/{}", (answer["post_id"] for answer in made), viewers)


def _add_list_and_undo(kind: str, targets: list[str], viewers: list[str]) -> Iterator[Case]:
    yield _each("PUT", f"/v1/me/{kind}/{{}}", targets, viewers)
    if kind in ("likes", "saves", "blocks", "mutes"):
        yield _list(f"/v1/me/{kind}", viewers)
    yield _each("DELETE", f"/v1/me/{kind}/{{}}", targets, viewers)


def _engaging(dataset: Dataset) -> Iterator[Case]:
    for kind in ("likes", "saves", "hidden", "reposts"):
        yield from _add_list_and_undo(kind, dataset.recent_posts(), dataset.users())


def _halves(dataset: Dataset) -> tuple[list[str], list[str]]:
    people = dataset.users(2 * GROUP)
    return people[:GROUP], people[GROUP:]


def _relating(dataset: Dataset) -> Iterator[Case]:
    for kind in ("following", "blocks", "mutes"):
        yield from _add_list_and_undo(kind, *_halves(dataset))
    site, targets, requesters = (
        dataset.driver.site,
        [f"host{n}" for n in range(GROUP)],
        dataset.users(),
    )
    yield _each("PUT", "/v1/accounts/{}", targets, body={"name": "A host", "private": True})
    requests = _each("PUT", "/v1/me/following/{}", targets, requesters)[1]
    make(site, requests)
    yield _list("/v1/me/follow-requests", targets)
    yield _each("DELETE", "/v1/me/follow-requests/{}", requesters, targets)
    make(site, requests)
    yield _each("PUT", "/v1/me/follow-requests/{}", requesters, targets)
    yield _each("DELETE", "/v1/me/followers/{}", requesters, targets)


def _media(dataset: Dataset) -> Iterator[Case]:
    site, viewers, file = dataset.driver.site, dataset.users(FEW), io.BytesIO()
    Image.effect_noise((1_200, 900), 20).save(file, "JPEG")
    picture, jpeg = file.getvalue(), {"Content-Type": "image/jpeg"}
    upload_requests = _each(
        "POST", "/v1/media", viewers, viewers, {"content_type": "image/jpeg", "size": len(picture)}
    )
    yield upload_requests
    uploads = make(site, upload_requests[1])
    paths = (urlsplit(upload["upload"]["url"]).path for upload in uploads)
    yield "PUT /uploads/…", [Call("PUT", path, body=picture, headers=jpeg) for path in paths]
    drafts = zip(viewers, ({"media_ids": [upload["media_id"]]} for upload in uploads), strict=True)
    yield f"POST {FEED}, with a picture", [Call("POST", FEED, me, draft) for me, draft in drafts]
    pages = make(site, _each("GET", "/v1/accounts/{}/posts", viewers)[1])
    names = (page["items"][0]["media"][0]["url"].rpartition("/")[2] for page in pages)
    yield _each("GET", "/media/{}", names, check=lambda raw: len(raw) > len(picture) / 2)


def _moderating(dataset: Dataset) -> Iterator[Case]:
    (viewers, others), posts = _halves(dataset), dataset.recent_posts()
    reports = zip(
        viewers, ({"account_id": other, "reason": "Spam"} for other in others), strict=True
    )
    yield "POST /v1/reports", [Call("POST", "/v1/reports", me, body) for me, body in reports]
    yield _list("/v1/reports")
    pairs = [f"{one}/blocks/{other}" for one, other in zip(viewers, others, strict=True)]
    for path, values in (
        ("/v1/posts/{}/takedown", posts),
        ("/v1/accounts/{}/suspension", viewers),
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
    targets = [f"host{number}" for number in range(GROUP)]
    yield _each("POST", "/v1/accounts/{}/tokens", targets, check=lambda issued: issued["token"])
    yield _each("DELETE", "/v1/accounts/{}/tokens", targets)
    yield _each("DELETE", "/v1/accounts/{}", targets)
