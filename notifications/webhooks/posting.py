"""One signed request to a webhook's receiver."""

import asyncio
import os
import socket
import ssl
from contextlib import suppress
from functools import cache

import httpx

from notifications.webhooks import batches, signing

MAX_ANSWER_BYTES = 65_536
ANSWER_BODY_SECONDS = 0.25

_tls_context = cache(ssl.create_default_context)


def new_client() -> httpx.AsyncClient:
    """httpx's own timeouts restart with each byte, so `post` sets one for the whole request."""
    return httpx.AsyncClient(
        headers={"Content-Type": "application/json", "User-Agent": "feedsite"},
        verify=_tls_context(),
        timeout=None,
        follow_redirects=False,
        trust_env=False,
    )


async def post(client: httpx.AsyncClient, batch: batches.Batch) -> str | None:
    """Return what went wrong, if anything. It never quotes the URL or the receiver's answer."""
    body = batch.body
    headers = signing.headers(batch.message_id, body, signed_with=batch.secrets)
    try:
        async with asyncio.timeout(batches.TIMEOUT_SECONDS):
            request = client.build_request("POST", batch.url, content=body, headers=headers)
            response = await client.send(request, stream=True)
    except TimeoutError:
        return f"There was no answer within {batches.TIMEOUT_SECONDS} seconds."
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        return _describe(error)
    await _discard_body(response)
    if response.is_success:
        return None
    advice = " Redirects are not followed." if response.is_redirect else ""
    return f"The receiver answered {response.status_code}.{advice}"


async def _discard_body(response: httpx.Response) -> None:
    """Only the status counts. A short body is read so that the connection can be used again."""
    with suppress(TimeoutError, httpx.HTTPError, OSError):
        async with asyncio.timeout(ANSWER_BODY_SECONDS):
            async for _ in response.aiter_raw():
                if response.num_bytes_downloaded > MAX_ANSWER_BYTES:
                    break
    await response.aclose()


def _describe(error: BaseException) -> str:
    if isinstance(error, httpx.InvalidURL | ValueError):
        return "The URL is not valid."
    cause: BaseException | None = error
    while cause:
        match cause:
            case ssl.SSLCertVerificationError():
                return "The receiver's certificate is not trusted, has expired or is another's."
            case ssl.SSLError():
                return "The TLS connection failed."
            case socket.gaierror():
                return "The host's name was not found."
            case OSError(errno=int(number)):
                return f"The connection failed: {os.strerror(number)}."
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.ConnectError):
        return "The connection failed."
    return "The receiver closed the connection, or its answer was not HTTP."
