from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("social", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="block",
            index=models.Index(fields=["target", "account"], name="block_by_target"),
        ),
        migrations.AddIndex(
            model_name="mute",
            index=models.Index(fields=["target"], name="mute_by_target"),
        ),
    ]
