from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ranking", "0004_similar_accounts")]

    operations = [
        migrations.AddField(
            model_name="ranker",
            name="won",
            field=models.BooleanField(help_text="It went live when it was trained.", null=True),
        ),
        migrations.AddField(
            model_name="ranker",
            name="against_default",
            field=models.BooleanField(help_text="The default weights were live then.", null=True),
        ),
        migrations.AddField(
            model_name="training",
            name="shortages",
            field=models.JSONField(
                default=dict, help_text="By feed, why its last training made no model."
            ),
        ),
    ]
