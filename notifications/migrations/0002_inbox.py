import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True
    dependencies = [
        ("accounts", "0003_groups"),
        ("notifications", "0001_mention_index"),
        ("posts", "0013_tags_and_plans"),
    ]
    operations = [
        migrations.CreateModel(
            name="Inbox",
            fields=[
                (
                    "account",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="accounts.account",
                    ),
                ),
                (
                    "latest",
                    models.BigIntegerField(
                        db_default=0, help_text="The `since` of its latest cause."
                    ),
                ),
                (
                    "read_through",
                    models.BigIntegerField(db_default=0, help_text="Causes up to this are read."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="InboxProgress",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.BigIntegerField(
                        help_text="The `since` of its first cause.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("type", models.TextField(db_collation="C")),
                (
                    "key",
                    models.TextField(
                        db_collation="C", help_text="Causes with one key and type are joined."
                    ),
                ),
                ("latest", models.BigIntegerField(help_text="The `since` of its latest cause.")),
                (
                    "read_through",
                    models.BigIntegerField(db_default=0, help_text="Causes up to this are read."),
                ),
                ("size", models.IntegerField(help_text="How many of its causes are `counted`.")),
                (
                    "group",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="For a request that an admin gets.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
                (
                    "only_actor",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="Null if others can join it.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="posts.post",
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cause",
            fields=[
                (
                    "since",
                    models.BigIntegerField(
                        help_text="An id generated when it arrived.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("happened", models.BigIntegerField(help_text="The id of its event.")),
                ("type", models.TextField(db_collation="C")),
                (
                    "post",
                    models.BigIntegerField(
                        help_text="Or 0. These three repeat the notification's."
                    ),
                ),
                (
                    "counted",
                    models.BooleanField(help_text="It was not undone when a worker last looked."),
                ),
                (
                    "data",
                    models.TextField(help_text="The app's own JSON, as it was sent.", null=True),
                ),
                ("idempotency_key", models.TextField(db_collation="C", null=True)),
                ("fingerprint", models.BinaryField(null=True)),
                (
                    "actor",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
                (
                    "notification",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="notifications.notification",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(fields=["recipient", "latest"], name="notification_inbox"),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("post__isnull", False)),
                fields=["post"],
                name="notification_by_post",
            ),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(
                fields=("recipient", "type", "key"), name="notification_key"
            ),
        ),
        migrations.AddIndex(
            model_name="cause",
            index=models.Index(fields=["notification", "since"], name="cause_by_notification"),
        ),
        migrations.AddIndex(
            model_name="cause",
            index=models.Index(fields=["actor", "recipient", "type", "post"], name="cause_by_act"),
        ),
        migrations.AddIndex(
            model_name="cause",
            index=models.Index(
                condition=models.Q(("idempotency_key__isnull", False)),
                fields=["recipient", "idempotency_key"],
                name="cause_by_idempotency_key",
            ),
        ),
    ]
