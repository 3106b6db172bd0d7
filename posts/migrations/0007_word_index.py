from django.db import migrations

from posts.word_search import fill_words

# The keys come first: a scan that was led by the words would run on past its stretch of time.
# Each search reads the pending list, and one unlucky publish empties it, so it is kept short.
CREATE = """
CREATE INDEX post_words ON posts_post USING gin (
    (
        ARRAY[id >> 38, id >> 43, id >> 48, id >> 53, ~author_id]
        || CASE WHEN taken_down_at IS NOT NULL THEN ARRAY[-1::bigint] END
    ),
    string_to_array(words, ' ')
) WITH (gin_pending_list_limit = 256) WHERE words <> ''
"""
# The planner ignores a partial index's statistics, and gathering them would slow every ANALYZE.
NO_STATISTICS = [f"ALTER INDEX post_words ALTER {column} SET STATISTICS 0" for column in (1, 2)]


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0006_leave_words_to_posts"),
        ("posts", "0006_answered_words_and_hash"),
    ]

    operations = [
        migrations.RunPython(lambda *_: fill_words(), migrations.RunPython.noop),
        migrations.RunSQL([CREATE, *NO_STATISTICS], "DROP INDEX post_words"),
    ]
