"""This app's part of erasure and of both exports."""

from msgspec.structs import asdict

from accounts import erasure, personal_data, site_export
from accounts.models import Account
from accounts.site_export import Table
from accounts.tokens import Credential
from core.http.parsing import MAX_LIMIT
from feeds.read.viewer import Viewer
from notifications.inbox import filling, queries, storing
from notifications.models import Cause, Inbox, Notification, Webhook
from notifications.webhooks.actions import pause_imported
from posts import deleting


def _remove_inbox(account: int) -> int:
    own = Notification.objects.filter(recipient=account).values_list("id", flat=True)
    return storing.remove_causes(notification__in=list(own[: erasure.BATCH_SIZE]))


def _notifications(me: Account) -> personal_data.Batches:
    """They are about other accounts too, so the export has only what the inbox shows."""
    viewer, cursor = Viewer(me.id, Credential(me.handle)), None
    while True:
        page = queries.page(viewer, limit=MAX_LIMIT, cursor=cursor)
        if page.items:
            yield list(map(asdict, page.items))
        if not (cursor := page.next):
            return


erasure.batch_steps += [_remove_inbox, lambda account: storing.remove_causes(actor=account)]
deleting.after_erasure.append(storing.schedule_removal)
erasure.delete_rows(Inbox, "account")

personal_data.fields["notifications"] = personal_data.Field(list[queries.InboxItem], _notifications)

site_export.TABLES += [
    Table("inboxes", Inbox, is_optional=True),
    Table("notifications", Notification, is_optional=True),
    Table("notification_causes", Cause, is_optional=True),
]
site_export.after_import.append(lambda _: filling.recount_all())

# A hook's secret is a credential, and its cursor is a place in a log that is not exported.
_NOT_EXPORTED = tuple(
    field.name
    for field in Webhook._meta.concrete_fields
    if field.name not in ("id", "name", "url", "types")
)
site_export.TABLES.append(Table("webhooks", Webhook, derived=_NOT_EXPORTED, is_optional=True))
site_export.after_import.append(lambda _: pause_imported())
