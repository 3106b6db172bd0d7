from importlib import import_module

from django.db import migrations

_earlier = import_module("moderation.migrations.0005_word_search")


class Migration(migrations.Migration):
    dependencies = [("moderation", "0005_word_search")]

    operations = [
        migrations.RunSQL("DROP INDEX post_words", [_earlier.CREATE, *_earlier.NO_STATISTICS])
    ]
