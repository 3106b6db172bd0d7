from datetime import timedelta

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("core", "0005_events")]

    operations = [
        migrations.AddField(
            "job",
            "delay",
            models.DurationField(db_default=timedelta(0), help_text="Before its first slice."),
        )
    ]
