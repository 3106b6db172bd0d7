from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("core", "0003_backdated_ids")]

    operations = [
        migrations.CreateModel(
            name="Total",
            fields=[
                ("key", models.TextField(primary_key=True, serialize=False)),
                ("value", models.FloatField()),
            ],
        ),
    ]
