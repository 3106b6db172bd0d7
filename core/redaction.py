"""Describing an error without quoting what users wrote or were given."""

# These speak of servers and code. Any other error's message may quote the value that caused it.
_QUOTABLE = {
    "AttributeError",
    "ImportError",
    "ImproperlyConfigured",
    "InterfaceError",
    "KombuError",
    "NameError",
    "OperationalError",
    "OSError",
    "Outage",
    "RedisError",
    "ScorerError",
}


def describe(error: BaseException) -> str:
    name = type(error).__name__
    if diagnosis := getattr(error, "diag", None):  # psycopg's
        facts = diagnosis.sqlstate, diagnosis.table_name, diagnosis.constraint_name
        return " ".join(filter(None, [name, *facts]))
    if _QUOTABLE.isdisjoint(kind.__name__ for kind in type(error).__mro__):
        return name
    return f"{name}: {error}"
