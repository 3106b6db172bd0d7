import pytest
from django.contrib import admin
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Permission, User
from django.core.management import call_command
from django.test import Client

from accounts.models import Account
from moderation.models import AuditEntry, Case
from notifications.models import Webhook
from posts.models import Post
from tests.factories import StaffFactory
from tests.moderation.staff import CONSOLE, Staff, log, report

STAFF_APPS = {"auth", "axes"}
"""Their records are about staff, not about the feed."""


def registered():
    return {
        model: f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        for model in admin.site._registry
    }


def log_in(name, password, **headers):
    return Client(headers=headers).post("/admin/login/", {"username": name, "password": password})


def test_not_even_a_superuser_has_a_default_form_or_delete_button(app, pair, operator):
    reader, author = pair
    report(reader, author.publish())
    app.take_down(author.publish())

    def everything():
        return [list(m.objects.order_by("id").values()) for m in (Account, Post, Case, AuditEntry)]

    before = everything()
    ours = {m: url for m, url in registered().items() if m._meta.app_label not in STAFF_APPS}
    del ours[Webhook]  # A superuser may set one up.
    assert len(ours) >= 7
    for model, url in ours.items():
        key = model.objects.values_list("pk", flat=True).first() or 1
        for form in ("add", f"{key}/change", f"{key}/delete"):
            assert operator.post(f"{url}{form}/", {"post": "yes"}).status_code in (403, 404), url
        operator.post(url, {"action": "delete_selected", "_selected_action": key, "post": "yes"})
        assert "delete_selected" not in operator.get(url).text
    assert everything() == before


def test_a_moderator_has_the_console_and_nothing_else(moderator):
    for model, url in registered().items():
        if model._meta.app_label == "moderation":
            assert moderator.get(url).status_code == 200
            continue
        assert url not in moderator.get("/admin/").text
        assert moderator.get(url).status_code == 403, url
        for form in ("add", f"{moderator.user.id}/change", f"{moderator.user.id}/delete"):
            assert moderator.post(f"{url}{form}/").status_code in (403, 404), url
    assert moderator.get(f"/admin/auth/user/{moderator.user.id}/password/").status_code == 403
    assert moderator.get("/metrics").status_code == 401
    assert moderator.user.get_all_permissions() == {
        "moderation.moderate",
        "moderation.view_console",
    }


def test_other_staff_need_one_permission_to_look_and_another_to_act(app, pair):
    intern, post = Staff("intern"), pair[1].publish()
    form = {"verb": "take_down", "post": post, "reason": "Why"}
    screens = [url for url in registered().values() if url.startswith(CONSOLE)]
    screens.append(f"{CONSOLE}/moderatedpost/{post}/")

    assert {intern.get(url).status_code for url in screens} == {403}
    intern.user.user_permissions.add(Permission.objects.get(codename="view_console"))
    assert {intern.get(url).status_code for url in screens} == {200}
    assert intern.post(f"{CONSOLE}/case/act/", form).status_code == 403
    assert log(app, "action") == []


def test_an_action_needs_a_post_request_with_a_csrf_token(app, pair, moderator):
    form = {"verb": "take_down", "post": pair[1].publish(), "reason": "Why"}
    moderator.handler.enforce_csrf_checks = True

    assert moderator.get(f"{CONSOLE}/case/act/", form).url == f"{CONSOLE}/case/"
    assert moderator.post(f"{CONSOLE}/case/act/", form).status_code == 403
    assert log(app, "action") == []


def test_no_credential_of_the_api_opens_the_admin(app, pair):
    for caller in (app.server, pair[0]):
        assert caller.call("GET", f"{CONSOLE}/case/").url.startswith("/admin/login/")
    assert not User.objects.exists()


@pytest.fixture
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def test_five_wrong_passwords_lock_a_name_from_every_address(app, quick_hashes):
    for name in ("mo", "other"):
        StaffFactory.create(username=name, password=make_password("correct horse"))
    # The login form reads a full-width letter as the plain one.
    spellings = ["mo", " mo", "mo ", "\N{FULLWIDTH LATIN SMALL LETTER M}o", "mo"]

    for n, name in enumerate(spellings):
        log_in(name, "guess", **{"X-Forwarded-For": f"192.0.2.{n}", "User-Agent": str(n)})

    assert log_in("mo", "correct horse").status_code == 429
    assert log_in("other", "correct horse").status_code == 302
    call_command("axes_reset_username", "mo")
    assert log_in("mo", "correct horse").status_code == 302
