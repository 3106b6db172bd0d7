"""Finding the posts of erased accounts, which keep only a hash of their external ids."""

from core.db.sql import hashed


def erased_post(external_id: str) -> str:
    """Return a subquery with the `id` of the erased post that had this external id, or no row."""
    # With a LIMIT or EXISTS, a planner that has no statistics of the column would scan the table.
    return f"""(
        SELECT max(id) AS id FROM posts_post WHERE external_id_hash = {hashed(external_id)}
        HAVING count(*) > 0
    )"""
