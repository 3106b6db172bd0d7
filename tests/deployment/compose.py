"""The roles of docker-compose.yml, run as plain processes on private servers."""

import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import redis
import yaml

from benchmarks.site import run_feedsite, site_env
from benchmarks.waiting import wait_for
from feedsite.local.supervision import python_module
from feedsite.server.ports import LOOPBACK, free_port
from tests.ops.helpers import SMALL

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


@dataclass(frozen=True)
class Role:
    process: subprocess.Popen
    log: Path
    port: int
    server_key: str

    def call(self, method, url, body=None, *, key=None, account=None, headers=None, **options):
        """Send a request to this process, whichever one the URL names."""
        headers = {"Authorization": f"Bearer {key or self.server_key}", **(headers or {})}
        if account:
            headers["Feedsite-Account"] = account
        url = httpx.URL(url).copy_with(scheme="http", host=LOOPBACK, port=self.port)
        return httpx.request(
            method, url, json=body, headers=headers, trust_env=False, verify=False, **options
        )

    def ok(self, method, url, body=None, **options):
        response = self.call(method, url, body, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def feed(self, account, **params):
        return self.ok("GET", "/v1/me/feed", account=account, params={"order": "latest", **params})

    def publish(self, account, content="Hello"):
        return self.ok("POST", "/v1/me/feed", {"content": content}, account=account)["post_id"]

    def lines(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        _, _, *check = _localized(SERVICES["web"]["healthcheck"]["test"], self.port)
        return subprocess.run([sys.executable, *check], env={}, capture_output=True).returncode == 0


class Compose:
    def __init__(self, folder, stores):
        self.folder = folder
        given = {name: stores.env[name] for name in SERVICES["web"]["environment"]}
        self.env = site_env(folder / "data", given | SMALL)

    def run(self, *arguments, **settings):
        done = run_feedsite(*arguments, env=self.env | settings)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def wait_for_watermark(self, post):
        """Wait for a scheduler to vouch for the post's delivery."""
        with redis.Redis.from_url(self.env["REDIS_URL"]) as cache:
            wait_for(lambda: int(cache.hget("watermark", "watermark") or 0) > int(post))

    @contextmanager
    def start(self, service, **settings):
        port, env = free_port(), self.env | settings
        log = self.folder / f"{service}-{port}.log"
        command = python_module("feedsite", *_localized(SERVICES[service]["command"], port))
        with log.open("w") as output:
            process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
        role = Role(process, log, port, env["FEEDSITE_SERVER_KEY"])
        try:
            if service == "web":
                wait_for(role.is_healthy, seconds=60)
            yield role
        finally:
            process.terminate()
            process.wait(30)


def _localized(command, port):
    return [word.replace("0.0.0.0", LOOPBACK).replace("8000", str(port)) for word in command]
