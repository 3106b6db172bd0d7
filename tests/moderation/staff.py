"""The console as staff use it."""

from django.contrib.auth.models import Group
from django.contrib.messages import get_messages
from django.test import Client

from tests.factories import StaffFactory

CONSOLE = "/admin/moderation"


class Staff(Client):
    def __init__(self, name, *, groups=(), **flags):
        super().__init__()
        self.user = StaffFactory.create(username=name, **flags)
        self.user.groups.set(Group.objects.get(name=group) for group in groups)
        self.force_login(self.user, "django.contrib.auth.backends.ModelBackend")

    def screen(self, path, **query):
        response = self.get(f"{CONSOLE}/{path}/", query)
        assert response.status_code == 200, response.content
        return response

    def listed(self, path, **query):
        """Return the ids on all of a list's pages."""
        page = self.screen(path, **query).context["page"]
        rest = self.listed(path, **query | {"past": page.last_key}) if page.last_key else []
        return [str(item.id) for item in page.items] + rest

    def act(self, verb, **fields):
        """Press a button, and return what the console says."""
        self.cookies.pop("messages", None)
        response = self.post(f"{CONSOLE}/case/act/", {"verb": verb, **fields})
        assert response.status_code == 302, response.content
        [message] = get_messages(response.wsgi_request)
        return str(message)


def report(reporter, subject, reason="Spam"):
    """Report an account, given as its caller, or a post."""
    target = {"post_id": subject} if isinstance(subject, str) else {"account_id": subject.id}
    return reporter.ok("POST", "/v1/reports", {**target, "reason": reason})["report_id"]


def queue(app):
    return [case for page in app.server.pages("/v1/reports", limit=2) for case in page["items"]]


def log(app, *fields):
    """Return those fields of each entry, oldest first."""
    entries = [entry for page in app.server.pages("/v1/audit-log") for entry in page["items"]]
    return [tuple(entry[field] for field in fields) for entry in reversed(entries)]
