import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_hash_erased_ids"),
    ]

    operations = [
        migrations.AddField(
            model_name="account",
            name="discoverable",
            # Nobody could find the accounts that exist, so they must not become findable unasked.
            field=models.BooleanField(db_default=False),
        ),
        migrations.AlterField(
            model_name="account",
            name="discoverable",
            field=models.BooleanField(db_default=True),
        ),
        migrations.AddField(
            model_name="account",
            name="kind",
            field=models.TextField(
                choices=[("person", "Person"), ("group", "Group")], db_default="person"
            ),
        ),
        migrations.AddField(
            model_name="account",
            name="posting",
            field=models.TextField(
                choices=[("members", "Members"), ("anyone", "Anyone"), ("admins", "Admins")],
                db_default="members",
            ),
        ),
        migrations.AlterField(
            model_name="account",
            name="post_count",
            field=models.IntegerField(db_default=0, help_text="Those on its timeline."),
        ),
        migrations.AlterField(
            model_name="account",
            name="version",
            field=models.BigIntegerField(help_text="Bumped when the name, avatar or data changes."),
        ),
        migrations.CreateModel(
            name="GroupAdmin",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "group",
                        "account",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "since",
                    models.BigIntegerField(help_text="An id generated when it began, and unique."),
                ),
                (
                    "account",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["account", "since"], name="admin_by_account")],
            },
        ),
    ]
