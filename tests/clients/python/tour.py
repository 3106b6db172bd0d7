"""Calls every operation on a real site, and checks what each did."""

import io
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from PIL import Image

from benchmarks.waiting import wait_for
from feedsite_client import UnreadEvent, verify_webhook
from tests.notifications.receiver import receiving


def ids(page):
    return [entry.id for entry in page]


def picture():
    file = io.BytesIO()
    Image.new("RGB", (8, 6)).save(file, "JPEG")
    return file.getvalue()


def accounts(server, ann, bob):
    assert server.save_account("ann", name="Ann Tourist", private=True).private
    assert bob.get_account("ann").name == "Ann Tourist"
    assert ids(server.get_accounts(ids=["bob", "ann"])) == ["bob", "ann"]
    assert bob.follow("ann").viewer.requested
    ann.reject_follow_request("bob")
    assert ids(ann.list_follow_requests()) == []
    bob.follow("ann")
    ann.accept_follow_request("bob")
    assert ids(ann.list_followers("ann")) == ["bob"]
    ann.remove_follower("bob")
    assert ids(bob.list_following("bob")) == []
    server.save_account("ann", private=False)

    until = datetime.now(UTC).replace(microsecond=0) + timedelta(days=1)
    bob.mute("ann", until=until)
    assert [profile.viewer.muting_until for profile in bob.list_mutes()] == [until]
    bob.unmute("ann")
    bob.block("ann")
    assert ids(bob.list_blocks()) == ["ann"]
    bob.unblock("ann")
    bob.follow("ann")
    bob.unfollow("ann")
    viewer = bob.get_account("ann").viewer
    assert not any([viewer.muting, viewer.blocking, viewer.following])

    assert server.with_token(server.issue_token("bob").token).export_own_data().account.id == "bob"
    server.revoke_tokens("bob")


def posts(server, ann, bob):
    bob.follow("ann")
    since = bob.get_feed().since
    post = ann.publish(content="A heron #tour", except_=["cat"]).post_id
    wait_for(lambda: bob.count_new(since=since).count == 1)
    assert [entry.id for entry in bob.get_feed(explain=True).explanations] == [post]
    assert ann.edit_post(post, content="A grey heron #tour").except_ == ["cat"]
    assert bob.get_post(post, include="author_data").author.data == {}
    assert ids(bob.get_posts(ids=[post])) == ids(bob.list_account_posts("ann")) == [post]

    bob.like(post)
    bob.save(post)
    repost = bob.repost(post).post_id
    assert ids(bob.list_liked()) == ids(bob.list_saved()) == [post]
    assert ids(ann.list_likes(post)) == ["bob"]
    assert bob.get_post(repost).repost_of.id == post
    bob.unlike(post)
    bob.unsave(post)
    bob.unrepost(post)
    viewer = bob.get_post(post).viewer
    assert not any([viewer.liked, viewer.saved, viewer.reposted])
    bob.hide(post)
    assert ids(bob.get_feed()) == []
    bob.unhide(post)
    assert ids(bob.get_feed()) == [post]
    bob.mark_seen(post_ids=[post])

    reply = bob.upsert_post("ext:tour-reply", content="Where?", reply_to=post)
    assert ids(ann.list_replies(post)) == [reply.id]
    bob.delete_post(reply.id)
    assert ids(ann.list_replies(post)) == []


def media(server, ann, bob):
    content = picture()
    created = ann.begin_upload(content_type="image/jpeg", size=len(content))
    ann.upload_file(urlsplit(created.upload.url).path.removeprefix("/uploads/"), content)
    [file] = ann.get_post(ann.publish(media_ids=[created.media_id]).post_id).media
    served = bob.get_file(file.url.rpartition("/")[2])
    assert Image.open(io.BytesIO(served)).size == (8, 6)


def groups(server, ann, bob):
    server.save_account("club", kind="group", posting="anyone")
    server.add_admin("club", "ann")
    assert ids(bob.list_admins("club")) == ["ann"]
    post = bob.publish(content="To the club", to=["club", "bob"]).post_id
    ann.remove_from_group("club", post)
    assert bob.get_post(post).to == ["bob"]
    server.remove_admin("club", "ann")
    assert ids(bob.list_admins("club")) == []


def discovery(server, ann, bob):
    [post] = bob.list_tag_posts("#tour")
    assert ids(bob.search_posts(q="grey heron", author="ann")) == [post.id]
    assert ids(bob.search_accounts(q="Tourist")) == ["ann"]
    assert post.id in ids(bob.get_for_you())
    assert [(entry.id, entry.reason) for entry in ann.list_suggestions()][:1] == [
        ("bob", "follows_you")
    ]
    ann.dismiss_suggestion("bob")
    assert "bob" not in ids(ann.list_suggestions())
    assert bob.list_trending_posts().items == bob.list_trending_tags().items == []
    server.strike_tag("a/b", reason="Spam")
    assert [entry.tag for entry in server.list_struck_tags()] == ["a/b"]
    server.restore_tag("a/b")


def inbox(server, ann, bob):
    cat = server.as_account("cat")
    for kind in ("badge", "welcome"):
        server.notify("cat", type=kind)
    page = cat.list_notifications()
    cat.mark_read(page.items[0].id)
    with cat.stream() as stream:
        assert next(stream) == UnreadEvent(1)
    cat.mark_all_read(through=page.through)
    assert cat.count_unread().count == 0


def moderation(server, ann, bob):
    post = ann.publish(content="Buy now").post_id
    bob.report(post_id=post, reason="Spam")
    [case] = server.list_reports()
    server.dismiss_reports(case.id, reason="Not spam")
    server.take_down_post(post, reason="Spam")
    server.restore_post(post)
    server.suspend_account("ann", until=datetime.now(UTC) + timedelta(days=1))
    server.restore_account("ann")
    server.add_block("bob", "ann")
    server.remove_block("bob", "ann")
    assert [entry.action for entry in server.list_audit_log(limit=3)][::-1] == [
        *("strike_tag", "restore_tag", "dismiss", "take_down", "restore_post"),
        *("suspend", "restore_account", "block", "unblock"),
    ]


def backend(server, ann, bob):
    with receiving() as receiver:
        hook = server.save_webhook("tour", url=receiver.url, types=["account.erased"])
        assert server.retry_webhook("tour").state == server.get_webhook("tour").state == "active"
        server.erase_account("cat")
        receiver.wait_for(requests=1)
        server.delete_webhook("tour")
    [event] = verify_webhook(hook.secret, receiver.requests[0].headers, receiver.requests[0].body)
    assert event.account_id == "cat"
    assert event in list(server.list_events(limit=10))
    assert list(server.list_webhooks()) == []
    assert (server.check_alive().status, server.check_ready().status) == ("alive", "ready")
    assert "# TYPE feedsite_" in server.get_metrics()


def tour(server):
    for id in ("ann", "bob", "cat"):
        server.save_account(id)
    for part in (accounts, posts, media, groups, discovery, inbox, moderation, backend):
        part(server, server.as_account("ann"), server.as_account("bob"))
