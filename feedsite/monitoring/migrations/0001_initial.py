from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Sample",
            fields=[
                ("minute", models.DateTimeField(primary_key=True, serialize=False)),
                ("readings", models.JSONField()),
            ],
            options={
                "verbose_name": "dashboard",
                "verbose_name_plural": "dashboard",
                "default_permissions": ["view"],
            },
        ),
    ]
