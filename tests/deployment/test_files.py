"""What can be told of a deployment without running it."""

import re
import tomllib

from django.conf import settings

from feedsite.ops.preflight import REQUIRED_SETTINGS, ROLES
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


def test_the_image_is_built_from_all_that_the_wheel_needs_and_no_more():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    admitted = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)

    assert {*admitted} == {*packages, "LICENSE", "README.md", "pyproject.toml", "requirements.txt"}


def test_every_setting_is_documented():
    documented = re.findall(r"`(FEEDSITE_\w+)`", (ROOT / "docs/settings.md").read_text())

    assert {name for name in dir(settings) if name.startswith("FEEDSITE_")} <= {*documented}
