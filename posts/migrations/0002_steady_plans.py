from django.db import migrations

# Prepared statements have one plan for all values, chosen for the average one. But a few authors
# may write most posts, and one post may have most likes. Telling the planner that each of these
# columns has a hundred rows a value keeps it on the index that is quick for every value.
COLUMNS = {
    "posts_post": ["author_id", "reply_to_id", "repost_of_id"],
    "posts_like": ["account_id", "post_id"],
    "posts_save": ["account_id"],
    "social_follow": ["follower_id", "followee_id"],
    "social_followrequest": ["account_id", "target_id"],
    "social_block": ["account_id"],
    "social_mute": ["account_id"],
}


class Migration(migrations.Migration):
    dependencies = [("posts", "0001_initial"), ("social", "0001_initial")]

    operations = [
        migrations.RunSQL(
            f"ALTER TABLE {table} ALTER {column} SET (n_distinct = -0.01)",
            f"ALTER TABLE {table} ALTER {column} RESET (n_distinct)",
        )
        for table, columns in COLUMNS.items()
        for column in columns
    ]
