"""A real S3 server on loopback: Ceph's gateway, on a one-node, in-memory cluster."""

import json
import shutil
import socket
import subprocess
import uuid
from contextlib import ExitStack, contextmanager

import pytest

from benchmarks.waiting import wait_for
from feedsite.server.ports import LOOPBACK, free_port

ACCESS_KEY, SECRET_KEY = "feedsite-tests", "not-a-secret"
PROGRAMS = ("radosgw", "ceph-mon", "ceph-osd")

_CONFIG = """
[global]
fsid = {cluster}
mon host = v2:{host}:{monitor_port}
public addr = {host}
cluster addr = {host}
ms bind msgr1 = false
ms mon client mode = crc
auth cluster required = none
auth service required = none
auth client required = none
keyring = {folder}/keyring
run dir = {folder}
crash dir = {folder}
admin socket =
log file = {folder}/$name.log
mon cluster log file = {folder}/cluster.log
mon data = {folder}/mon
mon data avail crit = 0
osd data = {folder}/osd
osd objectstore = memstore
osd pool default size = 1
osd pool default pg num = 1
osd pool default pgp num = 1
osd crush chooseleaf type = 0
rgw data = {folder}
rgw frontends = beast endpoint={host}:{port}
[mon]
public addr = v2:{host}:{monitor_port}
"""


@contextmanager
def running_s3(folder):
    """Yield the server's URL."""
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        pytest.fail(f"No S3 server to test against: install {', '.join(missing)}.")
    port, config = free_port(), folder / "ceph.conf"
    config.write_text(
        _CONFIG.format(
            cluster=uuid.uuid4(), host=LOOPBACK, monitor_port=free_port(), port=port, folder=folder
        )
    )
    (folder / "keyring").touch()
    (folder / "osd").mkdir()

    def run(program, *arguments):
        subprocess.run([program, "--conf", config, *arguments], check=True, timeout=120)

    def start(program, *arguments):
        daemon = subprocess.Popen([program, "--conf", config, "--foreground", *arguments])
        daemons.enter_context(daemon)
        daemons.callback(daemon.kill)

    with ExitStack() as daemons:
        run("ceph-mon", "--id=a", "--mkfs")
        start("ceph-mon", "--id=a")
        run("ceph", "osd", "create")
        run("ceph-osd", "--id=0", "--mkfs")
        start("ceph-osd", "--id=0")
        keys = [f"--access-key={ACCESS_KEY}", f"--secret-key={SECRET_KEY}"]
        run("radosgw-admin", "user", "create", "--uid=tests", "--display-name=Tests", *keys)
        start("radosgw")
        wait_for(lambda: _listens(port), seconds=60)
        yield f"http://{LOOPBACK}:{port}"


def open_to_all(objects):
    """Return a bucket policy that lets anyone fetch these objects."""
    rule = {
        "Effect": "Allow",
        "Principal": "*",
        "Action": "s3:GetObject",
        "Resource": f"arn:aws:s3:::{objects}",
    }
    return json.dumps({"Version": "2012-10-17", "Statement": [rule]})


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
