"""What can be told of a deployment without running it."""

import math
import re
import tomllib

import pytest
from django.conf import settings

from feedsite.server.preflight import REQUIRED_SETTINGS, ROLES
from tests.deployment.compose import ROOT, SERVICES


def test_compose_has_no_default_secret():
    uses = re.findall(r"\$\{\w+_(?:PASSWORD|KEY|SECRET)(..)", str(SERVICES))

    assert set(uses) == {":?"}
    for name in [*ROLES, "migrate"]:
        assert all(":?" in SERVICES[name]["environment"][needed] for needed in REQUIRED_SETTINGS)


def test_roles_wait_for_the_migration_and_share_their_media():
    for role in map(SERVICES.get, ROLES):
        assert role["depends_on"]["migrate"] == {"condition": "service_completed_successfully"}
        assert role["volumes"] == ["media:/data"]


def test_the_stores_persist_and_only_web_is_published():
    for store in SERVICES["postgres"], SERVICES["redis"]:
        assert {"volumes", "healthcheck"} <= store.keys()
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]


def test_redis_has_a_memory_limit_and_evicts():
    command = " ".join(SERVICES["redis"]["command"])

    assert "--maxmemory ${REDIS_MAXMEMORY:-1gb} --maxmemory-policy volatile-lru" in command


def linear_weight(shares):
    """The cgroup v2 weight under runc before 1.3.2, and crun before 1.23."""
    return 1 + (shares - 2) * 9_999 // 262_142


def curved_weight(shares):
    """The same under later ones."""
    power = math.log2(shares)
    return math.ceil(10 ** (power * (power + 125) / 612 - 7 / 34))


@pytest.mark.parametrize("weight", [int, linear_weight, curved_weight])
def test_the_worker_gets_about_a_third_of_each_other_services_cpu(weight):
    weights = {name: weight(service["cpu_shares"]) for name, service in SERVICES.items()}
    worker = weights.pop("worker")

    assert all(0.3 < worker / other < 0.45 for other in weights.values())


def test_the_image_is_built_from_all_that_the_wheel_needs_and_no_more():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    admitted = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    files = {"LICENSE", "README.md", "pyproject.toml", "requirements.txt"}
    linked = (ROOT / "feedsite/demo/typescript_client").resolve().relative_to(ROOT.resolve())

    assert {*admitted} == {*packages, *files, str(linked)}


def test_every_setting_is_documented():
    documented = re.findall(r"`(FEEDSITE_\w+)`", (ROOT / "docs/settings.md").read_text())

    assert {name for name in dir(settings) if name.startswith("FEEDSITE_")} <= {*documented}
