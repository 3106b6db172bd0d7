"""Reading and writing an inbox, for its tests."""

PATH = "/v1/me/notifications"


def unread(viewer):
    return viewer.get(f"{PATH}/unread")["count"]


def items(viewer, **query):
    """Return the whole inbox, and check that the unread count agrees with it."""
    found = [item for page in viewer.pages(PATH, **query) for item in page["items"]]
    if "types" not in query:
        assert unread(viewer) == min(100, sum(not item["read"] for item in found))
    return found


def summary(viewer, **query):
    """Return each item's type, count and accounts."""
    return [
        (item["type"], item["count"], " ".join(account["id"] for account in item["accounts"]))
        for item in items(viewer, **query)
    ]


def read_states(viewer):
    return [item["read"] for item in items(viewer)]


def mark_all(viewer, through=None):
    viewer.put(f"{PATH}/read", {"through": through or viewer.get(PATH)["through"]})


def send(app, recipient, *, key=None, **fields):
    path, headers = f"/v1/accounts/{recipient.id}/notifications", key and {"Idempotency-Key": key}
    return app.server.ok("POST", path, {"type": "badge", **fields}, headers=headers)["id"]
