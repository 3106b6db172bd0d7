"""This app's part of erasure and of both exports."""

from functools import partial

from django.db.models import F

from accounts import erasure, personal_data, site_export
from accounts import queries as accounts
from accounts.models import Account, GroupAdmin
from accounts.personal_data import Batches, Dated, Field, with_created_at
from accounts.site_export import Table
from core.db.sql import Statement
from core.validation import Time
from social import edges, profiles
from social.models import AccountEdge, Block, Follow, FollowRequest, Mute

_END_FOLLOWS = Statement(
    edges.remove_sql("(SELECT * FROM unnest($followers, $followees))"),
    followers="int[]",
    followees="int[]",
)
_COUNT_FOLLOWS = Statement(edges.update_counts_sql(edges.deltas_of("social_follow", by=+1)))


class ExportedEdge(Dated):
    """`id` is the id of the other account."""

    id: str


class ExportedMute(ExportedEdge):
    until: Time | None


def _end_follows(side: str, account: int) -> int:
    follows = Follow.objects.filter(**{side: account})
    if pairs := follows.values_list("pk", flat=True)[: erasure.BATCH_SIZE]:
        followers, followees = map(list, zip(*pairs, strict=True))
        accounts.lock(*followers, *followees)
        _END_FOLLOWS.run(followers=followers, followees=followees)
    return len(pairs)


def edges_field(
    model: type[Follow | AccountEdge | GroupAdmin], own: str, other: str, *extra: str
) -> Field:
    def read(account: Account) -> Batches:
        rows = model._default_manager.filter(**{own: account, f"{other}__erased_at": None})
        return with_created_at(rows.values("since", *extra, id=F(f"{other}__handle")), dict)

    return Field(list[ExportedMute] if extra else list[ExportedEdge], read)


erasure.batch_steps += [partial(_end_follows, "follower"), partial(_end_follows, "followee")]
for model in (FollowRequest, Block, Mute):
    erasure.delete_rows(model, "account", "target")

personal_data.fields.update(
    account=Field(
        profiles.Profile, lambda me: profiles.get(me.handle, viewer=me.id), profiles.EXAMPLE
    ),
    following=edges_field(Follow, "follower", "followee"),
    followers=edges_field(Follow, "followee", "follower"),
    requests_sent=edges_field(FollowRequest, "account", "target"),
    requests_received=edges_field(FollowRequest, "target", "account"),
    blocks=edges_field(Block, "account", "target"),
    mutes=edges_field(Mute, "account", "target", "until"),
    admin_of=edges_field(GroupAdmin, "account", "group"),
    admins=edges_field(GroupAdmin, "group", "account"),
)

site_export.TABLES += [
    Table("follows", Follow),
    Table("follow_requests", FollowRequest),
    Table("blocks", Block),
    Table("mutes", Mute),
]
site_export.after_import.append(lambda _: _COUNT_FOLLOWS.run())
