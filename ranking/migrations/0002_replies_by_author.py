from django.db import migrations

# Only the affinity refresh looks for an account's replies, so the index is this app's.
CREATE = """
CREATE INDEX post_replies_by_author ON posts_post (author_id, id)
WHERE reply_to_id IS NOT NULL AND deleted_at IS NULL
"""


class Migration(migrations.Migration):
    dependencies = [("ranking", "0001_initial"), ("posts", "0001_initial")]

    operations = [migrations.RunSQL(CREATE, "DROP INDEX post_replies_by_author")]
