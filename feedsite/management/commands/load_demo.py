from typing import Any

from django.core.management.base import BaseCommand, CommandError

from feedsite.demo import community, loading


class Command(BaseCommand):
    help = "Loads a generated community, and prints the id of an account with a full feed."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        # Loading again would undo the unfollows of someone who is trying the demo.
        if not loading.is_loaded():
            if loading.has_other_accounts():
                raise CommandError(
                    "This database holds accounts that are not the demo's. "
                    "Set FEEDSITE_DATA to a new folder for the demo."
                )
            loading.load()
        self.stdout.write(community.READER)
