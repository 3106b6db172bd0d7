from typing import Any

from django.core.management.base import BaseCommand, CommandError

from accounts import queries as accounts
from accounts import tokens
from core.errors import Problem
from feedsite.demo import community, loading


class Command(BaseCommand):
    help = "Load a generated community, and print the token of an account with a full feed."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        try:
            if loading.began_as_demo():
                loading.catch_up()
            elif loading.is_empty():
                loading.load()
            else:
                raise CommandError(
                    "This database did not begin as a demo, and the demo lets anyone sign in. Use "
                    "another: set FEEDSITE_DATA to a new folder, and leave DATABASE_URL unset."
                )
        except Problem as problem:
            raise CommandError(f"The demo could not be loaded. {problem.detail}") from None
        # A visitor may have erased the reader.
        present = filter(None, map(accounts.find, [community.READER, *community.members()]))
        token, _ = tokens.issue(next(present))
        self.stdout.write(token)
