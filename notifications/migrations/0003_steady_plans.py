from django.db import migrations

# The reason is in the migration of the same name in `posts`.
COLUMNS = {
    "notifications_notification": ["recipient_id", "post_id"],
    "notifications_cause": ["notification_id", "actor_id", "recipient_id"],
}


class Migration(migrations.Migration):
    dependencies = [("notifications", "0002_inbox")]

    operations = [
        migrations.RunSQL(
            f"ALTER TABLE {table} ALTER {column} SET (n_distinct = -0.01)",
            f"ALTER TABLE {table} ALTER {column} RESET (n_distinct)",
        )
        for table, columns in COLUMNS.items()
        for column in columns
    ]
