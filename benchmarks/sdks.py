"""Timing calls through the project's own clients."""

import subprocess
import time
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import httpx
import msgspec

from benchmarks.checks import expect
from benchmarks.cpu import cpu_seconds
from benchmarks.operations import Invocation, Operations
from benchmarks.site import Site
from benchmarks.stopwatch import Call, Timing
from feedsite_client import Feedsite

NODE_SCRIPT = Path(__file__).parents[1] / "clients" / "typescript" / "benchmark.js"


class Sdk(ABC):
    def __init__(self, operations: Operations) -> None:
        self._operations = operations

    def time_calls(self, site: Site, calls: Sequence[Call], timing: Timing) -> None:
        """Make the calls one after another, and check each answer."""
        with cpu_seconds(site) as spent:
            for call in calls:
                invocation = self._operations.find(call)
                assert invocation
                seconds, answer = self._time(site, call, invocation)
                expect(not call.check or call.check(answer), f"{invocation} gave {answer!r:.900}")
                timing.seconds.append(seconds)
        timing.spent.update(spent)

    @abstractmethod
    def _time(self, site: Site, call: Call, invocation: Invocation) -> tuple[float, Any]:
        """Return the seconds and the answer. A stream is timed to its first event."""


class PythonSdk(Sdk):
    def __init__(self, operations: Operations) -> None:
        super().__init__(operations)
        self._http = httpx.Client(timeout=60, trust_env=False)

    def close(self) -> None:
        self._http.close()

    def _time(self, site: Site, call: Call, invocation: Invocation) -> tuple[float, Any]:
        client = Feedsite(site.url, call.token(site), retries=0, http=self._http)
        if call.account and call.by_server:
            client = client.as_account(call.account)
        method = getattr(client, invocation.operation)
        file = [call.body] if isinstance(call.body, bytes) else []
        started = time.perf_counter()
        answer = method(*invocation.arguments, *file, **invocation.fields)
        if invocation.operation == "stream":
            with answer as stream:
                answer = next(stream)
        seconds = time.perf_counter() - started
        return seconds, msgspec.to_builtins(answer, builtin_types=[bytes])


class TypeScriptSdk(Sdk):
    """One Node process makes every call, and times it by its own clock."""

    def __init__(self, operations: Operations) -> None:
        super().__init__(operations)
        pipe = subprocess.PIPE
        self._node = subprocess.Popen(["node", NODE_SCRIPT], stdin=pipe, stdout=pipe)

    def close(self) -> None:
        self._node.communicate()

    def _time(self, site: Site, call: Call, invocation: Invocation) -> tuple[float, Any]:
        assert self._node.stdin
        assert self._node.stdout
        file = b64encode(call.body).decode() if isinstance(call.body, bytes) else None
        order = {"url": site.url, "token": call.token(site), "file": file, **invocation._asdict()}
        order["actingAs"] = call.account if call.by_server else None
        self._node.stdin.write(msgspec.json.encode(order) + b"\n")
        self._node.stdin.flush()
        expect(line := self._node.stdout.readline(), f"Node failed at {invocation}.")
        result = msgspec.json.decode(line)
        return result["seconds"], result.get("answer")
