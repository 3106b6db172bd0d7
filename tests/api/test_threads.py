import pytest


@pytest.fixture
def post(people):
    return people[0].publish()


def test_a_reply_names_the_post_that_it_answers_and_the_threads_first(people, post):
    ann, bob, _ = people
    direct = bob.publish(reply_to=post)
    nested = ann.publish(reply_to=direct)

    items = [ann.item(one) for one in (post, direct, nested)]

    assert [(item["reply_to"], item["in_reply_to"], item["to"]) for item in items] == [
        (None, None, ["ann"]),
        (post, post, []),
        (post, direct, []),
    ]


def test_parent_lists_only_the_direct_answers_on_every_page(people, post):
    bob, path = people[1], f"/v1/posts/{post}/replies"
    direct, nested = [bob.publish(reply_to=post)], []
    for _ in range(2):
        nested.append(bob.publish(reply_to=direct[0]))
        direct.append(bob.publish(reply_to=post))
        bob.publish(reply_to=nested[0])

    assert bob.all_ids(path, parent=post, limit=1) == direct
    assert bob.all_ids(path, parent=direct[0], limit=1) == nested
    assert bob.refusal("GET", path, parent="first") == (400, "invalid_post_id")


def test_a_parent_from_another_thread_gives_nothing(people, post):
    bob = people[1]
    elsewhere = bob.publish(reply_to=bob.publish())
    bob.publish(reply_to=elsewhere)

    assert bob.all_ids(f"/v1/posts/{post}/replies", parent=elsewhere) == []


def test_the_answers_to_a_deleted_reply_stay(people, post):
    _, bob, cat = people
    parent = bob.publish(reply_to=post)
    answer = cat.publish(reply_to=parent)

    bob.delete(f"/v1/posts/{parent}")

    assert cat.all_ids(f"/v1/posts/{post}/replies", parent=parent) == [answer]
