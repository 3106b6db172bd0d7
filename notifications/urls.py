from django.urls import path

from notifications.api import events, inbox, stream, webhooks

urlpatterns = [
    path("v1/me/notifications/unread", inbox.UnreadView.as_view()),
    path("v1/me/notifications", inbox.InboxView.as_view()),
    path("v1/me/notifications/read", inbox.ReadAllView.as_view()),
    path("v1/me/notifications/<str:notification>/read", inbox.ReadOneView.as_view()),
    path("v1/accounts/<str:handle>/notifications", inbox.SendView.as_view()),
    path("v1/me/stream", stream.StreamView.as_view()),
    path("v1/events", events.EventsView.as_view()),
    path("v1/webhooks", webhooks.WebhooksView.as_view()),
    path("v1/webhooks/<str:webhook>", webhooks.WebhookView.as_view()),
    path("v1/webhooks/<str:webhook>/retry", webhooks.RetryView.as_view()),
]
