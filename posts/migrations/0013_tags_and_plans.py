from django.db import migrations

from posts.word_search import fill_words

# The reason is in 0002_steady_plans.
COLUMNS = [
    ("posts_post", "in_reply_to_id"),
    ("posts_post", "aggregate_key"),
    ("posts_timelineentry", "timeline_id"),
    ("posts_timelineentry", "aggregate_key"),
]


def index_tags(*_: object) -> None:
    fill_words(where="content ~ '[#\uff03]'")


class Migration(migrations.Migration):
    dependencies = [("posts", "0012_groups")]

    operations = [
        migrations.RunPython(index_tags, migrations.RunPython.noop),
        *(
            migrations.RunSQL(
                f"ALTER TABLE {table} ALTER {column} SET (n_distinct = -0.01)",
                f"ALTER TABLE {table} ALTER {column} RESET (n_distinct)",
            )
            for table, column in COLUMNS
        ),
    ]
