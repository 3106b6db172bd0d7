"""Logs a moderator in to the admin."""

from benchmarks.site import Site

_LOG_IN = """
from django.contrib.auth.models import Group, User
from django.test import Client
user, client = User.objects.create_user("mo", is_staff=True), Client()
user.groups.add(Group.objects.get(name="Moderators"))
client.force_login(user, "django.contrib.auth.backends.ModelBackend")
print(client.cookies.output(attrs=["none"], header=""))
"""


def moderator_cookie(site: Site) -> str:
    return site.run("shell", "--verbosity=0", "-c", _LOG_IN).stdout.strip()
