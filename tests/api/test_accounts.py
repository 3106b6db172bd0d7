from functools import partial

from tests.app import at_once, ids_of


def test_an_update_leaves_omitted_fields_alone(app):
    fields = {"name": "Asha", "avatar_url": "https://example.com/a.png", "data": {"bio": "Hi"}}
    assert app.server.call("PUT", "/v1/accounts/asha", fields).status_code == 201

    assert app.server.put("/v1/accounts/asha", {"private": True}) == {
        "id": "asha",
        **fields,
        "private": True,
        "kind": "person",
        "posting": "members",
        "discoverable": True,
        "counts": {"followers": 0, "following": 0, "posts": 0},
        "viewer": dict.fromkeys(
            ["following", "requested", "followed_by", "blocking", "muting", "admin"], False
        )
        | {"muting_until": None},
    }
    assert app.server.put("/v1/accounts/asha", {"avatar_url": None})["avatar_url"] is None


def test_a_batch_keeps_its_order_and_skips_unknown_ids(app):
    app.accounts("007 7 zoë")

    assert ids_of(app.server.get("/v1/accounts", ids="zoë,nobody,007")) == ["zoë", "007"]


def test_following_and_unfollowing_can_be_repeated_and_keep_counts_exact(app):
    asha, ben = app.accounts("asha ben")

    answers = at_once([partial(asha.put, "/v1/me/following/ben")] * 6)

    assert {answer["counts"]["followers"] for answer in answers} == {1}
    assert answers[0]["viewer"]["following"]
    assert ben.get("/v1/accounts/asha")["viewer"]["followed_by"]
    at_once([partial(asha.unfollow, ben)] * 6)
    assert ben.get("/v1/accounts/ben")["counts"]["followers"] == 0
    assert ben.get("/v1/accounts/asha")["counts"]["following"] == 0


def test_the_graph_pages_in_both_directions_latest_first(app):
    hub, *others = app.accounts("hub a b c d e")
    for other in others:
        other.follow(hub)
    hub.follow(*reversed(others))

    assert hub.all_ids("/v1/accounts/hub/followers", limit=2) == list("edcba")
    assert hub.all_ids("/v1/accounts/hub/following", limit=2) == list("abcde")


def test_the_following_limit_holds_under_concurrent_follows(app, settings):
    settings.FEEDSITE_MAX_FOLLOWING = 3
    asha, *others = app.accounts("asha a b c d e f")

    answers = at_once([partial(asha.call, "PUT", f"/v1/me/following/{o.id}") for o in others])

    assert sorted(answer.status_code for answer in answers) == [200] * 3 + [409] * 3
    assert len(asha.all_ids("/v1/accounts/asha/following")) == 3


def test_nobody_follows_themselves_or_an_unknown_account(app):
    asha = app.account("asha")

    assert asha.refusal("PUT", "/v1/me/following/asha") == (422, "self_follow")
    assert asha.refusal("PUT", "/v1/me/following/nobody") == (404, "account_not_found")


def test_ids_may_be_a_repeated_parameter(app):
    app.accounts("asha ben chloe")

    assert app.server.all_ids("/v1/accounts", ids=["chloe,asha", "ben"]) == ["chloe", "asha", "ben"]


def test_a_whole_number_may_be_written_with_a_decimal_point(app):
    app.account("asha")

    assert app.token("asha", expires_in=60.0)
    refusal = app.server.refusal("POST", "/v1/accounts/asha/tokens", {"expires_in": 60.5})
    assert refusal == (422, "invalid_field")
