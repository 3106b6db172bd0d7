from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0007_event_places_are_ids"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pass",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                (
                    "after",
                    models.BigIntegerField(
                        default=0,
                        help_text="The `until` of the pass before. 0 if this one was requested.",
                    ),
                ),
                (
                    "until",
                    models.BigIntegerField(default=0, help_text="It covers ids up to this one."),
                ),
                ("stage", models.SmallIntegerField(help_text="Null once it has ended.", null=True)),
                (
                    "last_full",
                    models.BigIntegerField(
                        default=0, help_text="The `until` of the last full pass."
                    ),
                ),
                (
                    "full_requested",
                    models.BooleanField(default=True, help_text="The next must be full."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PassPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("after", models.BigIntegerField()),
                ("last", models.BigIntegerField()),
            ],
        ),
    ]
