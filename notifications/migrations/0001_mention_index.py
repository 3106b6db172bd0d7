"""An index that finds a post's later mention of the same account. Other events are not in it."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("core", "0007_event_places_are_ids")]

    operations = [
        migrations.RunSQL(
            """
            CREATE INDEX event_mention ON core_event (post, account, id)
            WHERE type = 'mention.created'
            """,
            reverse_sql="DROP INDEX event_mention",
        )
    ]
