"""The HTTP API, called as an app's users would call it."""

import http.client
import time
from functools import cache
from typing import Any
from urllib.parse import urlencode, urlsplit

import jwt
import msgspec

from benchmarks.checks import WrongAnswer
from benchmarks.site import Site

FEED = "/v1/me/feed"
PAGE_SIZE = 20
MAX_PAGE_SIZE = 100
TOKEN_SECONDS = 24 * 3600


def authorization(site: Site, account: str) -> str:
    """Return an Authorization header with a user token, which a client keeps for its lifetime."""
    return _sign(account, site.env["FEEDSITE_TOKEN_SECRET"])


@cache
def _sign(account: str, secret: str) -> str:
    now = int(time.time())
    claims = {"sub": account, "iat": now, "exp": now + TOKEN_SECONDS}
    return f"Bearer {jwt.encode(claims, secret, algorithm='HS256')}"


class Client:
    """One keep-alive connection. It uses little CPU, because it shares cores with the site."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._http = http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=60)

    def close(self) -> None:
        self._http.close()

    def publish(self, author: str, content: str) -> int:
        answer = self.call("POST", FEED, account=author, body={"content": content}, status=202)
        return int(answer["post_id"])

    def feed(self, viewer: str, *, depth: int, order: str = "latest") -> list[dict[str, Any]]:
        """Page through a feed to that many items or to its end."""
        items: list[dict[str, Any]] = []
        query = {"order": order}
        while wanted := min(depth - len(items), MAX_PAGE_SIZE):
            page = self.call("GET", f"{FEED}?{urlencode(query)}&limit={wanted}", account=viewer)
            items += page["items"]
            if page["next"] is None or len(page["items"]) != wanted:
                break
            query = {"cursor": page["next"]}
        return items

    def call(
        self, method: str, path: str, *, account: str, body: object = None, status: int = 200
    ) -> Any:
        headers = {
            "Authorization": authorization(self._site, account),
            "Content-Type": "application/json",
        }
        self._http.request(method, path, msgspec.json.encode(body) if body else None, headers)
        response = self._http.getresponse()
        answer = response.read()
        if response.status != status:
            raise WrongAnswer(f"{method} {path} as {account} gave {response.status}: {answer!r}")
        return msgspec.json.decode(answer) if answer else None
