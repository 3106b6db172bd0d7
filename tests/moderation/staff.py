"""The console as staff use it."""

import re
from collections import defaultdict
from html import unescape

from django.contrib.auth.models import Group
from django.contrib.messages import get_messages
from django.test import Client
from django.utils.html import strip_tags

from accounts.models import Account
from moderation.admin import subjects
from tests.factories import StaffFactory

CONSOLE = "/admin/moderation"
ACT = f"{CONSOLE}/case/act/"
_FIELD = re.compile(r'<input type="(?:hidden|checkbox)" name="(\w+)" value="([^"]*)"')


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

    def form(self, path, **query):
        """Return the form that a screen shows now, with every row ticked, as if it was read."""
        fields = defaultdict(list)
        for name, value in _FIELD.findall(self.screen(path, **query).text):
            fields[name].append(unescape(value))
        return {**fields, "shown_at": 0}

    def submit(self, form, verb, **fields):
        """Press a form's button, and return what the console says."""
        self.cookies.pop("messages", None)
        response = self.post(ACT, {**form, "verb": verb, **fields})
        assert response.status_code == 302, response.content
        [message] = get_messages(response.wsgi_request)
        return " ".join(unescape(strip_tags(message)).split())

    def act(self, verb, **fields):
        """Act on cases, posts or accounts as they are now. Give each kind as an id or a list."""
        for kind in fields.keys() & {"case", "post", "account"}:
            ids = fields[kind] if isinstance(fields[kind], list) else [fields[kind]]
            fields[kind] = [one.value for one in subjects.load(kind, list(map(int, ids)))]
        return self.submit({"shown_at": 0}, verb, **fields)


def number_of(account):
    return Account.objects.get(handle=account.id).id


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
