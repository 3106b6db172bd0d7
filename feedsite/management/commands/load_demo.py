from typing import Any

from django.core.management.base import BaseCommand, CommandError

from feedsite.demo import community, loading


class Command(BaseCommand):
    help = "Load a generated community, and print the id of an account with a full feed."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        if loading.has_other_accounts():
            raise CommandError(
                "This database holds accounts that are not the demo's. Give the demo its own: "
                "set FEEDSITE_DATA to a new folder, and leave DATABASE_URL unset."
            )
        # Loading again would undo the unfollows of someone who is trying the demo.
        if not loading.is_loaded():
            loading.load()
        self.stdout.write(community.READER)
