import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PulledAuthor",
            fields=[
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="accounts.account",
                    ),
                ),
                (
                    "still_pushed",
                    models.BooleanField(help_text="Some followers' feeds do not pull them yet."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "generation",
                    models.BigIntegerField(help_text="Lists built in an earlier one are stale."),
                ),
                (
                    "horizon",
                    models.BigIntegerField(
                        help_text="Every post at or below this id is committed."
                    ),
                ),
            ],
        ),
    ]
