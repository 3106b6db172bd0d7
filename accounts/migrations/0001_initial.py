from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                (
                    "handle",
                    models.TextField(db_collation="C", help_text="The app's own id for this user."),
                ),
                ("name", models.TextField(db_default="")),
                ("avatar_url", models.TextField(null=True)),
                ("private", models.BooleanField(db_default=False)),
                (
                    "data",
                    models.TextField(
                        db_default="{}", help_text="The app's own JSON, as it was sent."
                    ),
                ),
                ("follower_count", models.IntegerField(db_default=0)),
                ("following_count", models.IntegerField(db_default=0)),
                (
                    "post_count",
                    models.IntegerField(db_default=0, help_text="Posts and reposts, not replies."),
                ),
                (
                    "version",
                    models.BigIntegerField(help_text="Bumped when the name or avatar changes."),
                ),
                (
                    "graph_version",
                    models.BigIntegerField(
                        db_default=0,
                        help_text="Bumped when the account's cached feed must be rebuilt.",
                    ),
                ),
                ("tokens_revoked_at", models.DateTimeField(null=True)),
                ("suspended_until", models.DateTimeField(null=True)),
                ("erased_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("handle",), name="account_handle")],
            },
        ),
    ]
