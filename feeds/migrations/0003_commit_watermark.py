from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("feeds", "0002_site_row")]

    operations = [migrations.RenameField("site", "horizon", "commit_watermark")]
