import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("posts", "0005_leave_words_to_moderation"),
    ]

    operations = [
        migrations.AddField(
            model_name="post",
            name="answered",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                help_text="The account that a reply is shown to.",
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="accounts.account",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="external_id_hash",
            field=models.TextField(
                db_collation="C",
                help_text="Replaces `external_id` when its author is erased.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="words",
            field=models.TextField(db_collation="C", db_default="", help_text="See `posts.words`."),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("external_id_hash__isnull", False)),
                fields=["external_id_hash"],
                name="post_external_id_hash",
            ),
        ),
    ]
