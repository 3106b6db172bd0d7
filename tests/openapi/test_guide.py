import re
import subprocess
import sys
from pathlib import Path

import pytest

GUIDE = Path(__file__).parents[2] / "docs" / "integration.md"


@pytest.mark.slow
def test_the_guides_commands_print_what_it_shows(site, tmp_path):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", GUIDE.read_text(), re.MULTILINE | re.DOTALL)
    assert {kind for kind, _ in blocks} == {"sh", "text"}
    commands, shown = ("".join(text for k, text in blocks if k == kind) for kind in ("sh", "text"))
    env = {
        "PATH": f"{Path(sys.executable).parent}:{site.env['PATH']}",
        "FEEDSITE_DATA": site.env["FEEDSITE_DATA"],
        "FEED": site.url,
    }

    run = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", commands],
        cwd=tmp_path,
        env=env,
        capture_output=True,
        text=True,
        timeout=120,
    )

    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout == shown
