"""How to connect to PostgreSQL."""

import os
from typing import Any

import environ

SESSION_SETTINGS = {
    # Only core.db.sql binds on the server, so the ORM's queries keep their custom plans.
    "plan_cache_mode": "force_generic_plan",
    "jit": "off",
    "random_page_cost": "1.1",
    # A host that fails during a transaction must not keep its locks for hours.
    "idle_in_transaction_session_timeout": "20s",
}
# These let the client notice within ten seconds that the server's host has failed.
_TIMEOUTS = {
    "connect_timeout": 3,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
}


def connection_to(url: str, *, pooled: bool) -> dict[str, Any]:
    """Return an entry of DATABASES. PgBouncer refuses session settings, so the role has them."""
    given = environ.Env.db_url_config(url) if url else {}
    parameters = _TIMEOUTS | given.get("OPTIONS", {})
    if not pooled:
        # libpq reads PGOPTIONS only if it is given no options. Of two values, the later one wins.
        theirs = parameters.get("options", os.environ.get("PGOPTIONS", ""))
        ours = " ".join(f"-c {name}={value}" for name, value in SESSION_SETTINGS.items())
        parameters["options"] = f"{ours} {theirs}".strip()
    return {
        **given,
        "CONN_MAX_AGE": None,
        "DISABLE_SERVER_SIDE_CURSORS": pooled,
        "OPTIONS": parameters,
    }
