import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0007_report_post_version"),
    ]

    operations = [
        migrations.AddField(
            model_name="auditentry",
            name="tag",
            field=models.TextField(
                help_text="A tag that is acted on, in place of an account.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="account",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                help_text="The account acted on, or the post's author.",
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="moderation.moderatedaccount",
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="verb",
            field=models.TextField(
                choices=[
                    ("dismiss", "Dismissed"),
                    ("take_down", "Taken down"),
                    ("restore_post", "Post restored"),
                    ("delete_post", "Deleted"),
                    ("suspend", "Suspended"),
                    ("restore_account", "Account restored"),
                    ("block", "Block added"),
                    ("unblock", "Block removed"),
                    ("strike_tag", "Tag struck"),
                    ("restore_tag", "Tag restored"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="case",
            name="outcome",
            field=models.TextField(
                choices=[
                    ("dismiss", "Dismissed"),
                    ("take_down", "Taken down"),
                    ("restore_post", "Post restored"),
                    ("delete_post", "Deleted"),
                    ("suspend", "Suspended"),
                    ("restore_account", "Account restored"),
                    ("block", "Block added"),
                    ("unblock", "Block removed"),
                    ("strike_tag", "Tag struck"),
                    ("restore_tag", "Tag restored"),
                ],
                help_text="Null while it is open.",
                null=True,
            ),
        ),
        migrations.CreateModel(
            name="StruckTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "term",
                    models.TextField(db_collation="C", help_text="As the word index holds it."),
                ),
                ("tag", models.TextField(help_text="As the moderator wrote it.")),
            ],
            options={
                "verbose_name_plural": "trending tags",
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("term",), name="struck_tag_term")],
            },
        ),
    ]
