from importlib import import_module

from django.db import migrations

_earlier = import_module("posts.migrations.0007_word_index")

DROP = "DROP INDEX post_words"
CREATE = _earlier.CREATE.replace(
    "string_to_array(words, ' ')",
    "(string_to_array(words, ' ') || CASE WHEN type <> 'post' THEN ARRAY[':' || type] END)",
)


class Migration(migrations.Migration):
    dependencies = [("posts", "0013_tags_and_plans")]

    operations = [
        migrations.RunSQL(
            [DROP, CREATE, *_earlier.NO_STATISTICS],
            [DROP, _earlier.CREATE, *_earlier.NO_STATISTICS],
        )
    ]
