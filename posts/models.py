from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.functions import RandomUUID
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from accounts.models import Account
from core.events import EventType
from core.models import reference
from posts.media.rules import PREVIEW_SUFFIX


class Audience(models.TextChoices):
    PUBLIC = "public"
    FOLLOWERS = "followers"


DEFAULT_TYPE = "post"
_IN_FEEDS = Q(reply_to=None, deleted_at=None)
_AGGREGATED = Q(aggregate_key__isnull=False)


class Post(models.Model):
    """A post, a reply or a repost. Its id encodes its time."""

    id = models.BigIntegerField(primary_key=True)
    author = reference(Account)
    reply_to = reference("self", null=True, help_text="The first post of the thread.")
    repost_of = reference("self", null=True, help_text="The original, never another repost.")
    answered = reference(Account, null=True, help_text="The account that a reply is shown to.")
    in_reply_to = reference("self", null=True, help_text="The reply that it answers, if any.")
    quote_of = reference("self", null=True, help_text="Never a repost.")
    timelines = ArrayField(
        models.IntegerField(), null=True, help_text="Its `to`. Null for a person's own alone."
    )
    under_group_post = models.BooleanField(
        db_default=False, help_text="A reply that its author's privacy does not hide."
    )
    is_plain = models.BooleanField(
        db_default=True,
        help_text="It and its parents have no `timelines`, `quote_of` or `aggregate_key`.",
    )
    type = models.TextField(
        db_default=DEFAULT_TYPE, db_collation="C", help_text="For a repost, its original's."
    )
    aggregate_key = models.TextField(null=True, db_collation="C")
    mentions = ArrayField(models.IntegerField(), null=True)
    tags = ArrayField(models.TextField(), null=True, help_text="If null, those of the text.")
    version = models.BigIntegerField(null=True, help_text="Of its cached body. If null, its id.")
    edited_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)
    taken_down_at = models.DateTimeField(null=True)
    imported = models.BooleanField(db_default=False, help_text="History, so never news.")
    audience = models.TextField(choices=Audience, db_default=Audience.PUBLIC)
    excluded = ArrayField(models.IntegerField(), null=True, help_text="The `except` list.")
    external_id = models.TextField(null=True, db_collation="C")
    external_id_hash = models.TextField(
        null=True, db_collation="C", help_text="Replaces `external_id` when its author is erased."
    )
    content = models.TextField(db_default="")
    words = models.TextField(db_default="", db_collation="C", help_text="See `posts.words`.")
    media = models.JSONField(null=True, help_text="A list of attachments.")
    data = models.TextField(db_default="{}", help_text="The app's own JSON, as it was sent.")

    class Meta:
        indexes = [
            models.Index(
                fields=["author", "id"],
                include=["is_plain", "timelines", "aggregate_key"],
                condition=_IN_FEEDS,
                name="post_timeline",
            ),
            models.Index(
                fields=["author", "type", "id"], condition=_IN_FEEDS, name="post_timeline_by_type"
            ),
            models.Index(
                fields=["author", "aggregate_key", "id"],
                condition=_IN_FEEDS & _AGGREGATED,
                name="post_timeline_by_key",
            ),
            models.Index(
                fields=["aggregate_key", "id"],
                condition=_IN_FEEDS & _AGGREGATED,
                name="post_aggregate",
            ),
            models.Index(
                fields=["reply_to", "id"],
                include=["author", "in_reply_to"],
                condition=Q(reply_to__isnull=False, deleted_at=None),
                name="post_replies",
            ),
            models.Index(
                fields=["in_reply_to", "id"],
                include=["author"],
                condition=Q(in_reply_to__isnull=False, deleted_at=None),
                name="post_answers",
            ),
            models.Index(
                fields=["id"], condition=Q(taken_down_at__isnull=False), name="post_taken_down"
            ),
            models.Index(
                fields=["external_id_hash"],
                condition=Q(external_id_hash__isnull=False),
                name="post_external_id_hash",
            ),
            models.Index(
                fields=["author"],
                condition=Q(external_id__isnull=False, deleted_at__isnull=False),
                name="post_deleted_external_id",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["repost_of", "author"],
                include=["id"],
                condition=Q(repost_of__isnull=False, deleted_at=None),
                name="post_reposted_once",
            ),
            models.UniqueConstraint(
                fields=["external_id"],
                condition=Q(external_id__isnull=False),
                name="post_external_id",
            ),
        ]


class TimelineEntry(models.Model):
    """A post on the timeline of a group other than its author. It repeats columns of the post."""

    pk = models.CompositePrimaryKey("timeline", "post")
    timeline = reference(Account)
    post = reference(Post)
    author = reference(Account)
    type = models.TextField(db_collation="C")
    aggregate_key = models.TextField(null=True, db_collation="C")

    class Meta:
        indexes = [
            models.Index(fields=["timeline", "type", "post"], name="entry_by_type"),
            models.Index(
                fields=["timeline", "aggregate_key", "post"],
                condition=_AGGREGATED,
                name="entry_by_key",
            ),
        ]


class PostVersion(models.Model):
    """What a reported post was before an edit. It is kept for moderators."""

    pk = models.CompositePrimaryKey("post", "replaced")
    post = reference(Post)
    replaced = models.BigIntegerField(help_text="An id generated by the edit that replaced it.")
    content = models.TextField()
    data = models.TextField()
    media = models.JSONField(null=True)
    mentions = ArrayField(models.IntegerField(), null=True)
    tags = ArrayField(models.TextField(), null=True)


