from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_account_search"),
        ("social", "0002_shields_by_target"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="mute",
            index=models.Index(
                condition=models.Q(("until__isnull", False)), fields=["until"], name="mute_ending"
            ),
        ),
    ]
