from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("moderation", "0006_leave_words_to_posts")]

    operations = [
        migrations.AddField(
            model_name="report",
            name="post_version",
            field=models.BigIntegerField(help_text="The post's `version` at the time.", null=True),
        )
    ]
