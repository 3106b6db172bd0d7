# Generated from the OpenAPI document by `make clients`. Do not edit.
"""One method for each operation."""

from datetime import datetime
from typing import Any

from msgspec import UNSET, UnsetType

from feedsite_client import models
from feedsite_client.caller import Caller
from feedsite_client.urls import post_segment, segment, tag_segment


class Calls(Caller):
    def check_alive(self) -> models.Health:
        """Answers 200 while the process runs. Needs no credential."""
        return self._fetch(models.Health, "GET", "/healthz", is_public=True)

    def get_file(self, name: str) -> bytes:
        """Get a post's file from local disk, or a `Range` of it. Use the URL that a page gave.
        Needs no credential.
        """
        return self._call("GET", f"/media/{segment(name)}", is_public=True).content

    def get_metrics(self) -> str:
        """Get the whole site's measurements, in Prometheus's text format. Server key only."""
        return self._call("GET", "/metrics").text

    def check_ready(self) -> models.Health:
        """Answers 200 while feeds can be read, which takes PostgreSQL alone, and 503 otherwise.
        Needs no credential.
        """
        return self._fetch(models.Health, "GET", "/readyz", is_public=True)

    def upload_file(self, token: str, content: bytes) -> None:
        """Upload a file to local disk. Use the URL that `POST /v1/media` gave. Needs no
        credential.
        """
        self._call("PUT", f"/uploads/{segment(token)}", body=content, is_public=True)

    def get_accounts(self, *, ids: list[str]) -> models.ProfilePage:
        """Get the profiles that the viewer may see among these. Made as an account, with the
        `read` scope, or by the server key alone.

        - ids: With commas between, or as a repeated parameter. The answer keeps their order.
        """
        return self._fetch(models.ProfilePage, "GET", "/v1/accounts", query={"ids": ids})

    def list_admins(
        self, group: str, *, limit: int | None = None, cursor: str | None = None
    ) -> models.ProfilePage:
        """List a group's admins, latest first. Made as an account, with the `read` scope, or by
        the server key alone.
        """
        return self._list(
            models.ProfilePage,
            "GET",
            f"/v1/accounts/{segment(group)}/admins",
            query={"limit": limit, "cursor": cursor},
        )

    def add_admin(self, group: str, admin: str) -> None:
        """Let an account act as the group. This does not make it a member. Made as an account,
        with the `engage` scope, or by the server key alone.
        """
        self._call("PUT", f"/v1/accounts/{segment(group)}/admins/{segment(admin)}")

    def remove_admin(self, group: str, admin: str) -> None:
        """Remove an admin, who stays a member if it is one. Made as an account, with the
        `engage` scope, or by the server key alone.
        """
        self._call("DELETE", f"/v1/accounts/{segment(group)}/admins/{segment(admin)}")

    def remove_from_group(self, group: str, post: str) -> None:
        """Take a post off a group's timeline. It stays on its other timelines. Made as an
        account, with the `engage` scope, or by the server key alone.
        """
        self._call("DELETE", f"/v1/accounts/{segment(group)}/posts/{post_segment(post)}")

    def get_account(self, id: str) -> models.Profile:
        """Get a profile. Made as an account, with the `read` scope, or by the server key alone."""
        return self._fetch(models.Profile, "GET", f"/v1/accounts/{segment(id)}")

    def save_account(
        self,
        id: str,
        *,
        name: str | UnsetType = UNSET,
        avatar_url: str | UnsetType | None = UNSET,
        private: bool | UnsetType = UNSET,
        data: dict[str, Any] | UnsetType = UNSET,
        kind: models.Kind | UnsetType = UNSET,
        posting: models.Posting | UnsetType = UNSET,
        discoverable: bool | UnsetType = UNSET,
    ) -> models.Profile:
        """Create (201) or update an account. Server key only.

        - name: The name to show.
        - avatar_url: An http or https URL. Null or empty removes it.
        - private: Only accepted followers see its posts.
        - data: The app's own JSON, of at most 16,384 bytes. It comes back byte for byte.
        - kind: Others post to a group. It cannot be changed later.
        - posting: Who may post to a group, besides its admins.
        - discoverable: If false, only its followers find it or its posts.
        """
        return self._fetch(
            models.Profile,
            "PUT",
            f"/v1/accounts/{segment(id)}",
            body={
                "name": name,
                "avatar_url": avatar_url,
                "private": private,
                "data": data,
                "kind": kind,
                "posting": posting,
                "discoverable": discoverable,
            },
        )

    def erase_account(self, id: str) -> None:
        """Hide an account and revoke its tokens at once, then erase its data. Server key only."""
        self._call("DELETE", f"/v1/accounts/{segment(id)}")

    def add_block(self, id: str, target: str, *, reason: str | UnsetType | None = UNSET) -> None:
        """Have an account block another, as a moderator. Server key only.

        - reason: For the audit log.
        """
        self._call(
            "PUT", f"/v1/accounts/{segment(id)}/blocks/{segment(target)}", body={"reason": reason}
        )

    def remove_block(self, id: str, target: str, *, reason: str | None = None) -> None:
        """Remove an account's block of another, as a moderator. Server key only.

        - reason: For the audit log. It may be in the body instead.
        """
        self._call(
            "DELETE",
            f"/v1/accounts/{segment(id)}/blocks/{segment(target)}",
            query={"reason": reason},
        )

    def list_followers(
        self,
        id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        kind: models.Kind | None = None,
    ) -> models.ProfilePage:
        """List an account's followers, latest first. Made as an account, with the `read` scope,
        or by the server key alone.

        - kind: Only accounts of this kind.
        """
        return self._list(
            models.ProfilePage,
            "GET",
            f"/v1/accounts/{segment(id)}/followers",
            query={"limit": limit, "cursor": cursor, "kind": kind},
        )

    def list_following(
        self,
        id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        kind: models.Kind | None = None,
    ) -> models.ProfilePage:
        """List the accounts that an account follows, latest first. Made as an account, with the
        `read` scope, or by the server key alone.

        - kind: Only accounts of this kind.
        """
        return self._list(
            models.ProfilePage,
            "GET",
            f"/v1/accounts/{segment(id)}/following",
            query={"limit": limit, "cursor": cursor, "kind": kind},
        )

    def notify(
        self,
        id: str,
        *,
        type: str,
        actor: str | UnsetType | None = UNSET,
        post_id: str | UnsetType | None = UNSET,
        data: dict[str, Any] | UnsetType = UNSET,
        aggregate_key: str | UnsetType | None = UNSET,
        idempotency_key: str | None = None,
    ) -> models.NotificationSent:
        """Put a notification of the app's own in an account's inbox. Server key only.

        - type: The app's own word.
        - actor: An account's id.
        - post_id: A post's id, or `ext:ID`.
        - data: The app's own JSON, of at most 16,384 bytes. It comes back byte for byte.
        - aggregate_key: Those with one type, key and post are one item.
        """
        return self._fetch(
            models.NotificationSent,
            "POST",
            f"/v1/accounts/{segment(id)}/notifications",
            body={
                "type": type,
                "actor": actor,
                "post_id": post_id,
                "data": data,
                "aggregate_key": aggregate_key,
            },
            idempotency_key=self._key_or_new(idempotency_key),
        )

    def list_account_posts(
        self,
        id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
        types: list[str] | None = None,
    ) -> models.PostPage:
        """List the posts and reposts on an account's or a group's timeline, newest first. Made
        as an account, with the `read` scope, or by the server key alone.

        - types: Only posts of these types, and reposts of them.
        """
        return self._list(
            models.PostPage,
            "GET",
            f"/v1/accounts/{segment(id)}/posts",
            query={"limit": limit, "cursor": cursor, "include": include, "types": types},
        )

    def suspend_account(
        self,
        id: str,
        *,
        reason: str | UnsetType | None = UNSET,
        until: datetime | UnsetType | None = UNSET,
    ) -> None:
        """Hide an account, refuse its writes and close the reports on it. Server key only.

        - reason: For the audit log.
        - until: When it ends: a time in the future. If it is left out, it never ends.
        """
        self._call(
            "PUT", f"/v1/accounts/{segment(id)}/suspension", body={"reason": reason, "until": until}
        )

    def restore_account(self, id: str, *, reason: str | None = None) -> None:
        """End a suspension. Server key only.

        - reason: For the audit log. It may be in the body instead.
        """
        self._call("DELETE", f"/v1/accounts/{segment(id)}/suspension", query={"reason": reason})

    def issue_token(
        self,
        id: str,
        *,
        expires_in: int | UnsetType = UNSET,
        scope: str | list[models.Scope] | UnsetType | None = UNSET,
    ) -> models.IssuedToken:
        """Issue a user token. Server key only.

        - expires_in: Seconds. By default `86400`.
        - scope: Scopes, separated by spaces.
        """
        return self._fetch(
            models.IssuedToken,
            "POST",
            f"/v1/accounts/{segment(id)}/tokens",
            body={"expires_in": expires_in, "scope": scope},
        )

    def revoke_tokens(self, id: str) -> None:
        """Revoke every token issued so far, here or by the app's backend. Server key only."""
        self._call("DELETE", f"/v1/accounts/{segment(id)}/tokens")

    def list_audit_log(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.LogPage:
        """List what moderators and the server key have done, latest first. Server key only."""
        return self._list(
            models.LogPage, "GET", "/v1/audit-log", query={"limit": limit, "cursor": cursor}
        )

    def list_events(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.EventPage:
        """List what has happened, oldest first and without gaps. Server key only."""
        return self._list(
            models.EventPage, "GET", "/v1/events", query={"limit": limit, "cursor": cursor}
        )

    def list_blocks(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.ProfilePage:
        """List blocked accounts, latest first. Made as an account, with the `read` scope."""
        return self._list(
            models.ProfilePage, "GET", "/v1/me/blocks", query={"limit": limit, "cursor": cursor}
        )

    def block(self, id: str) -> None:
        """Block an account. This ends follows and requests in both directions. Made as an
        account, with the `engage` scope.
        """
        self._call("PUT", f"/v1/me/blocks/{segment(id)}")

    def unblock(self, id: str) -> None:
        """Unblock an account. Follows are not restored. Made as an account, with the `engage`
        scope.
        """
        self._call("DELETE", f"/v1/me/blocks/{segment(id)}")

    def export_own_data(self) -> models.PersonalData:
        """Download all of the account's own data, even while it is suspended. Made as an
        account, with the `read` scope.
        """
        return self._fetch(models.PersonalData, "GET", "/v1/me/export")

    def get_feed(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
        types: list[str] | None = None,
        aggregate_key: str | None = None,
        order: models.Order | None = None,
        explain: bool | None = None,
        since: str | None = None,
    ) -> models.FeedPage:
        """Get a page of the home feed. Made as an account, with the `read` scope.

        - types: Only posts of these types, and reposts of them.
        - aggregate_key: Lists the posts with this key one by one.
        - order: Both orders have the same posts.
        - explain: Server key only. Adds each ranked item's features and score.
        - since: The `since` of an earlier page: asks for what has arrived since then.
        """
        return self._list(
            models.FeedPage,
            "GET",
            "/v1/me/feed",
            query={
                "limit": limit,
                "cursor": cursor,
                "include": include,
                "types": types,
                "aggregate_key": aggregate_key,
                "order": order,
                "explain": explain,
                "since": since,
            },
        )

    def publish(
        self,
        *,
        content: str | UnsetType = UNSET,
        audience: models.Audience | UnsetType = UNSET,
        except_: list[str] | UnsetType = UNSET,
        reply_to: str | UnsetType | None = UNSET,
        data: dict[str, Any] | UnsetType = UNSET,
        external_id: str | UnsetType | None = UNSET,
        media_ids: list[str] | UnsetType = UNSET,
        type: str | UnsetType = UNSET,
        to: list[str] | UnsetType | None = UNSET,
        mentions: list[str] | UnsetType = UNSET,
        tags: list[str] | UnsetType | None = UNSET,
        quote_of: str | UnsetType | None = UNSET,
        aggregate_key: str | UnsetType | None = UNSET,
        created_at: datetime | UnsetType | None = UNSET,
        idempotency_key: str | None = None,
    ) -> models.Published:
        """Publish a post or a reply. When this call returns, the post is on disk. Made as an
        account, with the `publish` scope.

        - content: Plain text.
        - audience: By default `"public"`.
        - except_: Accounts that may not see the post.
        - reply_to: A post's id, or `ext:ID`.
        - data: The app's own JSON, of at most 16,384 bytes. It comes back byte for byte.
        - external_id: Server key only. The app's own id for the post, the same as in imports.
        - media_ids: Uploads from `POST /v1/media`. In an edit, also the `id` of each file to
          keep.
        - type: The app's word for what it is. By default `"post"`.
        - to: Its timelines: groups, and the author's id. By default the author's alone.
        - mentions: Account ids.
        - tags: If null, the `#words` of the text.
        - quote_of: A post's id, or `ext:ID`.
        - aggregate_key: A home feed has one item for each key and UTC day.
        - created_at: Server key only. A past time makes the post history.
        """
        return self._fetch(
            models.Published,
            "POST",
            "/v1/me/feed",
            body={
                "content": content,
                "audience": audience,
                "except": except_,
                "reply_to": reply_to,
                "data": data,
                "external_id": external_id,
                "media_ids": media_ids,
                "type": type,
                "to": to,
                "mentions": mentions,
                "tags": tags,
                "quote_of": quote_of,
                "aggregate_key": aggregate_key,
                "created_at": created_at,
            },
            idempotency_key=self._key_or_new(idempotency_key),
        )

    def count_new(
        self, *, since: str, types: list[str] | None = None, aggregate_key: str | None = None
    ) -> models.NewCount:
        """Count other accounts' new posts, up to 100. Made as an account, with the `read` scope.

        - since: The `since` of an earlier page: asks for what has arrived since then.
        - types: Only posts of these types, and reposts of them.
        - aggregate_key: Lists the posts with this key one by one.
        """
        return self._fetch(
            models.NewCount,
            "GET",
            "/v1/me/feed/new",
            query={"since": since, "types": types, "aggregate_key": aggregate_key},
        )

    def list_follow_requests(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.ProfilePage:
        """List the accounts that have asked to follow, latest first. Made as an account, with
        the `read` scope.
        """
        return self._list(
            models.ProfilePage,
            "GET",
            "/v1/me/follow-requests",
            query={"limit": limit, "cursor": cursor},
        )

    def accept_follow_request(self, id: str) -> None:
        """Accept a request to follow. Made as an account, with the `engage` scope."""
        self._call("PUT", f"/v1/me/follow-requests/{segment(id)}")

    def reject_follow_request(self, id: str) -> None:
        """Reject a request to follow. Made as an account, with the `engage` scope."""
        self._call("DELETE", f"/v1/me/follow-requests/{segment(id)}")

    def remove_follower(self, id: str) -> None:
        """Remove a follower, who may follow or ask again. Made as an account, with the `engage`
        scope.
        """
        self._call("DELETE", f"/v1/me/followers/{segment(id)}")

    def follow(self, id: str) -> models.Profile:
        """Follow an account, or ask to if it is private. Made as an account, with the `engage`
        scope.
        """
        return self._fetch(models.Profile, "PUT", f"/v1/me/following/{segment(id)}")

    def unfollow(self, id: str) -> None:
        """Stop following an account, or withdraw the request. Made as an account, with the
        `engage` scope.
        """
        self._call("DELETE", f"/v1/me/following/{segment(id)}")

    def get_for_you(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
    ) -> models.ForYouPage:
        """Get a page of ranked posts from within and beyond the viewer's follows. Made as an
        account, with the `read` scope.
        """
        return self._list(
            models.ForYouPage,
            "GET",
            "/v1/me/for-you",
            query={"limit": limit, "cursor": cursor, "include": include},
        )

    def hide(self, post: str) -> None:
        """Hide a post that the account may see. Made as an account, with the `engage` scope."""
        self._call("PUT", f"/v1/me/hidden/{post_segment(post)}")

    def unhide(self, post: str) -> None:
        """Unhide a post, even if it can no longer be seen. Made as an account, with the `engage`
        scope.
        """
        self._call("DELETE", f"/v1/me/hidden/{post_segment(post)}")

    def list_liked(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
    ) -> models.PostPage:
        """List the posts that the account has liked, latest like first. Made as an account, with
        the `read` scope.
        """
        return self._list(
            models.PostPage,
            "GET",
            "/v1/me/likes",
            query={"limit": limit, "cursor": cursor, "include": include},
        )

    def like(self, post: str) -> None:
        """Like a post that the account may see. Made as an account, with the `engage` scope."""
        self._call("PUT", f"/v1/me/likes/{post_segment(post)}")

    def unlike(self, post: str) -> None:
        """Unlike a post, even if it can no longer be seen. Made as an account, with the `engage`
        scope.
        """
        self._call("DELETE", f"/v1/me/likes/{post_segment(post)}")

    def list_mutes(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.ProfilePage:
        """List muted accounts, latest first. Made as an account, with the `read` scope."""
        return self._list(
            models.ProfilePage, "GET", "/v1/me/mutes", query={"limit": limit, "cursor": cursor}
        )

    def mute(self, id: str, *, until: datetime | UnsetType | None = UNSET) -> None:
        """Keep an account out of the home feed, permanently or until a given time. Made as an
        account, with the `engage` scope.

        - until: When it ends: a time in the future. If it is left out, it never ends.
        """
        self._call("PUT", f"/v1/me/mutes/{segment(id)}", body={"until": until})

    def unmute(self, id: str) -> None:
        """Unmute an account. Its posts return to the home feed. Made as an account, with the
        `engage` scope.
        """
        self._call("DELETE", f"/v1/me/mutes/{segment(id)}")

    def list_notifications(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
        types: list[str] | None = None,
    ) -> models.InboxPage:
        """List the account's notifications, latest first. Made as an account, with the `read`
        scope.

        - types: Only items of these types.
        """
        return self._list(
            models.InboxPage,
            "GET",
            "/v1/me/notifications",
            query={"limit": limit, "cursor": cursor, "include": include, "types": types},
        )

    def mark_read(self, id: str) -> None:
        """Mark one item as read. Made as an account, with the `engage` scope."""
        self._call("PUT", f"/v1/me/notifications/{segment(id)}/read")

    def mark_all_read(self, *, through: str) -> None:
        """Mark as read what had arrived by the time of a page, and nothing later. Made as an
        account, with the `engage` scope.

        - through: From a page of the inbox.
        """
        self._call("PUT", "/v1/me/notifications/read", body={"through": through})

    def count_unread(self) -> models.UnreadCount:
        """Count the unread items of the list. Made as an account, with the `read` scope."""
        return self._fetch(models.UnreadCount, "GET", "/v1/me/notifications/unread")

    def repost(self, post: str) -> models.Published:
        """Repost a public post of a public account. Returns the repost's own id. Made as an
        account, with the `engage` scope.
        """
        return self._fetch(models.Published, "PUT", f"/v1/me/reposts/{post_segment(post)}")

    def unrepost(self, post: str) -> None:
        """Undo a repost, even if the original can no longer be seen. Made as an account, with
        the `engage` scope.
        """
        self._call("DELETE", f"/v1/me/reposts/{post_segment(post)}")

    def list_saved(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
    ) -> models.PostPage:
        """List the posts that the account has saved, latest save first. Made as an account, with
        the `read` scope.
        """
        return self._list(
            models.PostPage,
            "GET",
            "/v1/me/saves",
            query={"limit": limit, "cursor": cursor, "include": include},
        )

    def save(self, post: str) -> None:
        """Save a post that the account may see. Made as an account, with the `engage` scope."""
        self._call("PUT", f"/v1/me/saves/{post_segment(post)}")

    def unsave(self, post: str) -> None:
        """Unsave a post, even if it can no longer be seen. Made as an account, with the `engage`
        scope.
        """
        self._call("DELETE", f"/v1/me/saves/{post_segment(post)}")

    def mark_seen(self, *, post_ids: list[str]) -> None:
        """Say that these posts were on the screen, so that a ranked feed puts them lower. Made
        as an account, with the `engage` scope.

        - post_ids: They were on the screen.
        """
        self._call("POST", "/v1/me/seen", body={"post_ids": post_ids})

    def list_suggestions(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        kind: models.Kind | None = None,
    ) -> models.SuggestionPage:
        """List accounts to follow, the best first. Made as an account, with the `read` scope.

        - kind: Only accounts of this kind.
        """
        return self._list(
            models.SuggestionPage,
            "GET",
            "/v1/me/suggestions",
            query={"limit": limit, "cursor": cursor, "kind": kind},
        )

    def dismiss_suggestion(self, id: str) -> None:
        """Never suggest an account again. Made as an account, with the `engage` scope."""
        self._call("DELETE", f"/v1/me/suggestions/{segment(id)}")

    def begin_upload(
        self, *, content_type: models.ContentType, size: int, alt: str | UnsetType | None = UNSET
    ) -> models.UploadCreated:
        """Get a URL to upload a picture or a video to, and the id to publish it by. Made as an
        account, with the `publish` scope.

        - content_type: One of image/jpeg, image/png, image/webp, image/gif, image/avif,
          image/heic, image/heif, video/mp4, video/quicktime, video/webm.
        - size: In bytes.
        - alt: What it shows, for those who cannot see it.
        """
        return self._fetch(
            models.UploadCreated,
            "POST",
            "/v1/media",
            body={"content_type": content_type, "size": size, "alt": alt},
        )

    def get_posts(
        self, *, ids: list[str], include: models.Include | None = None
    ) -> models.PostPage:
        """Get the posts that the viewer may see among these. Made as an account, with the `read`
        scope, or by the server key alone.

        - ids: With commas between, or as a repeated parameter. The answer keeps their order.
        """
        return self._fetch(
            models.PostPage, "GET", "/v1/posts", query={"ids": ids, "include": include}
        )

    def get_post(self, id: str, *, include: models.Include | None = None) -> models.Item:
        """Get a post. Made as an account, with the `read` scope, or by the server key alone."""
        return self._fetch(
            models.Item, "GET", f"/v1/posts/{post_segment(id)}", query={"include": include}
        )

    def upsert_post(
        self,
        id: str,
        *,
        content: str | UnsetType = UNSET,
        audience: models.Audience | UnsetType = UNSET,
        except_: list[str] | UnsetType = UNSET,
        reply_to: str | UnsetType | None = UNSET,
        data: dict[str, Any] | UnsetType = UNSET,
        external_id: str | UnsetType | None = UNSET,
        media_ids: list[str] | UnsetType = UNSET,
        type: str | UnsetType = UNSET,
        to: list[str] | UnsetType | None = UNSET,
        mentions: list[str] | UnsetType = UNSET,
        tags: list[str] | UnsetType | None = UNSET,
        quote_of: str | UnsetType | None = UNSET,
        aggregate_key: str | UnsetType | None = UNSET,
        created_at: datetime | UnsetType | None = UNSET,
        include: models.Include | None = None,
    ) -> models.Item:
        """Publish (201) or edit the post that `ext:ID` names. The same body changes nothing.
        Server key only, as an account.

        - content: Plain text.
        - audience: By default `"public"`.
        - except_: Accounts that may not see the post.
        - reply_to: A post's id, or `ext:ID`.
        - data: The app's own JSON, of at most 16,384 bytes. It comes back byte for byte.
        - external_id: Server key only. The app's own id for the post, the same as in imports.
        - media_ids: Uploads from `POST /v1/media`. In an edit, also the `id` of each file to
          keep.
        - type: The app's word for what it is. By default `"post"`.
        - to: Its timelines: groups, and the author's id. By default the author's alone.
        - mentions: Account ids.
        - tags: If null, the `#words` of the text.
        - quote_of: A post's id, or `ext:ID`.
        - aggregate_key: A home feed has one item for each key and UTC day.
        - created_at: Server key only. A past time makes the post history.
        """
        return self._fetch(
            models.Item,
            "PUT",
            f"/v1/posts/{post_segment(id)}",
            body={
                "content": content,
                "audience": audience,
                "except": except_,
                "reply_to": reply_to,
                "data": data,
                "external_id": external_id,
                "media_ids": media_ids,
                "type": type,
                "to": to,
                "mentions": mentions,
                "tags": tags,
                "quote_of": quote_of,
                "aggregate_key": aggregate_key,
                "created_at": created_at,
            },
            query={"include": include},
        )

    def edit_post(
        self,
        id: str,
        *,
        content: str | UnsetType = UNSET,
        data: dict[str, Any] | UnsetType = UNSET,
        mentions: list[str] | UnsetType = UNSET,
        tags: list[str] | UnsetType | None = UNSET,
        media_ids: list[str] | UnsetType = UNSET,
        include: models.Include | None = None,
    ) -> models.Item:
        """Edit a post, as its author or with the server key. Its place and audience stay. Made
        as an account, with the `publish` scope, or by the server key alone.

        - content: Plain text.
        - data: The app's own JSON, of at most 16,384 bytes. It comes back byte for byte.
        - mentions: Account ids.
        - tags: If null, the `#words` of the text.
        - media_ids: Uploads from `POST /v1/media`. In an edit, also the `id` of each file to
          keep.
        """
        return self._fetch(
            models.Item,
            "PATCH",
            f"/v1/posts/{post_segment(id)}",
            body={
                "content": content,
                "data": data,
                "mentions": mentions,
                "tags": tags,
                "media_ids": media_ids,
            },
            query={"include": include},
        )

    def delete_post(self, id: str, *, reason: str | None = None) -> None:
        """Delete a post. Its author may, and for a reply the author or a group of the first
        post. The server key on its own acts as a moderator: it closes the post's reports, and
        is logged. Made as an account, with the `publish` scope, or by the server key alone.

        - reason: For the audit log. It may be in the body instead.
        """
        self._call("DELETE", f"/v1/posts/{post_segment(id)}", query={"reason": reason})

    def list_likes(
        self, id: str, *, limit: int | None = None, cursor: str | None = None
    ) -> models.ProfilePage:
        """List the accounts that like a post, latest first. Made as an account, with the `read`
        scope, or by the server key alone.
        """
        return self._list(
            models.ProfilePage,
            "GET",
            f"/v1/posts/{post_segment(id)}/likes",
            query={"limit": limit, "cursor": cursor},
        )

    def list_replies(
        self,
        id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
        parent: str | None = None,
    ) -> models.PostPage:
        """List the replies under a post, oldest first. Made as an account, with the `read`
        scope, or by the server key alone.

        - parent: Only the direct answers to this post or reply.
        """
        return self._list(
            models.PostPage,
            "GET",
            f"/v1/posts/{post_segment(id)}/replies",
            query={"limit": limit, "cursor": cursor, "include": include, "parent": parent},
        )

    def take_down_post(self, id: str, *, reason: str | UnsetType | None = UNSET) -> None:
        """Hide a post and its media from everyone, and close its reports. Server key only.

        - reason: For the audit log.
        """
        self._call("PUT", f"/v1/posts/{post_segment(id)}/takedown", body={"reason": reason})

    def restore_post(self, id: str, *, reason: str | None = None) -> None:
        """Undo a takedown. Server key only.

        - reason: For the audit log. It may be in the body instead.
        """
        self._call("DELETE", f"/v1/posts/{post_segment(id)}/takedown", query={"reason": reason})

    def list_reports(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.CasePage:
        """List open reports by their subject, the most reported first. Server key only."""
        return self._list(
            models.CasePage, "GET", "/v1/reports", query={"limit": limit, "cursor": cursor}
        )

    def report(
        self,
        *,
        reason: str,
        post_id: str | UnsetType | None = UNSET,
        account_id: str | UnsetType | None = UNSET,
    ) -> models.ReportCreated:
        """Report a post or an account. A block does not stop it, and a repeat counts once. Made
        as an account, with the `engage` scope.

        - reason: Not blank.
        - post_id: A post's id, or `ext:ID`.
        """
        return self._fetch(
            models.ReportCreated,
            "POST",
            "/v1/reports",
            body={"reason": reason, "post_id": post_id, "account_id": account_id},
        )

    def dismiss_reports(self, case: str, *, reason: str | None = None) -> None:
        """Dismiss a case, which is an item of the list of reports. Server key only.

        - reason: For the audit log. It may be in the body instead.
        """
        self._call("DELETE", f"/v1/reports/{segment(case)}", query={"reason": reason})

    def search_accounts(
        self,
        *,
        q: str,
        kind: models.Kind | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> models.ProfilePage:
        """Search accounts. An exact id is first, and the rest are in alphabetical order. Made as
        an account, with the `read` scope, or by the server key alone.

        - q: An id or a name, or how it starts.
        - kind: Only accounts of this kind.
        """
        return self._list(
            models.ProfilePage,
            "GET",
            "/v1/search/accounts",
            query={"q": q, "kind": kind, "limit": limit, "cursor": cursor},
        )

    def search_posts(
        self,
        *,
        q: str,
        author: str | None = None,
        tag: str | None = None,
        types: list[str] | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
    ) -> models.PostPage:
        """Search posts and replies, newest first. The server key alone finds public ones. Made
        as an account, with the `read` scope, or by the server key alone.

        - q: Words and `#tags`, all of which a post must have.
        - author: Only posts by the account with this id.
        - tag: Only posts with this tag.
        - types: Only posts of these types, and reposts of them.
        """
        return self._list(
            models.PostPage,
            "GET",
            "/v1/search/posts",
            query={
                "q": q,
                "author": author,
                "tag": tag,
                "types": types,
                "limit": limit,
                "cursor": cursor,
                "include": include,
            },
        )

    def list_struck_tags(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.StruckTagPage:
        """List the tags that may not trend, the latest first. Server key only."""
        return self._list(
            models.StruckTagPage, "GET", "/v1/struck-tags", query={"limit": limit, "cursor": cursor}
        )

    def strike_tag(self, tag: str, *, reason: str | UnsetType | None = UNSET) -> None:
        """Keep a tag from trending. Its posts can still be found. Server key only.

        - reason: For the audit log.
        """
        self._call("PUT", f"/v1/struck-tags/{tag_segment(tag)}", body={"reason": reason})

    def restore_tag(self, tag: str, *, reason: str | None = None) -> None:
        """Let a tag trend again. Server key only.

        - reason: For the audit log. It may be in the body instead.
        """
        self._call("DELETE", f"/v1/struck-tags/{tag_segment(tag)}", query={"reason": reason})

    def list_tag_posts(
        self,
        tag: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
    ) -> models.PostPage:
        """List a tag's posts and replies, newest first. The server key alone finds public ones.
        Made as an account, with the `read` scope, or by the server key alone.
        """
        return self._list(
            models.PostPage,
            "GET",
            f"/v1/tags/{tag_segment(tag)}/posts",
            query={"limit": limit, "cursor": cursor, "include": include},
        )

    def list_trending_posts(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        include: models.Include | None = None,
    ) -> models.PostPage:
        """List the public posts that many different accounts engage with now. Made as an
        account, with the `read` scope, or by the server key alone.
        """
        return self._list(
            models.PostPage,
            "GET",
            "/v1/trending/posts",
            query={"limit": limit, "cursor": cursor, "include": include},
        )

    def list_trending_tags(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.TrendingTagPage:
        """List the tags that more accounts use now than usual. Made as an account, with the
        `read` scope, or by the server key alone.
        """
        return self._list(
            models.TrendingTagPage,
            "GET",
            "/v1/trending/tags",
            query={"limit": limit, "cursor": cursor},
        )

    def list_webhooks(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.WebhookPage:
        """List the webhooks, oldest first. Server key only."""
        return self._list(
            models.WebhookPage, "GET", "/v1/webhooks", query={"limit": limit, "cursor": cursor}
        )

    def get_webhook(self, name: str) -> models.WebhookStatus:
        """Get a webhook's state. Server key only."""
        return self._fetch(models.WebhookStatus, "GET", f"/v1/webhooks/{segment(name)}")

    def save_webhook(
        self,
        name: str,
        *,
        url: str,
        types: list[models.EventType] | UnsetType | None = UNSET,
        secret: str | UnsetType | None = UNSET,
    ) -> models.SavedWebhook:
        """Create or change a webhook. A new one gets the events that come after this call.
        Server key only.

        - url: An http or https URL.
        - types: If it is left out, every type.
        - secret: A secret of your own. If it is left out, a new webhook gets one and an old
          one keeps its.
        """
        return self._fetch(
            models.SavedWebhook,
            "PUT",
            f"/v1/webhooks/{segment(name)}",
            body={"url": url, "types": types, "secret": secret},
        )

    def delete_webhook(self, name: str) -> None:
        """Remove a webhook. Server key only."""
        self._call("DELETE", f"/v1/webhooks/{segment(name)}")

    def retry_webhook(self, name: str) -> models.WebhookStatus:
        """Send now, without waiting. An expired webhook goes on from the oldest event kept.
        Server key only.
        """
        return self._fetch(models.WebhookStatus, "POST", f"/v1/webhooks/{segment(name)}/retry")
