import inspect
import subprocess
import sys

import pytest

from clients.python import generate
from feedsite.openapi_views import document
from feedsite_client import Feedsite

OPERATIONS = {
    operation["operationId"]: operation
    for operations in document()["paths"].values()
    for operation in operations.values()
}


def test_the_generated_code_matches_the_document():
    for path, text in generate.render(document()).items():
        assert path.read_text() == text, "Run `make clients`."


def test_every_operation_has_a_method_that_takes_its_parameters():
    for name, operation in OPERATIONS.items():
        wanted = {p["name"] for p in operation.get("parameters", ()) if p["in"] != "header"}
        assert wanted <= inspect.signature(getattr(Feedsite, name)).parameters.keys(), name


@pytest.mark.slow
def test_a_type_checker_knows_the_arguments_and_the_results(tmp_path):
    program = """
from feedsite_client import Feedsite
site = Feedsite("http://localhost", token="")
for item in site.get_for_you(limit=5):
    reveal_type(item.author.name)
    reveal_type(item.created_at)
site.publish(content="Hello", audience="friends")
site.publish(text="Hello")
site.get_feed(order="latest").items[0].likes
"""
    mypy = [sys.executable, "-m", "mypy", "--config-file=", f"--cache-dir={tmp_path}"]
    folder = generate.PACKAGE.parent

    done = subprocess.run([*mypy, "-c", program], cwd=folder, capture_output=True, text=True)

    name, time, audience, keyword, attribute = (
        line for line in done.stdout.splitlines() if "error:" in line or "Revealed" in line
    )
    assert name.endswith('str"')
    assert time.endswith('"datetime.datetime"')
    assert "Literal['friends']" in audience
    assert 'Unexpected keyword argument "text"' in keyword
    assert '"Item" has no attribute "likes"' in attribute
