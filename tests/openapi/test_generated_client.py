import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from posts.media.rules import FORMATS


@pytest.mark.slow
def test_a_generated_client_publishes_and_pages(site, tmp_path, monkeypatch):
    tools = Path(sys.executable).parent
    monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("no_proxy", "*")
    config = tmp_path / "config.json"  # The generator knows files only as octet streams.
    overrides = dict.fromkeys(FORMATS, "application/octet-stream")
    config.write_text(json.dumps({"content_type_overrides": overrides}))
    generation = subprocess.run(
        [
            *("openapi-python-client", "generate", "--meta=none", "--fail-on-warning"),
            *(f"--url={site.url}/openapi.json", f"--output-path={tmp_path / 'their_client'}"),
            f"--config={config}",
        ],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert generation.returncode == 0, generation.stdout + generation.stderr
    monkeypatch.syspath_prepend(tmp_path)
    from their_client import AuthenticatedClient, models
    from their_client.api.accounts import issue_token, save_account
    from their_client.api.feed import get_feed, publish
    from their_client.api.follows import follow
    from their_client.api.posts import edit_post, get_post, get_posts

    with AuthenticatedClient(site.url, token=site.server_key) as backend:
        for handle in ("asha", "ben"):
            save_account.sync(handle, client=backend, body=models.ProfileChanges(name=handle))
        drafts = [models.Draft(content=f"Post {number}") for number in range(5)]
        posts = [
            publish.sync(client=backend, body=draft, feedsite_account="asha").post_id
            for draft in drafts
        ]
        edited = edit_post.sync(posts[0], client=backend, body=models.Changes(content="A #run"))
        assert (edited.content, edited.tags) == ("A #run", ["run"])
        token = issue_token.sync("ben", client=backend).token

    with AuthenticatedClient(site.url, token=token) as ben:
        assert follow.sync("asha", client=ben).viewer.following
        pages = [get_feed.sync(client=ben, limit=2, order=models.GetFeedOrder.LATEST)]
        while pages[-1].next_:
            pages.append(get_feed.sync(client=ben, limit=2, cursor=pages[-1].next_))
        assert [len(page.items) for page in pages] == [2, 2, 1]
        assert [item.id for page in pages for item in page.items] == posts[::-1]
        assert [item.id for item in get_posts.sync(client=ben, ids=posts).items] == posts
        assert get_post.sync("1", client=ben).code == "post_not_found"
