import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models

# Only the ranker reads reposts in time order, so the indexes are this app's. With `id > 0` in their
# condition, the planner cannot choose them for the lookups of one repost, which do not repeat it.
INDEXES = {
    "post_reposts_by_time": "(repost_of_id, id) INCLUDE (author_id)",
    "post_reposts_by_author": "(author_id, id) INCLUDE (repost_of_id)",
}
REPOSTS = "repost_of_id IS NOT NULL AND deleted_at IS NULL AND id > 0"


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_groups"),
        ("ranking", "0003_activity_delays"),
    ]

    operations = [
        migrations.CreateModel(
            name="PartnerList",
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
                    "accounts",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), size=None
                    ),
                ),
                (
                    "totals",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.FloatField(), size=None
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Training",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "not_before",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(),
                        help_text="Moved on while one is training.",
                    ),
                ),
                (
                    "attempts",
                    models.IntegerField(
                        default=0, help_text="Starts since the last one that ended."
                    ),
                ),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "engagements",
                    models.IntegerField(default=0, help_text="How many the site had at that time."),
                ),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="ranker",
            name="one_live",
        ),
        migrations.RemoveField(
            model_name="affinity",
            name="hides",
        ),
        migrations.AddField(
            model_name="ranker",
            name="feed",
            field=models.TextField(
                choices=[("home", "home"), ("for_you", "for_you")], db_default="home"
            ),
        ),
        migrations.AddConstraint(
            model_name="ranker",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_live", True)), fields=("feed",), name="one_live_each"
            ),
        ),
        *(
            migrations.RunSQL(
                f"CREATE INDEX {name} ON posts_post {columns} WHERE {REPOSTS}", f"DROP INDEX {name}"
            )
            for name, columns in INDEXES.items()
        ),
        # Partners are found in a pass that counts everything.
        migrations.RunSQL("UPDATE ranking_refresh SET past_changed = true", migrations.RunSQL.noop),
    ]
