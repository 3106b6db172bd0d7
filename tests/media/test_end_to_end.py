"""The flow as a user runs it: curl, against a real `feedsite up`."""

import json
import re
import subprocess
from pathlib import Path

import psutil
import pytest

from benchmarks.site import running_site
from benchmarks.waiting import wait_for
from tests.media import samples
from tests.ops.helpers import SMALL, call, programs

on_linux = pytest.mark.skipif(not psutil.LINUX, reason="it reads /proc")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site"), env=SMALL) as site:
        call(site, "PUT", "/v1/accounts/asha")
        yield site


def curl(*arguments):
    command = ["curl", "-sS", "--noproxy", "*", "-w", "%{stderr}%{http_code}", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, timeout=60)
    return int(done.stderr[-3:]), done.stdout


def api(site, path, body=None):
    headers = ["-H", f"Authorization: Bearer {site.server_key}", "-H", "Feedsite-Account: asha"]
    data = ["-H", "Content-Type: application/json", "-d", json.dumps(body)] if body else []
    status, answer = curl(*headers, *data, site.url + path)
    assert status < 300, answer
    return json.loads(answer)


def send(pending, path, *options):
    upload = pending["upload"]
    headers = [f"-H{name}: {value}" for name, value in upload["headers"].items()]
    return curl("-X", upload["method"], *headers, *options, "-T", path, upload["url"])[0]


def web_processes(site):
    return psutil.Process(programs(site)["web"]).children()


def peak_memory(site):
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in web_processes(site))
    return sum(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 for status in statuses)


def test_a_video_is_uploaded_played_and_removed(site, tmp_path):
    video = samples.mp4(path := tmp_path / "clip.mp4", rotation=90)
    pending = api(site, "/v1/media", {"content_type": "video/mp4", "size": len(video)})

    assert send(pending, path) == 204
    post = api(site, "/v1/me/feed", {"media_ids": [pending["media_id"]]})["post_id"]

    [attachment] = api(site, "/v1/me/feed")["items"][0]["media"]
    url = attachment["url"]
    status, served = curl(url)
    assert (status, attachment["width"], attachment["height"]) == (200, 48, 64)
    assert samples.SECRET not in served
    assert curl("--range", "4-99", url) == (206, served[4:100])
    assert f"content-length: {len(served)}".encode() in curl("--head", url)[1].lower()

    call(site, "DELETE", f"/v1/posts/{post}")
    assert curl(url)[0] == 404
    wait_for(lambda: not list(Path(site.env["FEEDSITE_DATA"], "files").glob("*/*")))


@pytest.mark.slow
def test_settings_alone_move_a_site_to_a_bucket(bucket, settings, tmp_path):
    names = [f"FEEDSITE_S3_{name}" for name in ("BUCKET", "ENDPOINT", "ACCESS_KEY", "SECRET_KEY")]
    env = SMALL | {name: getattr(settings, name) for name in names}
    size = (path := tmp_path / "picture.png").write_bytes(samples.png())

    with running_site(tmp_path / "site", env=env) as site:
        call(site, "PUT", "/v1/accounts/asha")
        pending = api(site, "/v1/media", {"content_type": "image/png", "size": size})
        assert send(pending, path) == 200
        post = api(site, "/v1/me/feed", {"media_ids": [pending["media_id"]]})["post_id"]

        [attachment] = api(site, f"/v1/posts/{post}")["media"]
        assert curl(attachment["url"]) == (200, samples.png())
        call(site, "DELETE", f"/v1/posts/{post}")
        wait_for(lambda: not bucket.keys())


@on_linux
@pytest.mark.parametrize("options", [[], ["-H", "Transfer-Encoding: chunked"]])
def test_an_oversized_upload_is_refused_without_being_kept_in_memory(site, tmp_path, options):
    with (path := tmp_path / "huge").open("wb") as file:
        file.truncate(150 * 2**20)
    pending = api(site, "/v1/media", {"content_type": "image/png", "size": 2**20})
    before = peak_memory(site)

    assert send(pending, path, *options) == 413

    assert peak_memory(site) < before + 50 * 2**20


def test_the_site_loads_no_decoder_and_no_s3_client(site):
    probe = "import feedsite.urls, posts.tasks, sys; print({'PIL', 'av', 'boto3'} & {*sys.modules})"

    assert site.run("shell", "--no-imports", "--command", probe).stdout == "set()\n"
