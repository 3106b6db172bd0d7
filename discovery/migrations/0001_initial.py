import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True
    dependencies = [
        ("accounts", "0003_groups"),
        ("posts", "0014_types_in_word_index"),
    ]
    operations = [
        migrations.CreateModel(
            name="PassProgress",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                (
                    "after",
                    models.BigIntegerField(
                        default=0, help_text="The `until` of the last pass. 0 if full."
                    ),
                ),
                (
                    "until",
                    models.BigIntegerField(default=0, help_text="An id generated when it began."),
                ),
                (
                    "position",
                    models.BigIntegerField(help_text="Null once it has ended.", null=True),
                ),
                (
                    "last_full",
                    models.BigIntegerField(
                        default=0, help_text="The `until` of the last full pass."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PopularAccount",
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
                )
            ],
        ),
        migrations.CreateModel(
            name="TrendingPost",
            fields=[
                ("score", models.FloatField()),
                (
                    "counted",
                    models.BigIntegerField(help_text="The `until` of the pass that counted it."),
                ),
                (
                    "accounts",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), size=None
                    ),
                ),
                (
                    "acts",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="Ids of posts, or the `since` of likes.",
                        size=None,
                    ),
                ),
                (
                    "post",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="posts.post",
                    ),
                ),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="TrendingTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.FloatField()),
                (
                    "counted",
                    models.BigIntegerField(help_text="The `until` of the pass that counted it."),
                ),
                (
                    "accounts",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), size=None
                    ),
                ),
                (
                    "acts",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="Ids of posts, or the `since` of likes.",
                        size=None,
                    ),
                ),
                (
                    "term",
                    models.TextField(db_collation="C", help_text="As the word index holds it."),
                ),
                ("spelling", models.TextField(help_text="The most common one.")),
                ("account_count", models.IntegerField()),
                ("usual", models.FloatField(help_text="How many accounts use it in a day.")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("term",), name="trending_tag_term")]
            },
        ),
        migrations.CreateModel(
            name="Dismissal",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "account",
                        "target",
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
                    "target",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
            ],
            options={"indexes": [models.Index(fields=["target"], name="dismissal_by_target")]},
        ),
    ]
