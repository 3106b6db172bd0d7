"""The `feedsite` command."""

import gc
import os
import signal
import sys
from importlib.metadata import version


def main() -> None:
    # What start-up loads is never freed, so searching it for garbage only costs time.
    gc.disable()
    # Imported here, because a web process imports this module again before it sets up gevent.
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    from core.outages import is_database_outage
    from feedsite.server import preflight, usage

    os.environ["DJANGO_SETTINGS_MODULE"] = "feedsite.settings"
    try:
        preflight.check(sys.argv[1:])
        gc.freeze()
        gc.enable()
        match sys.argv[1:]:
            case [] | ["help" | "--help" | "-h"]:
                print(usage.overview())
            case ["version" | "--version"]:
                print(version("feedsite"))
            case arguments:
                execute_from_command_line(["feedsite", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(f"feedsite: {error}")
    except OperationalError as error:
        cause = str(error).partition("\n")[0]
        if is_database_outage(error):
            sys.exit(f"feedsite: Cannot use the database at DATABASE_URL: {cause}")
        sys.exit(f"feedsite: PostgreSQL did not complete a statement: {cause}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
