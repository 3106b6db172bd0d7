import io
from dataclasses import dataclass
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command

from feedsite.transfer import importer
from feedsite.transfer.kinds import posts


@dataclass
class Result:
    summary: str
    refusals: list[str]
    error: str | None


@pytest.fixture
def run_import(tmp_path):
    """Run `feedsite import` on a file with this text, or these bytes."""

    def run(kind, content, *flags):
        path = tmp_path / uuid4().hex
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        stdout, stderr, error = io.StringIO(), io.StringIO(), None
        try:
            call_command("import", kind, str(path), *flags, stdout=stdout, stderr=stderr)
        except CommandError as failure:
            error = str(failure)
        summary = stdout.getvalue().removeprefix(f"{kind}: ").strip()
        return Result(summary, stderr.getvalue().splitlines(), error)

    return run


@pytest.fixture(params=[2, 1000], ids=["many batches", "one batch"])
def any_batch_size(request, monkeypatch):
    monkeypatch.setattr(importer, "MAX_ROWS", request.param)
    monkeypatch.setattr(posts, "WAITING_ROWS_PER_BATCH", request.param)
