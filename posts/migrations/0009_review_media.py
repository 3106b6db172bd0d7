from django.db import migrations

# A review decides what each file needs. This only leaves out those that are plainly public.
MARK_FOR_REVIEW = """
    UPDATE posts_upload SET review_at = now();
    UPDATE posts_mediafile file SET review_at = now() WHERE EXISTS (
        SELECT FROM posts_post own
        JOIN posts_post post ON post.id = ANY(ARRAY[own.id, own.reply_to_id])
        JOIN accounts_account author ON author.id = post.author_id
        WHERE own.id = file.post_id AND (
            post.audience <> 'public' OR post.excluded IS NOT NULL OR author.private
            OR coalesce(
                post.deleted_at, post.taken_down_at, author.erased_at, author.suspended_until
            ) IS NOT NULL
        )
    );
"""


class Migration(migrations.Migration):
    dependencies = [("posts", "0008_secret_keys_and_sizes")]

    operations = [migrations.RunSQL(MARK_FOR_REVIEW, migrations.RunSQL.noop)]
