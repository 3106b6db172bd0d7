from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0006_job_delay"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="eventlog",
            name="last",
        ),
        migrations.AddField(
            model_name="event",
            name="sealed_handle",
            field=models.TextField(
                help_text="The id of the account whose erasure this tells of, encrypted.", null=True
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("sealed_handle__isnull", False)),
                fields=["account"],
                name="event_erasure",
            ),
        ),
    ]
