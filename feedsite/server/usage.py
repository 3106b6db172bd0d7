"""What `feedsite --help` says: this product's commands, and then Django's."""

import textwrap

from django.core.management import get_commands, load_command_class

FIRST = ["up", "web", "worker", "scheduler"]
FROM_DJANGO = {
    "migrate": "Create the tables, or bring them up to this release.",
    "createsuperuser": "Add a login for /admin/.",
    "check": "Check the settings; with --deploy, for a public site.",
}


def overview() -> str:
    apps = get_commands()
    own = FIRST + sorted(name for name in apps.keys() - FIRST if apps[name] == "feedsite")
    described = {name: load_command_class("feedsite", name).help for name in own} | FROM_DJANGO
    lines = [_wrap(text, first=f"  {name:<17}", indent=19) for name, text in described.items()]
    others = _wrap(", ".join(sorted(apps.keys() - described)), first="  ", indent=2)
    return "\n".join(
        [
            "Usage: feedsite COMMAND [options]. `feedsite COMMAND --help` has the options.\n",
            *lines,
            f"\nFrom Django and its apps:\n{others}",
        ]
    )


def _wrap(text: str, *, first: str, indent: int) -> str:
    return textwrap.fill(text, 80, initial_indent=first, subsequent_indent=" " * indent)
