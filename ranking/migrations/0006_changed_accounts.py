import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_account_search"),
        ("ranking", "0005_training_results"),
    ]

    operations = [
        migrations.CreateModel(
            name="ChangedAccount",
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
                ),
            ],
        ),
        migrations.DeleteModel(
            name="Refresh",
        ),
    ]
