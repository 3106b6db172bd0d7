import type { Caller, CallOptions } from "../calls.js";
import type { Paged } from "../pages.js";
import type * as api from "./types.js";
/** One method for each operation of the API. */
export declare abstract class Operations {
    protected abstract readonly caller: Caller;
    /**
     * Answers 200 while the process runs.
     *
     * Needs no credential.
     *
     * `GET /healthz`
     */
    checkAlive(options?: CallOptions): Promise<api.Health>;
    /**
     * Get a post's file from local disk, or a `Range` of it.
     *
     * Use the URL that a page gave.
     *
     * Needs no credential.
     *
     * `GET /media/{name}`
     */
    getFile(name: string, options?: api.GetFileParameters & CallOptions): Promise<Response>;
    /**
     * Get the whole site's measurements, in Prometheus's text format.
     *
     * Server key only.
     *
     * `GET /metrics`
     */
    getMetrics(options?: CallOptions): Promise<string>;
    /**
     * Answers 200 while feeds can be read, which takes PostgreSQL alone, and 503 otherwise.
     *
     * Needs no credential.
     *
     * `GET /readyz`
     */
    checkReady(options?: CallOptions): Promise<api.Health>;
    /**
     * Get the profiles that the viewer may see among these.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/accounts`
     */
    getAccounts(options: api.GetAccountsParameters & CallOptions): Paged<api.ProfilePage>;
    /**
     * List a group's admins, latest first.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/accounts/{group}/admins`
     */
    listAdmins(group: string, options?: api.ListAdminsParameters & CallOptions): Paged<api.ProfilePage>;
    /**
     * Let an account act as the group.
     *
     * This does not make it a member.
     *
     * Made as an account, with the `engage` scope, or by the server key alone.
     *
     * `PUT /v1/accounts/{group}/admins/{admin}`
     */
    addAdmin(group: string, admin: string, options?: CallOptions): Promise<void>;
    /**
     * Remove an admin, who stays a member if it is one.
     *
     * Made as an account, with the `engage` scope, or by the server key alone.
     *
     * `DELETE /v1/accounts/{group}/admins/{admin}`
     */
    removeAdmin(group: string, admin: string, options?: CallOptions): Promise<void>;
    /**
     * Take a post off a group's timeline.
     *
     * It stays on its other timelines.
     *
     * Made as an account, with the `engage` scope, or by the server key alone.
     *
     * `DELETE /v1/accounts/{group}/posts/{post}`
     */
    removeFromGroup(group: string, post: string, options?: CallOptions): Promise<void>;
    /**
     * Get a profile.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/accounts/{id}`
     */
    getAccount(id: string, options?: CallOptions): Promise<api.Profile>;
    /**
     * Create (201) or update an account.
     *
     * Server key only.
     *
     * `PUT /v1/accounts/{id}`
     */
    saveAccount(id: string, options?: api.ProfileChanges & CallOptions): Promise<api.Profile>;
    /**
     * Hide an account and revoke its tokens at once, then erase its data.
     *
     * Server key only.
     *
     * `DELETE /v1/accounts/{id}`
     */
    eraseAccount(id: string, options?: CallOptions): Promise<void>;
    /**
     * Have an account block another, as a moderator.
     *
     * Server key only.
     *
     * `PUT /v1/accounts/{id}/blocks/{target}`
     */
    addBlock(id: string, target: string, options?: api.ModerationReason & CallOptions): Promise<void>;
    /**
     * Remove an account's block of another, as a moderator.
     *
     * Server key only.
     *
     * `DELETE /v1/accounts/{id}/blocks/{target}`
     */
    removeBlock(id: string, target: string, options?: api.RemoveBlockParameters & CallOptions): Promise<void>;
    /**
     * List an account's followers, latest first.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/accounts/{id}/followers`
     */
    listFollowers(id: string, options?: api.ListFollowersParameters & CallOptions): Paged<api.ProfilePage>;
    /**
     * List the accounts that an account follows, latest first.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/accounts/{id}/following`
     */
    listFollowing(id: string, options?: api.ListFollowingParameters & CallOptions): Paged<api.ProfilePage>;
    /**
     * Put a notification of the app's own in an account's inbox.
     *
     * Server key only.
     *
     * `POST /v1/accounts/{id}/notifications`
     */
    notify(id: string, options: api.OwnNotification & api.NotifyParameters & CallOptions): Promise<api.NotificationSent>;
    /**
     * List the posts and reposts on an account's or a group's timeline, newest first.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/accounts/{id}/posts`
     */
    listAccountPosts(id: string, options?: api.ListAccountPostsParameters & CallOptions): Paged<api.PostPage>;
    /**
     * Hide an account, refuse its writes and close the reports on it.
     *
     * Server key only.
     *
     * `PUT /v1/accounts/{id}/suspension`
     */
    suspendAccount(id: string, options?: api.SuspensionRequest & CallOptions): Promise<void>;
    /**
     * End a suspension.
     *
     * Server key only.
     *
     * `DELETE /v1/accounts/{id}/suspension`
     */
    restoreAccount(id: string, options?: api.RestoreAccountParameters & CallOptions): Promise<void>;
    /**
     * Issue a user token.
     *
     * Server key only.
     *
     * `POST /v1/accounts/{id}/tokens`
     */
    issueToken(id: string, options?: api.TokenRequest & CallOptions): Promise<api.IssuedToken>;
    /**
     * Revoke every token issued so far, here or by the app's backend.
     *
     * Server key only.
     *
     * `DELETE /v1/accounts/{id}/tokens`
     */
    revokeTokens(id: string, options?: CallOptions): Promise<void>;
    /**
     * List what moderators and the server key have done, latest first.
     *
     * Server key only.
     *
     * `GET /v1/audit-log`
     */
    listAuditLog(options?: api.ListAuditLogParameters & CallOptions): Paged<api.LogPage>;
    /**
     * List what has happened, oldest first and without gaps.
     *
     * Server key only.
     *
     * `GET /v1/events`
     */
    listEvents(options?: api.ListEventsParameters & CallOptions): Paged<api.EventPage>;
    /**
     * List blocked accounts, latest first.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/blocks`
     */
    listBlocks(options?: api.ListBlocksParameters & CallOptions): Paged<api.ProfilePage>;
    /**
     * Block an account.
     *
     * This ends follows and requests in both directions.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/blocks/{id}`
     */
    block(id: string, options?: CallOptions): Promise<void>;
    /**
     * Unblock an account.
     *
     * Follows are not restored.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/blocks/{id}`
     */
    unblock(id: string, options?: CallOptions): Promise<void>;
    /**
     * Download all of the account's own data, even while it is suspended.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/export`
     */
    exportOwnData(options?: CallOptions): Promise<api.PersonalData>;
    /**
     * Get a page of the home feed.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/feed`
     */
    getFeed(options?: api.GetFeedParameters & CallOptions): Paged<api.FeedPage>;
    /**
     * Publish a post or a reply.
     *
     * When this call returns, the post is on disk.
     *
     * Made as an account, with the `publish` scope.
     *
     * `POST /v1/me/feed`
     */
    publish(options: api.Draft & api.PublishParameters & CallOptions): Promise<api.Published>;
    /**
     * Count other accounts' new posts, up to 100.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/feed/new`
     */
    countNew(options: api.CountNewParameters & CallOptions): Promise<api.NewCount>;
    /**
     * List the accounts that have asked to follow, latest first.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/follow-requests`
     */
    listFollowRequests(options?: api.ListFollowRequestsParameters & CallOptions): Paged<api.ProfilePage>;
    /**
     * Accept a request to follow.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/follow-requests/{id}`
     */
    acceptFollowRequest(id: string, options?: CallOptions): Promise<void>;
    /**
     * Reject a request to follow.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/follow-requests/{id}`
     */
    rejectFollowRequest(id: string, options?: CallOptions): Promise<void>;
    /**
     * Remove a follower, who may follow or ask again.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/followers/{id}`
     */
    removeFollower(id: string, options?: CallOptions): Promise<void>;
    /**
     * Follow an account, or ask to if it is private.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/following/{id}`
     */
    follow(id: string, options?: CallOptions): Promise<api.Profile>;
    /**
     * Stop following an account, or withdraw the request.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/following/{id}`
     */
    unfollow(id: string, options?: CallOptions): Promise<void>;
    /**
     * Get a page of ranked posts from within and beyond the viewer's follows.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/for-you`
     */
    getForYou(options?: api.GetForYouParameters & CallOptions): Paged<api.ForYouPage>;
    /**
     * Hide a post that the account may see.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/hidden/{post}`
     */
    hide(post: string, options?: CallOptions): Promise<void>;
    /**
     * Unhide a post, even if it can no longer be seen.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/hidden/{post}`
     */
    unhide(post: string, options?: CallOptions): Promise<void>;
    /**
     * List the posts that the account has liked, latest like first.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/likes`
     */
    listLiked(options?: api.ListLikedParameters & CallOptions): Paged<api.PostPage>;
    /**
     * Like a post that the account may see.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/likes/{post}`
     */
    like(post: string, options?: CallOptions): Promise<void>;
    /**
     * Unlike a post, even if it can no longer be seen.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/likes/{post}`
     */
    unlike(post: string, options?: CallOptions): Promise<void>;
    /**
     * List muted accounts, latest first.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/mutes`
     */
    listMutes(options?: api.ListMutesParameters & CallOptions): Paged<api.ProfilePage>;
    /**
     * Keep an account out of the home feed, permanently or until a given time.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/mutes/{id}`
     */
    mute(id: string, options?: api.MuteOptions & CallOptions): Promise<void>;
    /**
     * Unmute an account.
     *
     * Its posts return to the home feed.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/mutes/{id}`
     */
    unmute(id: string, options?: CallOptions): Promise<void>;
    /**
     * List the account's notifications, latest first.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/notifications`
     */
    listNotifications(options?: api.ListNotificationsParameters & CallOptions): Paged<api.InboxPage>;
    /**
     * Mark one item as read.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/notifications/{id}/read`
     */
    markRead(id: string, options?: CallOptions): Promise<void>;
    /**
     * Mark as read what had arrived by the time of a page, and nothing later.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/notifications/read`
     */
    markAllRead(options: api.ReadThrough & CallOptions): Promise<void>;
    /**
     * Count the unread items of the list.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/notifications/unread`
     */
    countUnread(options?: CallOptions): Promise<api.UnreadCount>;
    /**
     * Repost a public post of a public account.
     *
     * Returns the repost's own id.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/reposts/{post}`
     */
    repost(post: string, options?: CallOptions): Promise<api.Published>;
    /**
     * Undo a repost, even if the original can no longer be seen.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/reposts/{post}`
     */
    unrepost(post: string, options?: CallOptions): Promise<void>;
    /**
     * List the posts that the account has saved, latest save first.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/saves`
     */
    listSaved(options?: api.ListSavedParameters & CallOptions): Paged<api.PostPage>;
    /**
     * Save a post that the account may see.
     *
     * Made as an account, with the `engage` scope.
     *
     * `PUT /v1/me/saves/{post}`
     */
    save(post: string, options?: CallOptions): Promise<void>;
    /**
     * Unsave a post, even if it can no longer be seen.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/saves/{post}`
     */
    unsave(post: string, options?: CallOptions): Promise<void>;
    /**
     * Say that these posts were on the screen, so that a ranked feed puts them lower.
     *
     * Made as an account, with the `engage` scope.
     *
     * `POST /v1/me/seen`
     */
    markSeen(options: api.Seen & CallOptions): Promise<void>;
    /**
     * List accounts to follow, the best first.
     *
     * Made as an account, with the `read` scope.
     *
     * `GET /v1/me/suggestions`
     */
    listSuggestions(options?: api.ListSuggestionsParameters & CallOptions): Paged<api.SuggestionPage>;
    /**
     * Never suggest an account again.
     *
     * Made as an account, with the `engage` scope.
     *
     * `DELETE /v1/me/suggestions/{id}`
     */
    dismissSuggestion(id: string, options?: CallOptions): Promise<void>;
    /**
     * Get a URL to upload a picture or a video to, and the id to publish it by.
     *
     * Made as an account, with the `publish` scope.
     *
     * `POST /v1/media`
     */
    beginUpload(options: api.UploadRequest & CallOptions): Promise<api.UploadCreated>;
    /**
     * Get the posts that the viewer may see among these.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/posts`
     */
    getPosts(options: api.GetPostsParameters & CallOptions): Paged<api.PostPage>;
    /**
     * Get a post.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/posts/{id}`
     */
    getPost(id: string, options?: api.GetPostParameters & CallOptions): Promise<api.Item>;
    /**
     * Publish (201) or edit the post that `ext:ID` names.
     *
     * The same body changes nothing.
     *
     * Server key only, as an account.
     *
     * `PUT /v1/posts/{id}`
     */
    upsertPost(id: string, options: api.Draft & api.UpsertPostParameters & CallOptions): Promise<api.Item>;
    /**
     * Edit a post, as its author or with the server key.
     *
     * Its place and audience stay.
     *
     * Made as an account, with the `publish` scope, or by the server key alone.
     *
     * `PATCH /v1/posts/{id}`
     */
    editPost(id: string, options?: api.Changes & api.EditPostParameters & CallOptions): Promise<api.Item>;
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
    deletePost(id: string, options?: api.DeletePostParameters & CallOptions): Promise<void>;
    /**
     * List the accounts that like a post, latest first.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/posts/{id}/likes`
     */
    listLikes(id: string, options?: api.ListLikesParameters & CallOptions): Paged<api.ProfilePage>;
    /**
     * List the replies under a post, oldest first.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/posts/{id}/replies`
     */
    listReplies(id: string, options?: api.ListRepliesParameters & CallOptions): Paged<api.PostPage>;
    /**
     * Hide a post and its media from everyone, and close its reports.
     *
     * Server key only.
     *
     * `PUT /v1/posts/{id}/takedown`
     */
    takeDownPost(id: string, options?: api.ModerationReason & CallOptions): Promise<void>;
    /**
     * Undo a takedown.
     *
     * Server key only.
     *
     * `DELETE /v1/posts/{id}/takedown`
     */
    restorePost(id: string, options?: api.RestorePostParameters & CallOptions): Promise<void>;
    /**
     * List open reports by their subject, the most reported first.
     *
     * Server key only.
     *
     * `GET /v1/reports`
     */
    listReports(options?: api.ListReportsParameters & CallOptions): Paged<api.CasePage>;
    /**
     * Report a post or an account.
     *
     * A block does not stop it, and a repeat counts once.
     *
     * Made as an account, with the `engage` scope.
     *
     * `POST /v1/reports`
     */
    report(options: api.ReportRequest & CallOptions): Promise<api.ReportCreated>;
    /**
     * Dismiss a case, which is an item of the list of reports.
     *
     * Server key only.
     *
     * `DELETE /v1/reports/{case}`
     */
    dismissReports(caseId: string, options?: api.DismissReportsParameters & CallOptions): Promise<void>;
    /**
     * Search accounts.
     *
     * An exact id is first, and the rest are in alphabetical order.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/search/accounts`
     */
    searchAccounts(options: api.SearchAccountsParameters & CallOptions): Paged<api.ProfilePage>;
    /**
     * Search posts and replies, newest first.
     *
     * The server key alone finds public ones.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/search/posts`
     */
    searchPosts(options: api.SearchPostsParameters & CallOptions): Paged<api.PostPage>;
    /**
     * List the tags that may not trend, the latest first.
     *
     * Server key only.
     *
     * `GET /v1/struck-tags`
     */
    listStruckTags(options?: api.ListStruckTagsParameters & CallOptions): Paged<api.StruckTagPage>;
    /**
     * Keep a tag from trending.
     *
     * Its posts can still be found.
     *
     * Server key only.
     *
     * `PUT /v1/struck-tags/{tag}`
     */
    strikeTag(tag: string, options?: api.ModerationReason & CallOptions): Promise<void>;
    /**
     * Let a tag trend again.
     *
     * Server key only.
     *
     * `DELETE /v1/struck-tags/{tag}`
     */
    restoreTag(tag: string, options?: api.RestoreTagParameters & CallOptions): Promise<void>;
    /**
     * List a tag's posts and replies, newest first.
     *
     * The server key alone finds public ones.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/tags/{tag}/posts`
     */
    listTagPosts(tag: string, options?: api.ListTagPostsParameters & CallOptions): Paged<api.PostPage>;
    /**
     * List the public posts that many different accounts engage with now.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/trending/posts`
     */
    listTrendingPosts(options?: api.ListTrendingPostsParameters & CallOptions): Paged<api.PostPage>;
    /**
     * List the tags that more accounts use now than usual.
     *
     * Made as an account, with the `read` scope, or by the server key alone.
     *
     * `GET /v1/trending/tags`
     */
    listTrendingTags(options?: api.ListTrendingTagsParameters & CallOptions): Paged<api.TrendingTagPage>;
    /**
     * List the webhooks, oldest first.
     *
     * Server key only.
     *
     * `GET /v1/webhooks`
     */
    listWebhooks(options?: api.ListWebhooksParameters & CallOptions): Paged<api.WebhookPage>;
    /**
     * Get a webhook's state.
     *
     * Server key only.
     *
     * `GET /v1/webhooks/{name}`
     */
    getWebhook(name: string, options?: CallOptions): Promise<api.WebhookStatus>;
    /**
     * Create or change a webhook.
     *
     * A new one gets the events that come after this call.
     *
     * Server key only.
     *
     * `PUT /v1/webhooks/{name}`
     */
    saveWebhook(name: string, options: api.WebhookSettings & CallOptions): Promise<api.SavedWebhook>;
    /**
     * Remove a webhook.
     *
     * Server key only.
     *
     * `DELETE /v1/webhooks/{name}`
     */
    deleteWebhook(name: string, options?: CallOptions): Promise<void>;
    /**
     * Send now, without waiting.
     *
     * An expired webhook goes on from the oldest event kept.
     *
     * Server key only.
     *
     * `POST /v1/webhooks/{name}/retry`
     */
    retryWebhook(name: string, options?: CallOptions): Promise<api.WebhookStatus>;
}
