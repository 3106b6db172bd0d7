from notifications.models.inbox import Cause, Inbox, InboxProgress, Notification, NotificationType
from notifications.models.stream import StreamCount
from notifications.models.webhooks import Webhook

__all__ = [
    "Cause",
    "Inbox",
    "InboxProgress",
    "Notification",
    "NotificationType",
    "StreamCount",
    "Webhook",
]
