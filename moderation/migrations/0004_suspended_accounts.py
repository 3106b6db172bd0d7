from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("moderation", "0003_moderators")]

    operations = [
        migrations.RunSQL(
            "CREATE INDEX account_suspended ON accounts_account (id)"
            " WHERE suspended_until IS NOT NULL",
            "DROP INDEX account_suspended",
        )
    ]
