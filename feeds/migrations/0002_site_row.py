from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("core", "0002_draw_ids"), ("feeds", "0001_initial")]

    operations = [
        migrations.RunSQL(
            "INSERT INTO feeds_site (id, generation, horizon) VALUES (1, draw_ids(1), draw_ids(1))",
            "DELETE FROM feeds_site",
        ),
    ]
