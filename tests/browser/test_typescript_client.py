"""The TypeScript client's compiled files in a browser, on another origin, under a strict CSP."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.site import running_site
from tests.clients.test_typescript import CLIENT
from tests.media import samples
from tests.ops.helpers import SMALL, call
from tests.remote import Remote

pytestmark = pytest.mark.slow

SCENARIO = """async ({ url, token, png }) => {
  const { Feedsite } = await import("/index.js");
  const tokens = [token.revoked, token.good];
  const ben = new Feedsite({ url, token: () => tokens.shift() });
  const file = new File([new Uint8Array(png)], "blue.png", { type: "image/png" });
  const media_ids = [await ben.upload(file, { alt: "Blue" })];
  const { post_id } = await ben.as("bén").publish({ content: "First", media_ids });

  const seen = {};
  const stream = ben.stream({ watch: [post_id] });
  for await (const event of stream) {
    if (event.type !== "items") continue;
    seen.likes = event.items[0].counts.likes;
    if (seen.likes) stream.close();
    else await ben.like(post_id);
  }

  await ben.publish({ content: "Second" });
  seen.posts = [];
  for await (const post of ben.listAccountPosts("bén", { limit: 1 })) {
    seen.posts.push([post.content, ...post.media.map(({ alt }) => alt)]);
  }
  seen.error = await ben.follow("nobody").catch((e) => [e.name, e.code, Boolean(e.requestId)]);
  return seen;
}"""


class StrictPolicy(SimpleHTTPRequestHandler):
    def end_headers(self):
        policy = "default-src 'none'; script-src 'self'; connect-src http://127.0.0.1:*"
        self.send_header("Content-Security-Policy", policy)
        super().end_headers()


@pytest.fixture
def origin():
    handler = partial(StrictPolicy, directory=CLIENT / "dist")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


def test_a_page_on_another_origin_uploads_publishes_streams_and_pages(origin, new_page, tmp_path):
    with running_site(tmp_path, env=SMALL | {"FEEDSITE_CORS_ORIGINS": origin}) as site:
        tokens = "/v1/accounts/b%C3%A9n/tokens"
        assert call(site, "PUT", "/v1/accounts/b%C3%A9n") == 201
        token = {"revoked": Remote(site).call("POST", tokens).json()["token"]}
        assert call(site, "DELETE", tokens) == 204
        token["good"] = Remote(site).call("POST", tokens).json()["token"]
        page = new_page()
        page.goto(origin)

        seen = page.evaluate(SCENARIO, {"url": site.url, "token": token, "png": [*samples.png()]})

    assert seen == {
        "likes": 1,
        "posts": [["Second"], ["First", "Blue"]],
        "error": ["NotFoundError", "account_not_found", True],
    }
