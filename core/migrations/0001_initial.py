import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="RateWindow",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "account",
                        "kind",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("account", models.IntegerField()),
                ("kind", models.TextField()),
                ("ends_at", models.DateTimeField()),
                ("used", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.TextField()),
                ("subject", models.BigIntegerField(help_text="The id of what the work is about.")),
                ("priority", models.SmallIntegerField(help_text="Lower runs first.")),
                (
                    "position",
                    models.BigIntegerField(db_default=0, help_text="Where the next slice resumes."),
                ),
                (
                    "not_before",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("failures", models.SmallIntegerField(db_default=0)),
                ("last_error", models.TextField(db_default="")),
                ("set_aside", models.BooleanField(db_default=False)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("set_aside", False)),
                        fields=["priority", "id"],
                        name="job_queue",
                    )
                ],
            },
        ),
    ]
