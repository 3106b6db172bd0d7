"""Reading the code blocks of the docs, and running them as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.deployment.compose import ROOT

PROGRAMS = Path(sys.executable).parent


def blocks(page):
    """The language and the text of each block."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def block(page, holding):
    [text] = [text for _, text in blocks(page) if holding in text]
    return text


def shell(commands, *, folder, env, check=True):
    """Run commands in a folder. With `check`, each must succeed."""
    done = subprocess.run(
        ["bash", *(["-euo", "pipefail"] if check else []), "-c", commands],
        cwd=folder,
        env=env | {"PATH": f"{PROGRAMS}{os.pathsep}{env['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def terminal_env(site):
    """A second terminal beside `up` knows the data folder, and none of its secrets."""
    return {name: site.env[name] for name in ("PATH", "PYTHONPATH", "FEEDSITE_DATA")}
