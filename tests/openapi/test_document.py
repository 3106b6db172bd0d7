import json
import re
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command
from jsonschema import Draft202012Validator

from accounts.tokens import Scope
from core.http.views import OpenView
from feedsite.openapi_views import document
from feedsite.urls import urlpatterns
from tests.app import Caller
from tests.openapi.example_site import READER, populate

DOCS = Path(__file__).parents[2] / "docs"
DOCUMENT = document()
SHAPES = DOCUMENT["components"]["schemas"]
CALLS = {
    operation["operationId"]: (method.upper(), path, operation)
    for path, operations in DOCUMENT["paths"].items()
    for method, operation in operations.items()
}
GUARDED = [name for name, (_, _, operation) in CALLS.items() if operation["security"]]


@pytest.fixture
def reader(app):
    populate(app.server)
    app.server.put("/v1/webhooks/backend", {"url": "http://127.0.0.1/"})  # No worker runs here.
    return Caller(settings.FEEDSITE_SERVER_KEY, READER)


def shape_of(body):
    """The name of a request's or a response's JSON shape, if it has one."""
    schema = body.get("content", {}).get("application/json", {}).get("schema")
    return schema and schema["$ref"].rpartition("/")[2]


def validate(value, shape):
    schema = {"$ref": f"#/components/schemas/{shape}", "components": DOCUMENT["components"]}
    Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(value)


def example_request(name, **issued):
    """The call as its examples give it, with `issued` for what only a site can give."""
    method, path, operation = CALLS[name]
    values = {"path": {}, "query": {}}
    for parameter in operation.get("parameters", ()):
        if parameter.get("required"):
            schema = parameter["schema"]
            listed = schema.get("items", schema).get("examples", [None])[0]
            value = parameter.get("example") or listed or issued[parameter["name"]]
            values[parameter["in"]][parameter["name"]] = value
    shape = shape_of(operation.get("requestBody", {}))
    body = shape and SHAPES[shape]["examples"][0]
    if name == "mark_all_read":
        body = {field: issued[field] for field in body}
    if name == "mark_read":
        values["path"]["id"] = issued["notification"]
    return {"method": method, "path": path.format(**values["path"]), "body": body} | values["query"]


def assert_same_fields(example, real):
    if isinstance(example, dict) and isinstance(real, dict):
        assert example.keys() == real.keys() - {"except"} or example.keys() == real.keys()
        for name in example.keys() - {"data"}:
            assert_same_fields(example[name], real[name])
    elif isinstance(example, list) and example and real:
        assert_same_fields(example[0], real[0])


def test_the_document_is_valid_and_has_every_view(app, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")

    assert Caller().get("/openapi.json") == DOCUMENT
    assert DOCUMENT["openapi"] == "3.1.0"
    urls = [url for entry in urlpatterns for url in getattr(entry, "url_patterns", [entry])]
    views = [getattr(url.callback, "cls", object) for url in urls]
    assert len(DOCUMENT["paths"]) == sum(issubclass(view, OpenView) for view in views) - 1
    assert {"/v1/accounts/{id}", "/v1/posts/{id}", "/v1/me/likes/{post}"} <= DOCUMENT[
        "paths"
    ].keys()
    for _, _, operation in CALLS.values():
        assert operation["summary"]
        assert all(parameter["description"] for parameter in operation.get("parameters", ()))


def test_generators_find_optional_fields_optional_and_data_open():
    fields = [field for shape in SHAPES.values() for field in shape.get("properties", {}).items()]

    assert [name for name, schema in fields if "default" in schema] == []
    assert {schema["additionalProperties"] for name, schema in fields if name == "data"} == {True}
    assert '"public"' in SHAPES["Draft"]["properties"]["audience"]["description"]


def test_every_time_is_marked_as_one():
    times = {
        f"{shape}.{name}": "date-time" in json.dumps(field)
        for shape, schema in SHAPES.items()
        for name, field in schema.get("properties", {}).items()
        if name.rpartition("_")[2] in ("at", "time", "until")
    }

    assert times["Event.time"]
    assert [name for name, is_marked in times.items() if not is_marked] == []


def test_every_body_has_an_example_that_fits_its_schema():
    for _, _, operation in CALLS.values():
        bodies = [operation.get("requestBody", {}), *operation["responses"].values()]
        for shape in filter(None, map(shape_of, bodies)):
            validate(SHAPES[shape]["examples"][0], shape)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in GUARDED if name != "stream"])  # It never ends.
def test_an_example_request_succeeds_and_its_answer_is_like_the_example(app, reader, name):
    [case] = app.server.get("/v1/reports")["items"]
    issued = {"since": reader.page()["since"], "case": case["id"]}
    if "inbox" in CALLS[name][2]["tags"]:
        app.catch_up()
        inbox = reader.get("/v1/me/notifications")
        issued |= {"through": inbox["through"], "notification": inbox["items"][0]["id"]}
    request = example_request(name, **issued)
    author = Caller(settings.FEEDSITE_SERVER_KEY, "asha")
    callers = {"delete_post": app.server, "edit_post": author, "upsert_post": author}

    response = callers.get(name, reader).call(**request)

    assert response.status_code < 300, response.content
    if shape := shape_of(CALLS[name][2]["responses"][str(response.status_code)]):
        answer = json.loads(response.getvalue())
        validate(answer, shape)
        assert_same_fields(SHAPES[shape]["examples"][0], answer)


def test_each_call_asks_for_the_credential_that_it_says(app, reader):
    without = {
        scope: Caller(app.token(READER, scope=list(set(Scope) - {scope}))) for scope in Scope
    }
    user = Caller(app.token(READER))
    issued = {"since": "x", "case": "1", "through": "x", "notification": "1"}
    for name in GUARDED:
        operation, request = CALLS[name][2], example_request(name, **issued)
        assert Caller().refusal(**request) == (401, "credential_missing"), name
        if scopes := operation["security"][0].get("userToken"):
            assert without[scopes[0]].refusal(**request) == (403, "scope_missing"), name
            needs_account = b"account_required" in app.server.call(**request).content
            assert needs_account == ("account_required" in operation["responses"]["400"]["x-codes"])
        else:
            assert user.refusal(**request) == (403, "server_key_required"), name


def test_the_manual_has_every_code_under_its_status():
    lines = [line for page in ("api.md", "media.md") for line in read_rows(DOCS / page)]
    for name, (_, path, operation) in CALLS.items():
        if not path.startswith("/v1/"):
            continue
        for status, response in operation["responses"].items():
            rows = " ".join(line for line in lines if line.startswith(f"| {status} |"))
            for code in response.get("x-codes", ()):
                assert f"`{code}`" in rows, name


def read_rows(page):
    return re.findall(r"^\| [0-9]{3} \|.*", page.read_text(), re.MULTILINE)
