from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from accounts import queries, tokens


class Command(BaseCommand):
    help = "Print a user token, valid for a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("account", help="the account's id")

    def handle(self, *, account: str, **options: Any) -> None:
        found = queries.find(account)
        if found is None:
            raise CommandError(queries.not_found(account).detail)
        token, _ = tokens.issue(found)
        self.stdout.write(token)
