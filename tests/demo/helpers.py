import io

import jwt
from django.conf import settings
from django.core.management import call_command

from feedsite.demo import community
from tests.app import Caller


def load_demo():
    """Return the account whose token the command prints."""
    stdout = io.StringIO()
    call_command("load_demo", stdout=stdout)
    return jwt.decode(stdout.getvalue().strip(), settings.FEEDSITE_TOKEN_SECRET, ["HS256"])["sub"]


def as_member(handle):
    return Caller(settings.FEEDSITE_SERVER_KEY, handle)


def share_of_own_topic(member, topic):
    """Return how much of a member's first page of For You is by authors who write on the topic."""
    items = as_member(member).get("/v1/me/for-you")["items"]
    authors = [(item["repost_of"] or item)["author"]["id"] for item in items]
    return sum(community.tastes().get(author) == topic for author in authors) / len(authors)
