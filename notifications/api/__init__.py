"""The HTTP calls for events, the inbox, the stream and webhooks."""
