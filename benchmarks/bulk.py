"""Filling a site directly with SQL, for sizes at which even an import takes too long."""

import psycopg

from benchmarks.driver import Driver

_SECONDARY_INDEXES = """
    SELECT indexname, indexdef FROM pg_indexes
    WHERE tablename IN ('posts_post', 'posts_like', 'social_follow') AND indexname NOT LIKE '%pkey'
"""


def zipf(most: int) -> str:
    """Return SQL for a number below `most`, n with a weight of about 1/n."""
    return f"floor({most}::float ^ random())::int"


def load(driver: Driver, rows: str) -> None:
    """Run the inserts, and build the indexes afterwards. No list may be cached yet."""
    with psycopg.connect(driver.site.env["DATABASE_URL"], autocommit=True) as database:
        indexes = database.execute(_SECONDARY_INDEXES).fetchall()
        database.execute(f"DROP INDEX {', '.join(name for name, _ in indexes)}")
        database.execute("SET maintenance_work_mem = '1GB'; SET work_mem = '512MB'")
        database.execute(f"SELECT setseed({driver.random.random()}); {rows}")
        database.execute(";".join(definition for _, definition in indexes))
        database.execute("VACUUM ANALYZE")
    driver.stores.checkpoint()
