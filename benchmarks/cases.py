"""The cases of the `calls` benchmark. Each operation of the API needs one, or the run fails."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from typing import Any
from urllib.parse import quote, urlsplit

import msgspec
from PIL import Image

from benchmarks.client import FEED
from benchmarks.datasets import GROUP, STAR, TAGS, Dataset
from benchmarks.receiver import receiving
from benchmarks.staff import moderator_cookie
from benchmarks.stopwatch import Call, make

Case = tuple[str, list[Call]]

FEW = 12
"""Rounds of a call that takes tens of milliseconds."""
ADMIN_LISTS = [
    "case/",
    "moderatedpost/",
    "moderatedpost/?q=w100",
    "moderatedaccount/",
    "auditentry/",
]


def all_cases(dataset: Dataset, *, count: int) -> Iterator[Case]:
    """Each case is built only after the previous cases have run. Some have `count` calls."""
    for part in (_reading, _publishing, _engaging, _relating, _media, _moderating):
        yield from part(dataset)
    for sized_part in (_feeds, _editing, _groups, _inbox, _discovering):
        yield from sized_part(dataset, count)
    yield from _webhooks()
    yield from _accounts(count)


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


def _is_whole_export(export: object) -> bool:
    return b'"reports":[' in (export if isinstance(export, bytes) else msgspec.json.encode(export))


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
    yield _each("GET", "/v1/me/export", [""] * FEW, viewers, check=_is_whole_export)
    for path in ("/healthz", "/readyz", "/metrics", "/openapi.json", "/docs/"):
        yield _each("GET", path, [""] * FEW)


def _feeds(dataset: Dataset, count: int) -> Iterator[Case]:
    viewers = dataset.users(count)
    latest = _list(f"{FEED}?order=latest", viewers)
    yield latest
    yield _list(FEED, viewers)
    tokens = (quote(page["since"]) for page in make(dataset.driver.site, latest[1]))
    yield _each("GET", FEED + "/new?since={}", tokens, viewers, check=lambda new: "count" in new)
    yield _each("GET", "/v1/me/stream", viewers, viewers)
    seen = {"post_ids": dataset.recent_posts(20)}
    yield _each("POST", "/v1/me/seen", viewers, viewers, seen)


def _publish(dataset: Dataset, authors: list[str], drafts: Iterable[object]) -> list[str]:
    calls = [Call("POST", FEED, me, draft) for me, draft in zip(authors, drafts, strict=False)]
    made = make(dataset.driver.site, calls)
    dataset.driver.stores.wait_for_delivery()
    return [answer["post_id"] for answer in made]


def _publishing(dataset: Dataset) -> Iterator[Case]:
    viewers, draft = dataset.users(), {"content": "Hello"}
    yield _each("POST", FEED, viewers, viewers, draft)
    yield f"POST {FEED}, by the star", [Call("POST", FEED, STAR, draft)] * GROUP
    pairs = zip(viewers, dataset.recent_posts(), strict=True)
    yield (
        f"POST {FEED}, a reply",
        [Call("POST", FEED, me, draft | {"reply_to": p}) for me, p in pairs],
    )
    pairs = zip(viewers, dataset.recent_posts(), strict=True)
    yield (
        f"POST {FEED}, a quote",
        [Call("POST", FEED, me, draft | {"quote_of": p}) for me, p in pairs],
    )


def _editing(dataset: Dataset, count: int) -> Iterator[Case]:
    authors = dataset.users(count)
    posts = _publish(dataset, authors, repeat({"content": "Hello"}))
    edit = {"content": "Hello again"}
    yield _each("PATCH", "/v1/posts/{}", posts, authors, edit, lambda post: post["edited_at"])
    yield _each("DELETE", "/v1/posts/{}", posts, authors)
    yield (
        "PUT /v1/posts/ext:…",
        [Call("PUT", f"/v1/posts/ext:by-{me}", me, edit, by_server=True) for me in authors],
    )


def _add_list_and_undo(kind: str, targets: list[str], viewers: list[str]) -> Iterator[Case]:
    yield _each("PUT", f"/v1/me/{kind}/{{}}", targets, viewers)
    if kind in ("likes", "saves", "blocks", "mutes"):
        yield _list(f"/v1/me/{kind}", viewers)
    yield _each("DELETE", f"/v1/me/{kind}/{{}}", targets, viewers)


def _engaging(dataset: Dataset) -> Iterator[Case]:
    for kind in ("likes", "saves", "hidden", "reposts"):
        yield from _add_list_and_undo(kind, dataset.recent_posts(), dataset.users())


def _halves(dataset: Dataset, count: int = GROUP) -> tuple[list[str], list[str]]:
    people = dataset.users(2 * count)
    return people[:count], people[count:]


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


def _groups(dataset: Dataset, count: int) -> Iterator[Case]:
    site, members, groups = (
        dataset.driver.site,
        dataset.users(count),
        [f"club{number}" for number in range(count)],
    )
    make(site, _each("PUT", "/v1/accounts/{}", groups, body={"kind": "group"})[1])
    make(site, _each("PUT", "/v1/me/following/{}", groups, members)[1])
    admins = [f"{group}/admins/{me}" for group, me in zip(groups, members, strict=True)]
    yield _under_account("PUT", "admins", admins)
    yield _each("GET", "/v1/accounts/{}/admins", groups, members, check=_has_items)
    drafts = [{"content": "Hello", "to": [group]} for group in groups]
    pairs = zip(members, drafts, strict=True)
    yield f"POST {FEED}, to a group", [Call("POST", FEED, me, draft) for me, draft in pairs]
    posts = zip(groups, _publish(dataset, members, drafts), strict=True)
    yield _under_account("DELETE", "posts", [f"{group}/posts/{post}" for group, post in posts])
    yield _under_account("DELETE", "admins", admins)


def _under_account(method: str, kind: str, paths: list[str]) -> Case:
    name, calls = _each(method, "/v1/accounts/{}", paths)
    return f"{name}/{kind}/…", calls


def _inbox(dataset: Dataset, count: int) -> Iterator[Case]:
    site, viewers, path = dataset.driver.site, dataset.users(count), "/v1/me/notifications"
    notifying = _each("POST", "/v1/accounts/{}/notifications", viewers, body={"type": "badge"})
    yield notifying
    make(site, notifying[1])  # So that one is left when the first has been read.
    listing = _list(path, viewers)
    yield listing
    yield _each("GET", f"{path}/unread", viewers, viewers, check=lambda unread: unread["count"])
    pages = make(site, listing[1])
    yield _each("PUT", path + "/{}/read", (page["items"][0]["id"] for page in pages), viewers)
    marks = zip(viewers, ({"through": page["through"]} for page in pages), strict=True)
    yield f"PUT {path}/read", [Call("PUT", f"{path}/read", me, body) for me, body in marks]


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
    ):
        for method in ("PUT", "DELETE"):
            yield _each(method, path, values)
    for method in ("PUT", "DELETE"):
        yield _under_account(method, "blocks", pairs)
    yield _list("/v1/audit-log")
    yield _list("/v1/events")
    cookie = {"Cookie": moderator_cookie(dataset.driver.site)}
    for path in (f"/admin/moderation/{screen}" for screen in ADMIN_LISTS):
        call = Call("GET", path, check=lambda page: b"Next page" in page, headers=cookie)
        yield f"GET {path}", [call] * FEW
    [cases] = make(dataset.driver.site, [Call("GET", f"/v1/reports?limit={GROUP}")])
    yield _each("DELETE", "/v1/reports/{}", (case["id"] for case in cases["items"]))


def _discovering(dataset: Dataset, count: int) -> Iterator[Case]:
    dataset.add_trends()
    (viewers, others), tags = (
        _halves(dataset, count),
        [f"t{number}" for number in range(min(count, TAGS))],
    )
    for path in (
        *("/v1/me/for-you", "/v1/me/suggestions", "/v1/trending/posts", "/v1/trending/tags"),
        *("/v1/search/posts?q=w1", "/v1/search/accounts?q=user1"),
    ):
        yield _list(path, viewers)
    yield _each("GET", "/v1/tags/{}/posts", tags, viewers, check=_has_items)
    yield _each("DELETE", "/v1/me/suggestions/{}", others, viewers)
    yield _each("PUT", "/v1/struck-tags/{}", tags)
    yield _list("/v1/struck-tags")
    yield _each("DELETE", "/v1/struck-tags/{}", tags)


def _webhooks() -> Iterator[Case]:
    names, path = [f"hook{number}" for number in range(FEW)], "/v1/webhooks/{}"
    with receiving() as receiver:
        yield _each("PUT", path, names, body={"url": receiver.url_of("live")})
        yield _each("GET", path, names, check=lambda hook: hook["name"] in names)
        yield _list("/v1/webhooks")
        yield _each("POST", f"{path}/retry", names)
        yield _each("DELETE", path, names)


def _accounts(count: int) -> Iterator[Case]:
    targets = [f"host{number}" for number in range(count)]
    yield _each("POST", "/v1/accounts/{}/tokens", targets, check=lambda issued: issued["token"])
    yield _each("DELETE", "/v1/accounts/{}/tokens", targets)
    yield _each("DELETE", "/v1/accounts/{}", targets)
