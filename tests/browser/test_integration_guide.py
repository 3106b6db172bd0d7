"""Follows docs/integration.md: its Python and shell in a terminal, and its JavaScript in a page."""

import shlex
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby

import pytest

from benchmarks.site import running_site
from tests.deployment import docs
from tests.deployment.compose import ROOT
from tests.ops.helpers import SMALL

GUIDE = "docs/integration.md"
PAGE = """<link rel="icon" href="data:,">
<script type="importmap">{"imports": {"feedsite-client": "/dist/index.js"}}</script>"""


@pytest.fixture
def origin(tmp_path):
    """The reader's app, which serves the files of a folder."""
    (tmp_path / "index.html").write_text(PAGE)
    (tmp_path / "dist").symlink_to(ROOT / "clients/typescript/dist")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def site(origin, tmp_path_factory):
    env = SMALL | {"FEEDSITE_CORS_ORIGINS": origin}
    with running_site(tmp_path_factory.mktemp("site"), env=env) as site:
        yield site


@pytest.mark.slow
def test_the_guide_prints_what_it_shows(site, origin, new_page, tmp_path):
    blocks = [
        (k, text.replace("http://localhost:8000", site.url)) for k, text in docs.blocks(GUIDE)
    ]
    (_, load_secrets), (_, module), *steps = (block for block in blocks if block[0] != "text")
    (tmp_path / "feed.py").write_text(module)

    def shell(commands):
        env = docs.terminal_env(site)
        return docs.shell(load_secrets + commands, folder=tmp_path, env=env).stdout

    def python(program):
        return shell(f"python -c {shlex.quote(program)}")

    def javascript(program):
        route = docs.block(GUIDE, "def feed_token")
        (tmp_path / "feed-token").write_text(python(f"{route}print(feed_token('ben'), end='')"))
        (tmp_path / "app.js").write_text(f"{program}console.debug('Done');")
        page, lines = new_page(), []
        page.on("console", lambda line: line.type == "log" and lines.append(f"{line.text}\n"))
        page.goto(origin)
        with page.expect_console_message(lambda line: line.text == "Done", timeout=60_000):
            page.add_script_tag(url="/app.js", type="module")
        return "".join(lines)

    run = {"sh": shell, "python": python, "js": javascript}
    printed = [
        run[language]("".join(text for _, text in group))
        for language, group in groupby(steps, key=lambda block: block[0])
    ]

    assert "".join(printed) == "".join(text for kind, text in blocks if kind == "text")
