// Generated from the OpenAPI document by `make clients`. Do not edit.

import type { Caller, CallOptions } from "../calls.js";
import { postSegment, segment, tagSegment } from "../ids.js";
import type { Paged } from "../pages.js";
import type * as api from "./types.js";

/** One method for each operation of the API. */
export abstract class Operations {
  protected abstract readonly caller: Caller;

  /**
   * Answers 200 while the process runs.
   *
   * Needs no credential.
   *
   * `GET /healthz`
   */
  checkAlive(options?: CallOptions): Promise<api.Health> {
    return this.caller.json({ method: "GET", path: () => `/healthz`, isPublic: true }, options);
  }

  /**
   * Get a post's file from local disk, or a `Range` of it.
   *
   * Use the URL that a page gave.
   *
   * Needs no credential.
   *
   * `GET /media/{name}`
   */
  getFile(name: string, options?: api.GetFileParameters & CallOptions): Promise<Response> {
    return this.caller.response({ method: "GET", path: () => `/media/${segment(name)}`, headers: { range: "Range", ifNoneMatch: "If-None-Match" }, isPublic: true }, options);
  }

  /**
   * Get the whole site's measurements, in Prometheus's text format.
   *
   * Server key only.
   *
   * `GET /metrics`
   */
  getMetrics(options?: CallOptions): Promise<string> {
    return this.caller.text({ method: "GET", path: () => `/metrics` }, options);
  }

  /**
   * Answers 200 while feeds can be read, which takes PostgreSQL alone, and 503 otherwise.
   *
   * Needs no credential.
   *
   * `GET /readyz`
   */
  checkReady(options?: CallOptions): Promise<api.Health> {
    return this.caller.json({ method: "GET", path: () => `/readyz`, isPublic: true }, options);
  }

