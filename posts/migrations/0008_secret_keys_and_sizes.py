import django.contrib.postgres.functions
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("posts", "0007_word_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="mediafile",
            name="digest",
            field=models.TextField(help_text="Its SHA-256, until it is published.", null=True),
        ),
        migrations.AddField(
            model_name="mediafile",
            name="secret",
            field=models.UUIDField(
                db_default=django.contrib.postgres.functions.RandomUUID(),
                help_text="Names its withheld key.",
            ),
        ),
        migrations.AddField(
            model_name="mediafile",
            name="size",
            field=models.IntegerField(db_default=0, help_text="In bytes, or 0 if unknown."),
        ),
        migrations.AddField(
            model_name="mediafile",
            name="upload_id",
            field=models.TextField(help_text="Its source, until it is published.", null=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="secret",
            field=models.UUIDField(
                db_default=django.contrib.postgres.functions.RandomUUID(),
                help_text="Names its staging key.",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="sent_by_id",
            field=models.BooleanField(
                db_default=True, help_text="Its URL puts it at `uploads/ID`."
            ),
        ),
        migrations.AddIndex(
            model_name="mediafile",
            index=models.Index(
                condition=models.Q(("post", None)), fields=["owner"], name="mediafile_unpublished"
            ),
        ),
    ]
