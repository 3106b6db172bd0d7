from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("core", "0002_draw_ids")]

    operations = [
        # The bits below core.ids.BACKDATED_BIT, for rows that are given a past millisecond.
        migrations.RunSQL(
            "CREATE SEQUENCE backdated_ids MINVALUE 0 MAXVALUE 524287 CYCLE",
            "DROP SEQUENCE backdated_ids",
        ),
    ]