class Counter(models.Model):
    """One shard of a post's counts. Only the sum of its shards means anything."""

    pk = models.CompositePrimaryKey("post", "shard")
    post = reference(Post)
    shard = models.SmallIntegerField()
    likes = models.IntegerField(db_default=0)
    replies = models.IntegerField(db_default=0)
    reposts = models.IntegerField(db_default=0)
    quotes = models.IntegerField(db_default=0)


class Reaction(models.Model):
    """Something that an account did to a post."""

    pk = models.CompositePrimaryKey("account", "post")
    account = reference(Account)
    post = reference(Post)
    since = models.BigIntegerField(help_text="An id generated when it was done, and unique.")

    class Meta:
        abstract = True


class Like(Reaction):
    class Meta:
        indexes = [
            models.Index(fields=["account", "since"], name="like_by_account"),
            models.Index(fields=["post", "since"], name="like_by_post"),
        ]


class Save(Reaction):
    class Meta:
        indexes = [models.Index(fields=["account", "since"], name="save_by_account")]


class Hide(Reaction):
    pass


class IdempotencyKey(models.Model):
    """The answer given to a publish, kept so that a retry gets the same one."""

    pk = models.CompositePrimaryKey("account", "key")
    account = reference(Account)
    key = models.TextField(db_collation="C")
    fingerprint = models.BinaryField()
    post = reference(Post)
    created_at = models.DateTimeField(db_default=Now(), db_index=True)


class Upload(models.Model):
    """Permission to upload one file to a staging key. It is deleted some time after it expires."""

    id = models.TextField(primary_key=True, db_collation="C", help_text="The `media_id`.")
    owner = reference(Account)
    content_type = models.TextField(help_text="What the client claims.")
    size = models.IntegerField(help_text="The most bytes that it may have.")
    alt = models.TextField()
    expires_at = models.DateTimeField()
    checked = models.BooleanField(default=False, help_text="A publish has looked at its bytes.")
    used = models.BooleanField(default=False, help_text="It can no longer be published.")
    review_at = models.DateTimeField(help_text="When to clear the staging key.")
    secret = models.UUIDField(db_default=RandomUUID(), help_text="Names its staging key.")
    sent_by_id = models.BooleanField(db_default=True, help_text="Its URL puts it at `uploads/ID`.")

    class Meta:
        indexes = [
            models.Index(fields=["owner"], name="upload_by_owner"),
            models.Index(fields=["review_at"], name="upload_review"),
        ]

    @property
    def secret_key(self) -> str:
        """A key that cannot be guessed from the `media_id`, because the bucket may be public."""
        return f"uploads/{self.secret.hex}"

    @property
    def key(self) -> str:
        """The key that the upload's URL writes to."""
        return f"uploads/{self.id}" if self.sent_by_id else self.secret_key

    @property
    def keys(self) -> list[str]:
        """The keys at which the file may be, in the order in which it is moved."""
        return [self.key, self.secret_key] if self.sent_by_id else [self.key]


class MediaFile(models.Model):
    """A cleaned file and its preview. The row lasts as long as they do. Each is written once."""

    key = models.TextField(primary_key=True, db_collation="C")
    owner = reference(Account)
    post = reference(Post, null=True, help_text="Null until its publish commits.")
    content_type = models.TextField()
    review_at = models.DateTimeField(null=True, help_text="When to compare it with its post.")
    secret = models.UUIDField(db_default=RandomUUID(), help_text="Names its withheld key.")
    size = models.IntegerField(
        db_default=0, help_text="In bytes with its preview, or 0 if unknown."
    )
    upload_id = models.TextField(null=True, help_text="Its source, until it is published.")
    digest = models.TextField(null=True, help_text="Its SHA-256, until it is published.")
    placeholder = models.TextField(null=True, help_text="Set once it has a preview.")
    preview_at = models.DateTimeField(
        null=True, db_default=Now(), help_text="When to work on the preview that its post lacks."
    )
    preview_failures = models.SmallIntegerField(db_default=0)

    class Meta:
        indexes = [
            models.Index(fields=["post"], name="mediafile_by_post"),
            models.Index(fields=["owner"], name="mediafile_by_owner"),
            models.Index(fields=["owner"], condition=Q(post=None), name="mediafile_unpublished"),
            models.Index(
                fields=["review_at"], condition=Q(review_at__isnull=False), name="mediafile_review"
            ),
            models.Index(
                fields=["preview_at"],
                condition=Q(preview_at__isnull=False),
                name="mediafile_preview",
            ),
        ]

    @property
    def withheld_key(self) -> str:
        """The file's key while its post is hidden. Its URL does not reveal this key."""
        return f"withheld/{self.secret.hex}"

    @property
    def keys(self) -> list[str]:
        """The keys at which the file may be. A review never moves it to the first one."""
        return [f"withheld/{self.key}", self.withheld_key, self.key]

    @property
    def preview_keys(self) -> list[str]:
        """The keys at which its preview may be."""
        return [self.withheld_key + PREVIEW_SUFFIX, self.key + PREVIEW_SUFFIX]


class PostEvent(EventType):
    POST_CREATED = "post.created"
    POST_UPDATED = "post.updated"
    POST_REMOVED = "post.removed"
    MENTION_CREATED = "mention.created"
    QUOTE_CREATED = "quote.created"
    POST_DELETED = "post.deleted"
    REPLY_CREATED = "reply.created"
    REPLY_DELETED = "reply.deleted"
    REPOST_CREATED = "repost.created"
    REPOST_DELETED = "repost.deleted"
    LIKE_CREATED = "like.created"
    LIKE_DELETED = "like.deleted"
