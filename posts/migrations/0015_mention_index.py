from django.db import migrations

# It has the keys of `post_words`, so that one search can go back through time in either index.
CREATE = """
CREATE INDEX post_mentions ON posts_post USING gin (
    (
        ARRAY[id >> 38, id >> 43, id >> 48, id >> 53, ~author_id]
        || CASE WHEN taken_down_at IS NOT NULL THEN ARRAY[-1::bigint] END
    ),
    mentions
) WITH (gin_pending_list_limit = 256) WHERE mentions IS NOT NULL
"""
NO_STATISTICS = "ALTER INDEX post_mentions ALTER 1 SET STATISTICS 0"


class Migration(migrations.Migration):
    dependencies = [("posts", "0014_types_in_word_index")]

    operations = [migrations.RunSQL([CREATE, NO_STATISTICS], "DROP INDEX post_mentions")]
