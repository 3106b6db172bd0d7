from core.http import clients


def test_transfers_past_the_limit_are_refused_until_one_ends(app, monkeypatch, caplog):
    monkeypatch.setattr(clients, "MAX_TRANSFERS", 1)
    asha = app.account("asha")
    ticket = asha.ok("POST", "/v1/media", {"content_type": "image/png", "size": 2})

    with clients.transfer():
        assert asha.refusal("GET", "/v1/me/export") == (503, "too_many_transfers")
        refused = asha.call("PUT", ticket["upload"]["url"], {})
        assert (refused.json()["code"], refused["Retry-After"]) == ("too_many_transfers", "1")
        assert asha.feed() == []
        assert "(too_many_transfers): /v1/me/export" in caplog.text

    assert asha.call("GET", "/v1/me/export").status_code == 200
