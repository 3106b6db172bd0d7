import django.db.models.deletion
import django.db.models.functions.comparison
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0008_struck_tags"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="case",
            name="case_closed",
        ),
        migrations.AddField(
            model_name="case",
            name="closed",
            field=models.BigIntegerField(
                help_text="An id generated when it was closed, if that is known.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="target",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                help_text="The blocked account, or the group.",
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
                    ("remove_from_group", "Taken off"),
                    ("close_case", "Closed with no change"),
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
                    ("remove_from_group", "Taken off"),
                    ("close_case", "Closed with no change"),
                ],
                help_text="Null while it is open.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                django.db.models.functions.comparison.Coalesce(
                    "closed", "id", output_field=models.BigIntegerField()
                ),
                condition=models.Q(("outcome__isnull", False)),
                name="case_by_closing",
            ),
        ),
    ]
