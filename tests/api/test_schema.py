from django.core.management import call_command

from feedsite.api.base import OpenView
from feedsite.urls import urlpatterns
from tests.app import Caller


def test_every_view_describes_itself(app, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")

    paths = Caller().get("/openapi.json")["paths"]

    views = [
        url for url in urlpatterns if issubclass(getattr(url.callback, "cls", object), OpenView)
    ]
    assert len(paths) == len(views)
    for operations in paths.values():
        for operation in operations.values():
            assert operation["description"]
            assert "default" in operation["responses"]
