from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_hash_erased_ids"),
        ("posts", "0009_review_media"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("deleted_at__isnull", False), ("external_id__isnull", False)),
                fields=["author"],
                name="post_deleted_external_id",
            ),
        ),
    ]
