"""Webhooks in the admin, and in the site export."""

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command

from notifications.models import Webhook
from tests.moderation.staff import Staff
from tests.notifications.receiver import receiving
from tests.notifications.test_webhooks import HOOK, posts_in, send

LIST = "/admin/notifications/webhook/"


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


def staff_who_may(*verbs):
    staff = Staff("-".join(["staff", *verbs]))
    codenames = [f"{verb}_webhook" for verb in verbs]
    staff.user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return staff


def test_staff_see_the_error_and_retry_but_never_see_or_set_a_url(app, receiver):
    secret = app.server.put(HOOK, {"url": f"{receiver.url}/hush"})["secret"]
    receiver.answer_with(500)
    post = app.account("asha").publish()
    send()
    Webhook.objects.update(not_before="2100-01-01T00:00Z")
    hook = Webhook.objects.get().id
    viewer, operator = staff_who_may("view"), staff_who_may("view", "change")
    retry = {"action": "retry", "_selected_action": hook}

    assert staff_who_may().get(LIST).status_code == 403
    for path in (LIST, f"{LIST}{hook}/change/"):
        page = operator.get(path).text
        assert "The receiver answered 500." in page
        assert "hush" not in page
        assert secret not in page
    for path in ("add/", f"{hook}/change/", f"{hook}/delete/"):
        assert operator.post(LIST + path, {"name": "a", "url": receiver.url}).status_code == 403

    viewer.post(LIST, retry)
    send()
    assert posts_in(receiver) == [post]
    operator.post(LIST, retry)
    send()
    assert posts_in(receiver) == [post, post]


def test_a_superuser_adds_changes_and_removes_a_hook(app, receiver):
    root, asha = Staff("root", is_superuser=True), app.account("asha")
    asha.publish()
    refused = root.post(f"{LIST}add/", {"name": "backend", "url": "ftp://127.0.0.1"})
    assert "must be an http or https URL" in refused.text

    root.post(f"{LIST}add/", {"name": "backend", "url": f"{receiver.url}/old"})
    hook, post = Webhook.objects.get(), asha.publish()
    change = f"{LIST}{hook.id}/change/"
    root.post(change, {"url": f"{receiver.url}/new", "types": ["post.created"]})
    send()

    assert (receiver.requests[0].path, posts_in(receiver)) == ("/new", [post])
    assert app.server.get(HOOK)["types"] == ["post.created"]
    assert hook.secret in root.get(change).text
    root.post(f"{LIST}{hook.id}/delete/", {"post": "yes"})
    assert not Webhook.objects.exists()


def test_an_imported_hook_has_a_new_secret_and_sends_nothing_until_asked(app, receiver, tmp_path):
    body = {"url": receiver.url, "types": ["post.created"]}
    secret = app.server.put(HOOK, body)["secret"]
    asha = app.account("asha")
    call_command("export", tmp_path)
    assert secret not in (tmp_path / "webhooks.jsonl").read_text()

    app.wipe()
    call_command("import", tmp_path)
    post = asha.publish()
    send()
    status = app.server.get(HOOK)
    assert (status["state"], status["types"], receiver.requests) == ("paused", body["types"], [])

    assert app.server.put(HOOK, body)["secret"] not in ("", secret)
    send()
    assert posts_in(receiver) == [post]
