import os
import subprocess
import sys
from pathlib import Path

import pytest

from feedsite.local.supervision import with_project_path
from tests.openapi.example_site import READER, populate
from tests.remote import Remote


@pytest.mark.slow
@pytest.mark.parametrize("acting_as", ["", READER], ids=["server key alone", "as an account"])
def test_schemathesis_finds_no_error_and_no_mismatch(site, tmp_path, acting_as):
    populate(Remote(site))
    since = Remote(site, READER).get("/v1/me/feed")["since"]
    hooks = {"SCHEMATHESIS_HOOKS": "tests.openapi.hooks", "FUZZ_SINCE": since}
    run = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *("run", f"{site.url}/openapi.json", "--seed=1", "--max-examples=8", "--no-shrink"),
            *("--checks=all", "--exclude-checks=positive_data_acceptance"),  # The hooks replace it.
            "--exclude-operation-id=save_webhook",  # The worker would call a generated URL.
            "--exclude-operation-id=stream",  # Its answer never ends.
            *("--header", f"Authorization: Bearer {site.server_key}", "--continue-on-failure"),
            *(("--header", f"Feedsite-Account: {acting_as}") if acting_as else ()),
        ],
        cwd=tmp_path,
        env=with_project_path({**os.environ, **hooks, "no_proxy": "*"}),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, run.stdout + run.stderr