  /**
   * Get the profiles that the viewer may see among these.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/accounts`
   */
  getAccounts(options: api.GetAccountsParameters & CallOptions): Paged<api.ProfilePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/accounts`, query: ["ids"] }, options);
  }

  /**
   * List a group's admins, latest first.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/accounts/{group}/admins`
   */
  listAdmins(group: string, options?: api.ListAdminsParameters & CallOptions): Paged<api.ProfilePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/accounts/${segment(group)}/admins`, query: ["limit", "cursor"] }, options);
  }

  /**
   * Let an account act as the group.
   *
   * This does not make it a member.
   *
   * Made as an account, with the `engage` scope, or by the server key alone.
   *
   * `PUT /v1/accounts/{group}/admins/{admin}`
   */
  addAdmin(group: string, admin: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/accounts/${segment(group)}/admins/${segment(admin)}` }, options);
  }

  /**
   * Remove an admin, who stays a member if it is one.
   *
   * Made as an account, with the `engage` scope, or by the server key alone.
   *
   * `DELETE /v1/accounts/{group}/admins/{admin}`
   */
  removeAdmin(group: string, admin: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/accounts/${segment(group)}/admins/${segment(admin)}` }, options);
  }

  /**
   * Take a post off a group's timeline.
   *
   * It stays on its other timelines.
   *
   * Made as an account, with the `engage` scope, or by the server key alone.
   *
   * `DELETE /v1/accounts/{group}/posts/{post}`
   */
  removeFromGroup(group: string, post: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/accounts/${segment(group)}/posts/${postSegment(post)}` }, options);
  }

  /**
   * Get a profile.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/accounts/{id}`
   */
  getAccount(id: string, options?: CallOptions): Promise<api.Profile> {
    return this.caller.json({ method: "GET", path: () => `/v1/accounts/${segment(id)}` }, options);
  }

  /**
   * Create (201) or update an account.
   *
   * Server key only.
   *
   * `PUT /v1/accounts/{id}`
   */
  saveAccount(id: string, options?: api.ProfileChanges & CallOptions): Promise<api.Profile> {
    return this.caller.json({ method: "PUT", path: () => `/v1/accounts/${segment(id)}`, hasBody: true }, options);
  }

  /**
   * Hide an account and revoke its tokens at once, then erase its data.
   *
   * Server key only.
   *
   * `DELETE /v1/accounts/{id}`
   */
  eraseAccount(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/accounts/${segment(id)}` }, options);
  }

  /**
   * Have an account block another, as a moderator.
   *
   * Server key only.
   *
   * `PUT /v1/accounts/{id}/blocks/{target}`
   */
  addBlock(id: string, target: string, options?: api.ModerationReason & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/accounts/${segment(id)}/blocks/${segment(target)}`, hasBody: true }, options);
  }

  /**
   * Remove an account's block of another, as a moderator.
   *
   * Server key only.
   *
   * `DELETE /v1/accounts/{id}/blocks/{target}`
   */
  removeBlock(id: string, target: string, options?: api.RemoveBlockParameters & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/accounts/${segment(id)}/blocks/${segment(target)}`, query: ["reason"] }, options);
  }

  /**
   * List an account's followers, latest first.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/accounts/{id}/followers`
   */
  listFollowers(id: string, options?: api.ListFollowersParameters & CallOptions): Paged<api.ProfilePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/accounts/${segment(id)}/followers`, query: ["limit", "cursor", "kind"] }, options);
  }

  /**
   * List the accounts that an account follows, latest first.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/accounts/{id}/following`
   */
  listFollowing(id: string, options?: api.ListFollowingParameters & CallOptions): Paged<api.ProfilePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/accounts/${segment(id)}/following`, query: ["limit", "cursor", "kind"] }, options);
  }

  /**
   * Put a notification of the app's own in an account's inbox.
   *
   * Server key only.
   *
   * `POST /v1/accounts/{id}/notifications`
   */
  notify(id: string, options: api.OwnNotification & api.NotifyParameters & CallOptions): Promise<api.NotificationSent> {
    return this.caller.json({ method: "POST", path: () => `/v1/accounts/${segment(id)}/notifications`, headers: { idempotencyKey: "Idempotency-Key" }, hasBody: true }, options);
  }

  /**
   * List the posts and reposts on an account's or a group's timeline, newest first.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/accounts/{id}/posts`
   */
  listAccountPosts(id: string, options?: api.ListAccountPostsParameters & CallOptions): Paged<api.PostPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/accounts/${segment(id)}/posts`, query: ["limit", "cursor", "include", "types"] }, options);
  }

  /**
   * Hide an account, refuse its writes and close the reports on it.
   *
   * Server key only.
   *
   * `PUT /v1/accounts/{id}/suspension`
   */
  suspendAccount(id: string, options?: api.SuspensionRequest & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/accounts/${segment(id)}/suspension`, hasBody: true }, options);
  }

  /**
   * End a suspension.
   *
   * Server key only.
   *
   * `DELETE /v1/accounts/{id}/suspension`
   */
  restoreAccount(id: string, options?: api.RestoreAccountParameters & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/accounts/${segment(id)}/suspension`, query: ["reason"] }, options);
  }

  /**
   * Issue a user token.
   *
   * Server key only.
   *
   * `POST /v1/accounts/{id}/tokens`
   */
  issueToken(id: string, options?: api.TokenRequest & CallOptions): Promise<api.IssuedToken> {
    return this.caller.json({ method: "POST", path: () => `/v1/accounts/${segment(id)}/tokens`, hasBody: true }, options);
  }

  /**
   * Revoke every token issued so far, here or by the app's backend.
   *
   * Server key only.
   *
   * `DELETE /v1/accounts/{id}/tokens`
   */
  revokeTokens(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/accounts/${segment(id)}/tokens` }, options);
  }

  /**
   * List what moderators and the server key have done, latest first.
   *
   * Server key only.
   *
   * `GET /v1/audit-log`
   */
  listAuditLog(options?: api.ListAuditLogParameters & CallOptions): Paged<api.LogPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/audit-log`, query: ["limit", "cursor"] }, options);
  }

  /**
   * List what has happened, oldest first and without gaps.
   *
   * Server key only.
   *
   * `GET /v1/events`
   */
  listEvents(options?: api.ListEventsParameters & CallOptions): Paged<api.EventPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/events`, query: ["limit", "cursor"] }, options);
  }

  /**
   * List blocked accounts, latest first.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/blocks`
   */
  listBlocks(options?: api.ListBlocksParameters & CallOptions): Paged<api.ProfilePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/me/blocks`, query: ["limit", "cursor"] }, options);
  }

  /**
   * Block an account.
   *
   * This ends follows and requests in both directions.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/blocks/{id}`
   */
  block(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/me/blocks/${segment(id)}` }, options);
  }

  /**
   * Unblock an account.
   *
   * Follows are not restored.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/blocks/{id}`
   */
  unblock(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/blocks/${segment(id)}` }, options);
  }

  /**
   * Download all of the account's own data, even while it is suspended.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/export`
   */
  exportOwnData(options?: CallOptions): Promise<api.PersonalData> {
    return this.caller.json({ method: "GET", path: () => `/v1/me/export` }, options);
  }

  /**
   * Get a page of the home feed.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/feed`
   */
  getFeed(options?: api.GetFeedParameters & CallOptions): Paged<api.FeedPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/me/feed`, query: ["limit", "cursor", "include", "types", "aggregate_key", "order", "explain", "since"] }, options);
  }

  /**
   * Publish a post or a reply.
   *
   * When this call returns, the post is on disk.
   *
   * Made as an account, with the `publish` scope.
   *
   * `POST /v1/me/feed`
   */
  publish(options: api.Draft & api.PublishParameters & CallOptions): Promise<api.Published> {
    return this.caller.json({ method: "POST", path: () => `/v1/me/feed`, headers: { idempotencyKey: "Idempotency-Key" }, hasBody: true }, options);
  }

  /**
   * Count other accounts' new posts, up to 100.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/feed/new`
   */
  countNew(options: api.CountNewParameters & CallOptions): Promise<api.NewCount> {
    return this.caller.json({ method: "GET", path: () => `/v1/me/feed/new`, query: ["since", "types", "aggregate_key"] }, options);
  }

  /**
   * List the accounts that have asked to follow, latest first.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/follow-requests`
   */
  listFollowRequests(options?: api.ListFollowRequestsParameters & CallOptions): Paged<api.ProfilePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/me/follow-requests`, query: ["limit", "cursor"] }, options);
  }

  /**
   * Accept a request to follow.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/follow-requests/{id}`
   */
  acceptFollowRequest(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/me/follow-requests/${segment(id)}` }, options);
  }

  /**
   * Reject a request to follow.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/follow-requests/{id}`
   */
  rejectFollowRequest(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/follow-requests/${segment(id)}` }, options);
  }

  /**
   * Remove a follower, who may follow or ask again.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/followers/{id}`
   */
  removeFollower(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/followers/${segment(id)}` }, options);
  }

  /**
   * Follow an account, or ask to if it is private.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/following/{id}`
   */
  follow(id: string, options?: CallOptions): Promise<api.Profile> {
    return this.caller.json({ method: "PUT", path: () => `/v1/me/following/${segment(id)}` }, options);
  }

  /**
   * Stop following an account, or withdraw the request.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/following/{id}`
   */
  unfollow(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/following/${segment(id)}` }, options);
  }

  /**
   * Get a page of ranked posts from within and beyond the viewer's follows.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/for-you`
   */
  getForYou(options?: api.GetForYouParameters & CallOptions): Paged<api.ForYouPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/me/for-you`, query: ["limit", "cursor", "include"] }, options);
  }

  /**
   * Hide a post that the account may see.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/hidden/{post}`
   */
  hide(post: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/me/hidden/${postSegment(post)}` }, options);
  }

  /**
   * Unhide a post, even if it can no longer be seen.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/hidden/{post}`
   */
  unhide(post: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/hidden/${postSegment(post)}` }, options);
  }

  /**
   * List the posts that the account has liked, latest like first.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/likes`
   */
  listLiked(options?: api.ListLikedParameters & CallOptions): Paged<api.PostPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/me/likes`, query: ["limit", "cursor", "include"] }, options);
  }

  /**
   * Like a post that the account may see.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/likes/{post}`
   */
  like(post: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/me/likes/${postSegment(post)}` }, options);
  }

  /**
   * Unlike a post, even if it can no longer be seen.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/likes/{post}`
   */
  unlike(post: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/likes/${postSegment(post)}` }, options);
  }

  /**
   * List muted accounts, latest first.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/mutes`
   */
  listMutes(options?: api.ListMutesParameters & CallOptions): Paged<api.ProfilePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/me/mutes`, query: ["limit", "cursor"] }, options);
  }

  /**
   * Keep an account out of the home feed, permanently or until a given time.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/mutes/{id}`
   */
  mute(id: string, options?: api.MuteOptions & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/me/mutes/${segment(id)}`, hasBody: true }, options);
  }

  /**
   * Unmute an account.
   *
   * Its posts return to the home feed.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/mutes/{id}`
   */
  unmute(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/mutes/${segment(id)}` }, options);
  }

  /**
   * List the account's notifications, latest first.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/notifications`
   */
  listNotifications(options?: api.ListNotificationsParameters & CallOptions): Paged<api.InboxPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/me/notifications`, query: ["limit", "cursor", "include", "types"] }, options);
  }

  /**
   * Mark one item as read.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/notifications/{id}/read`
   */
  markRead(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/me/notifications/${segment(id)}/read` }, options);
  }

  /**
   * Mark as read what had arrived by the time of a page, and nothing later.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/notifications/read`
   */
  markAllRead(options: api.ReadThrough & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/me/notifications/read`, hasBody: true }, options);
  }

  /**
   * Count the unread items of the list.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/notifications/unread`
   */
  countUnread(options?: CallOptions): Promise<api.UnreadCount> {
    return this.caller.json({ method: "GET", path: () => `/v1/me/notifications/unread` }, options);
  }

  /**
   * Repost a public post of a public account.
   *
   * Returns the repost's own id.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/reposts/{post}`
   */
  repost(post: string, options?: CallOptions): Promise<api.Published> {
    return this.caller.json({ method: "PUT", path: () => `/v1/me/reposts/${postSegment(post)}` }, options);
  }

  /**
   * Undo a repost, even if the original can no longer be seen.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/reposts/{post}`
   */
  unrepost(post: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/reposts/${postSegment(post)}` }, options);
  }

  /**
   * List the posts that the account has saved, latest save first.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/saves`
   */
  listSaved(options?: api.ListSavedParameters & CallOptions): Paged<api.PostPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/me/saves`, query: ["limit", "cursor", "include"] }, options);
  }

  /**
   * Save a post that the account may see.
   *
   * Made as an account, with the `engage` scope.
   *
   * `PUT /v1/me/saves/{post}`
   */
  save(post: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/me/saves/${postSegment(post)}` }, options);
  }

  /**
   * Unsave a post, even if it can no longer be seen.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/saves/{post}`
   */
  unsave(post: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/saves/${postSegment(post)}` }, options);
  }

  /**
   * Say that these posts were on the screen, so that a ranked feed puts them lower.
   *
   * Made as an account, with the `engage` scope.
   *
   * `POST /v1/me/seen`
   */
  markSeen(options: api.Seen & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "POST", path: () => `/v1/me/seen`, hasBody: true }, options);
  }

  /**
   * List accounts to follow, the best first.
   *
   * Made as an account, with the `read` scope.
   *
   * `GET /v1/me/suggestions`
   */
  listSuggestions(options?: api.ListSuggestionsParameters & CallOptions): Paged<api.SuggestionPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/me/suggestions`, query: ["limit", "cursor", "kind"] }, options);
  }

  /**
   * Never suggest an account again.
   *
   * Made as an account, with the `engage` scope.
   *
   * `DELETE /v1/me/suggestions/{id}`
   */
  dismissSuggestion(id: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/me/suggestions/${segment(id)}` }, options);
  }

  /**
   * Get a URL to upload a picture or a video to, and the id to publish it by.
   *
   * Made as an account, with the `publish` scope.
   *
   * `POST /v1/media`
   */
  beginUpload(options: api.UploadRequest & CallOptions): Promise<api.UploadCreated> {
    return this.caller.json({ method: "POST", path: () => `/v1/media`, hasBody: true }, options);
  }

  /**
   * Get the posts that the viewer may see among these.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/posts`
   */
  getPosts(options: api.GetPostsParameters & CallOptions): Paged<api.PostPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/posts`, query: ["ids", "include"] }, options);
  }

  /**
   * Get a post.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/posts/{id}`
   */
  getPost(id: string, options?: api.GetPostParameters & CallOptions): Promise<api.Item> {
    return this.caller.json({ method: "GET", path: () => `/v1/posts/${postSegment(id)}`, query: ["include"] }, options);
  }

  /**
   * Publish (201) or edit the post that `ext:ID` names.
   *
   * The same body changes nothing.
   *
   * Server key only, as an account.
   *
   * `PUT /v1/posts/{id}`
   */
  upsertPost(id: string, options: api.Draft & api.UpsertPostParameters & CallOptions): Promise<api.Item> {
    return this.caller.json({ method: "PUT", path: () => `/v1/posts/${postSegment(id)}`, query: ["include"], hasBody: true }, options);
  }

  /**
   * Edit a post, as its author or with the server key.
   *
   * Its place and audience stay.
   *
   * Made as an account, with the `publish` scope, or by the server key alone.
   *
   * `PATCH /v1/posts/{id}`
   */
  editPost(id: string, options?: api.Changes & api.EditPostParameters & CallOptions): Promise<api.Item> {
    return this.caller.json({ method: "PATCH", path: () => `/v1/posts/${postSegment(id)}`, query: ["include"], hasBody: true }, options);
  }

  /**
   * Delete a post.
   *
   * Its author may, and for a reply the author or a group of the first post.
   *
   * The server key on its own acts as a moderator: it closes the post's reports, and is logged.
   *
   * Made as an account, with the `publish` scope, or by the server key alone.
   *
   * `DELETE /v1/posts/{id}`
   */
  deletePost(id: string, options?: api.DeletePostParameters & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/posts/${postSegment(id)}`, query: ["reason"] }, options);
  }

  /**
   * List the accounts that like a post, latest first.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/posts/{id}/likes`
   */
  listLikes(id: string, options?: api.ListLikesParameters & CallOptions): Paged<api.ProfilePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/posts/${postSegment(id)}/likes`, query: ["limit", "cursor"] }, options);
  }

  /**
   * List the replies under a post, oldest first.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/posts/{id}/replies`
   */
  listReplies(id: string, options?: api.ListRepliesParameters & CallOptions): Paged<api.PostPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/posts/${postSegment(id)}/replies`, query: ["limit", "cursor", "include", "parent"] }, options);
  }

  /**
   * Hide a post and its media from everyone, and close its reports.
   *
   * Server key only.
   *
   * `PUT /v1/posts/{id}/takedown`
   */
  takeDownPost(id: string, options?: api.ModerationReason & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/posts/${postSegment(id)}/takedown`, hasBody: true }, options);
  }

  /**
   * Undo a takedown.
   *
   * Server key only.
   *
   * `DELETE /v1/posts/{id}/takedown`
   */
  restorePost(id: string, options?: api.RestorePostParameters & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/posts/${postSegment(id)}/takedown`, query: ["reason"] }, options);
  }

  /**
   * List open reports by their subject, the most reported first.
   *
   * Server key only.
   *
   * `GET /v1/reports`
   */
  listReports(options?: api.ListReportsParameters & CallOptions): Paged<api.CasePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/reports`, query: ["limit", "cursor"] }, options);
  }

  /**
   * Report a post or an account.
   *
   * A block does not stop it, and a repeat counts once.
   *
   * Made as an account, with the `engage` scope.
   *
   * `POST /v1/reports`
   */
  report(options: api.ReportRequest & CallOptions): Promise<api.ReportCreated> {
    return this.caller.json({ method: "POST", path: () => `/v1/reports`, hasBody: true }, options);
  }

  /**
   * Dismiss a case, which is an item of the list of reports.
   *
   * Server key only.
   *
   * `DELETE /v1/reports/{case}`
   */
  dismissReports(caseId: string, options?: api.DismissReportsParameters & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/reports/${segment(caseId)}`, query: ["reason"] }, options);
  }

  /**
   * Search accounts.
   *
   * An exact id is first, and the rest are in alphabetical order.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/search/accounts`
   */
  searchAccounts(options: api.SearchAccountsParameters & CallOptions): Paged<api.ProfilePage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/search/accounts`, query: ["q", "kind", "limit", "cursor"] }, options);
  }

  /**
   * Search posts and replies, newest first.
   *
   * The server key alone finds public ones.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/search/posts`
   */
  searchPosts(options: api.SearchPostsParameters & CallOptions): Paged<api.PostPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/search/posts`, query: ["q", "author", "tag", "types", "limit", "cursor", "include"] }, options);
  }

  /**
   * List the tags that may not trend, the latest first.
   *
   * Server key only.
   *
   * `GET /v1/struck-tags`
   */
  listStruckTags(options?: api.ListStruckTagsParameters & CallOptions): Paged<api.StruckTagPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/struck-tags`, query: ["limit", "cursor"] }, options);
  }

  /**
   * Keep a tag from trending.
   *
   * Its posts can still be found.
   *
   * Server key only.
   *
   * `PUT /v1/struck-tags/{tag}`
   */
  strikeTag(tag: string, options?: api.ModerationReason & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "PUT", path: () => `/v1/struck-tags/${tagSegment(tag)}`, hasBody: true }, options);
  }

  /**
   * Let a tag trend again.
   *
   * Server key only.
   *
   * `DELETE /v1/struck-tags/{tag}`
   */
  restoreTag(tag: string, options?: api.RestoreTagParameters & CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/struck-tags/${tagSegment(tag)}`, query: ["reason"] }, options);
  }

  /**
   * List a tag's posts and replies, newest first.
   *
   * The server key alone finds public ones.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/tags/{tag}/posts`
   */
  listTagPosts(tag: string, options?: api.ListTagPostsParameters & CallOptions): Paged<api.PostPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/tags/${tagSegment(tag)}/posts`, query: ["limit", "cursor", "include"] }, options);
  }

  /**
   * List the public posts that many different accounts engage with now.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/trending/posts`
   */
  listTrendingPosts(options?: api.ListTrendingPostsParameters & CallOptions): Paged<api.PostPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/trending/posts`, query: ["limit", "cursor", "include"] }, options);
  }

  /**
   * List the tags that more accounts use now than usual.
   *
   * Made as an account, with the `read` scope, or by the server key alone.
   *
   * `GET /v1/trending/tags`
   */
  listTrendingTags(options?: api.ListTrendingTagsParameters & CallOptions): Paged<api.TrendingTagPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/trending/tags`, query: ["limit", "cursor"] }, options);
  }

  /**
   * List the webhooks, oldest first.
   *
   * Server key only.
   *
   * `GET /v1/webhooks`
   */
  listWebhooks(options?: api.ListWebhooksParameters & CallOptions): Paged<api.WebhookPage> {
    return this.caller.pages({ method: "GET", path: () => `/v1/webhooks`, query: ["limit", "cursor"] }, options);
  }

  /**
   * Get a webhook's state.
   *
   * Server key only.
   *
   * `GET /v1/webhooks/{name}`
   */
  getWebhook(name: string, options?: CallOptions): Promise<api.WebhookStatus> {
    return this.caller.json({ method: "GET", path: () => `/v1/webhooks/${segment(name)}` }, options);
  }

  /**
   * Create or change a webhook.
   *
   * A new one gets the events that come after this call.
   *
   * Server key only.
   *
   * `PUT /v1/webhooks/{name}`
   */
  saveWebhook(name: string, options: api.WebhookSettings & CallOptions): Promise<api.SavedWebhook> {
    return this.caller.json({ method: "PUT", path: () => `/v1/webhooks/${segment(name)}`, hasBody: true }, options);
  }

  /**
   * Remove a webhook.
   *
   * Server key only.
   *
   * `DELETE /v1/webhooks/{name}`
   */
  deleteWebhook(name: string, options?: CallOptions): Promise<void> {
    return this.caller.nothing({ method: "DELETE", path: () => `/v1/webhooks/${segment(name)}` }, options);
  }

  /**
   * Send now, without waiting.
   *
   * An expired webhook goes on from the oldest event kept.
   *
   * Server key only.
   *
   * `POST /v1/webhooks/{name}/retry`
   */
  retryWebhook(name: string, options?: CallOptions): Promise<api.WebhookStatus> {
    return this.caller.json({ method: "POST", path: () => `/v1/webhooks/${segment(name)}/retry` }, options);
  }
}
