"""A small site that has everything which the document's examples name."""

ACCOUNTS = ("asha", "ben", "chloe", "dev", "spare")
READER = "ben"


def populate(server):
    def call(method, path, body, account):
        server.ok(method, path, body, headers=account and {"Feedsite-Account": account})

    for handle in ACCOUNTS:
        call("PUT", f"/v1/accounts/{handle}", {"name": handle.title()}, None)
    call("PUT", "/v1/accounts/runners", {"kind": "group", "posting": "anyone"}, None)
    call("PUT", f"/v1/accounts/runners/admins/{READER}", None, None)
    for author, external_id in (("asha", "42"), ("ben", "43"), ("chloe", "44"), ("spare", "45")):
        call("POST", "/v1/me/feed", {"content": "Hi", "external_id": external_id}, author)
    call("POST", "/v1/me/feed", {"content": "Not for Dev", "except": ["dev"]}, READER)
    call("POST", "/v1/me/feed", {"content": "Yes", "reply_to": "ext:42"}, READER)
    run = {"type": "run", "to": ["runners", "asha"], "aggregate_key": "runs", "mentions": [READER]}
    call("POST", "/v1/me/feed", {"content": "A #run", "quote_of": "ext:44", **run}, "asha")
    for path in [
        "following/asha",
        "following/chloe",
        "likes/ext:42",
        "saves/ext:42",
        "reposts/ext:44",
        "hidden/ext:45",
        "blocks/spare",
        "mutes/dev",
    ]:
        call("PUT", f"/v1/me/{path}", None, READER)
    call("PUT", "/v1/me/following/chloe", None, "asha")
    call("PUT", f"/v1/me/following/{READER}", None, "chloe")
    call("PUT", f"/v1/accounts/{READER}", {"private": True}, None)
    call("PUT", f"/v1/me/following/{READER}", None, "asha")
    call("POST", "/v1/reports", {"post_id": "ext:44", "reason": "Spam"}, READER)
    call("PATCH", "/v1/posts/ext:44", {"content": "Hello"}, "chloe")
    call("PUT", "/v1/posts/ext:45/takedown", {"reason": "Spam"}, None)
