// Generated from the OpenAPI document by `make clients`. Do not edit.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /**
         * Aggregate
         * @description The posts of a home feed that have one `aggregate_key` and one UTC day.
         */
        Aggregate: {
            /** @description The count stops at 100. */
            count: number;
            /** @description The first three authors. */
            accounts: components["schemas"]["Author"][];
        };
        /**
         * Attachment
         * @description A picture or a video. An imported one may lack its type and size.
         */
        Attachment: {
            /** @description Put it in the `media_ids` of an edit to keep this file. */
            id: string;
            url: string;
            content_type: string | null;
            width: number | null;
            height: number | null;
            alt: string;
            /** @description A still WebP of feed size. Null if imported. */
            preview_url: string | null;
            /** @description A BlurHash. Null if there is no preview. */
            placeholder: string | null;
        };
        /**
         * Author
         * @description It has `data` only with `include=author_data`.
         */
        Author: {
            id: string;
            name: string;
            avatar_url: string | null;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data?: {
                [key: string]: unknown;
            };
        };
        /**
         * CaseItem
         * @description The open reports on an account, or on one of its posts. `reports` has the latest ones.
         *
         *     `versions` has the post's first version, those that `reports` name, and its latest ten, oldest
         *     first. It is empty for an account and for a deleted post.
         */
        CaseItem: {
            id: string;
            account_id: string;
            post_id: string | null;
            reporter_count: number;
            /** Format: date-time */
            opened_at: string;
            reports: components["schemas"]["ReportItem"][];
            versions: components["schemas"]["PostVersionItem"][];
        };
        /**
         * CasePage
         * @example {
         *       "items": [
         *         {
         *           "id": "7",
         *           "account_id": "asha",
         *           "post_id": "1886261234567890944",
         *           "reporter_count": 1,
         *           "opened_at": "2027-01-03T14:00:00.123000Z",
         *           "reports": [
         *             {
         *               "reporter_id": "ben",
         *               "reason": "Spam",
         *               "created_at": "2027-01-03T14:00:00.123000Z",
         *               "version": 1
         *             }
         *           ],
         *           "versions": [
         *             {
         *               "number": 1,
         *               "replaced_at": null,
         *               "content": "Buy now",
         *               "data": {},
         *               "tags": [],
         *               "mentions": [],
         *               "media": []
         *             }
         *           ]
         *         }
         *       ],
         *       "next": null
         *     }
         */
        CasePage: {
            items: components["schemas"]["CaseItem"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
        };
        /**
         * Changes
         * @description An edit. An omitted field is unchanged, and a list replaces the whole list.
         * @example {
         *       "content": "Hello again"
         *     }
         */
        Changes: {
            /** @description Plain text. */
            content?: string;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data?: {
                [key: string]: unknown;
            };
            /** @description Account ids. */
            mentions?: string[];
            /** @description If null, the `#words` of the text. */
            tags?: string[] | null;
            /** @description Uploads from `POST /v1/media`. In an edit, also the `id` of each file to keep. */
            media_ids?: string[];
        };
        /**
         * Draft
         * @description A post to publish. A reply to a reply goes under the same first post.
         * @example {
         *       "content": "Hello",
         *       "audience": "public",
         *       "data": {
         *         "mood": "sunny"
         *       }
         *     }
         */
        Draft: {
            /** @description Plain text. */
            content?: string;
            /**
             * @description By default `"public"`.
             * @enum {unknown}
             */
            audience?: "followers" | "public";
            /** @description Accounts that may not see the post. */
            except?: string[];
            /** @description A post's id, or `ext:ID`. */
            reply_to?: string | null;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data?: {
                [key: string]: unknown;
            };
            /** @description Server key only. The app's own id for the post, the same as in imports. */
            external_id?: string | null;
            /** @description Uploads from `POST /v1/media`. In an edit, also the `id` of each file to keep. */
            media_ids?: string[];
            /** @description The app's word for what it is. By default `"post"`. */
            type?: string;
            /** @description Its timelines: groups, and the author's id. By default the author's alone. */
            to?: string[] | null;
            /** @description Account ids. */
            mentions?: string[];
            /** @description If null, the `#words` of the text. */
            tags?: string[] | null;
            /** @description A post's id, or `ext:ID`. */
            quote_of?: string | null;
            /** @description A home feed has one item for each key and UTC day. */
            aggregate_key?: string | null;
            /** @description Server key only. A past time makes the post history. */
            created_at?: string | null;
        };
        /** Event */
        Event: {
            id: string;
            /**
             * @description What happened.
             * @enum {string}
             */
            type: "account.erased" | "follow.created" | "follow.deleted" | "follower.removed" | "request.created" | "request.deleted" | "request.accepted" | "request.rejected" | "block.created" | "block.deleted" | "admin.added" | "admin.removed" | "post.created" | "post.updated" | "post.removed" | "mention.created" | "quote.created" | "post.deleted" | "reply.created" | "reply.deleted" | "repost.created" | "repost.deleted" | "like.created" | "like.deleted" | "report.created" | "moderation.dismiss" | "moderation.take_down" | "moderation.restore_post" | "moderation.delete_post" | "moderation.suspend" | "moderation.restore_account" | "moderation.block" | "moderation.unblock" | "moderation.remove_from_group" | "moderation.close_case";
            /** Format: date-time */
            time: string;
            actor_id: string | null;
            account_id: string | null;
            post_id: string | null;
            parent_id: string | null;
            recipients: string[];
        };
        /**
         * EventPage
         * @description `next` is never null: an empty page means that nothing more has happened yet.
         * @example {
         *       "items": [
         *         {
         *           "id": "1886261234567890950",
         *           "type": "like.created",
         *           "time": "2027-01-03T14:00:00.123000Z",
         *           "actor_id": "ben",
         *           "account_id": "asha",
         *           "post_id": "1886261234567890944",
         *           "parent_id": null,
         *           "recipients": [
         *             "asha"
         *           ]
         *         }
         *       ],
         *       "next": "1886261234567890951"
         *     }
         */
        EventPage: {
            items: components["schemas"]["Event"][];
            next: string;
        };
        /**
         * Explanation
         * @description Why a post has its position: its tier, its score, its impressions, then diversity.
         */
        Explanation: {
            id: string;
            tier: string;
            score: number;
            impressions: number;
            features: {
                [key: string]: number;
            };
        };
        /**
         * ExportedEdge
         * @description `id` is the id of the other account.
         */
        ExportedEdge: {
            /** Format: date-time */
            created_at: string;
            id: string;
        };
        /** ExportedMute */
        ExportedMute: {
            /** Format: date-time */
            created_at: string;
            id: string;
            until: string | null;
        };
        /** ExportedPost */
        ExportedPost: {
            /** Format: date-time */
            created_at: string;
            id: string;
            content: string;
            media: components["schemas"]["Attachment"][];
            /** @enum {unknown} */
            audience: "followers" | "public";
            reply_to: string | null;
            repost_of: string | null;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data: {
                [key: string]: unknown;
            };
            type: string;
            to: string[];
            mentions: string[];
            tags: string[];
            aggregate_key: string | null;
            external_id: string | null;
            edited_at: string | null;
            in_reply_to: string | null;
            quote_id: string | null;
            taken_down_at: string | null;
            except: string[];
        };
        /** ExportedReaction */
        ExportedReaction: {
            /** Format: date-time */
            created_at: string;
            post_id: string;
        };
        /** ExportedReport */
        ExportedReport: {
            /** Format: date-time */
            created_at: string;
            post_id: string | null;
            account_id: string;
            reason: string;
        };
        /**
         * FeedPage
         * @example {
         *       "items": [
         *         {
         *           "id": "1886261234567890944",
         *           "content": "Hello",
         *           "created_at": "2027-01-03T14:00:00.123Z",
         *           "media": [],
         *           "audience": "public",
         *           "reply_to": null,
         *           "repost_of": null,
         *           "data": {},
         *           "type": "post",
         *           "to": [
         *             "asha"
         *           ],
         *           "mentions": [],
         *           "tags": [],
         *           "aggregate_key": null,
         *           "external_id": null,
         *           "edited_at": null,
         *           "in_reply_to": null,
         *           "quote_id": null,
         *           "author": {
         *             "id": "asha",
         *             "name": "Asha",
         *             "avatar_url": "https://example.com/asha.jpg"
         *           },
         *           "counts": {
         *             "likes": 3,
         *             "replies": 1,
         *             "reposts": 0,
         *             "quotes": 0
         *           },
         *           "viewer": {
         *             "liked": false,
         *             "saved": false,
         *             "reposted": false
         *           },
         *           "quote": null,
         *           "aggregate": null
         *         }
         *       ],
         *       "next": "opaque-cursor",
         *       "since": "opaque-token",
         *       "ranked": true
         *     }
         */
        FeedPage: {
            items: components["schemas"]["Item"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
            /** @description Send it as `since` to get what arrives after this page. */
            since: string;
            /** @description False if the page is newest first. */
            ranked: boolean;
            /** @description Only with `explain`. */
            explanations?: components["schemas"]["Explanation"][];
        };
        /**
         * ForYouItem
         * @description A post, and why it is in For You.
         * @example {
         *       "id": "1886261234567890944",
         *       "content": "Hello",
         *       "created_at": "2027-01-03T14:00:00.123Z",
         *       "media": [],
         *       "audience": "public",
         *       "reply_to": null,
         *       "repost_of": null,
         *       "data": {},
         *       "type": "post",
         *       "to": [
         *         "asha"
         *       ],
         *       "mentions": [],
         *       "tags": [],
         *       "aggregate_key": null,
         *       "external_id": null,
         *       "edited_at": null,
         *       "in_reply_to": null,
         *       "quote_id": null,
         *       "author": {
         *         "id": "asha",
         *         "name": "Asha",
         *         "avatar_url": "https://example.com/asha.jpg"
         *       },
         *       "counts": {
         *         "likes": 3,
         *         "replies": 1,
         *         "reposts": 0,
         *         "quotes": 0
         *       },
         *       "viewer": {
         *         "liked": false,
         *         "saved": false,
         *         "reposted": false
         *       },
         *       "quote": null,
         *       "aggregate": null,
         *       "reason": "similar"
         *     }
         */
        ForYouItem: {
            id: string;
            content: string;
            /**
             * Format: date-time
             * @description In UTC.
             */
            created_at: string;
            author: components["schemas"]["Author"];
            media: components["schemas"]["Attachment"][];
            /** @enum {unknown} */
            audience: "followers" | "public";
            /** @description The id of the first post of its thread. */
            reply_to: string | null;
            repost_of: components["schemas"]["Item"] | null;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data: {
                [key: string]: unknown;
            };
            counts: components["schemas"]["PostCounts"];
            viewer: components["schemas"]["ViewerState"];
            type: string;
            /** @description The timelines that it is on. A reply is on none. */
            to: string[];
            mentions: string[];
            tags: string[];
            aggregate_key: string | null;
            external_id: string | null;
            /** @description In UTC. */
            edited_at: string | null;
            /** @description The id of the post that it answers directly. */
            in_reply_to: string | null;
            quote_id: string | null;
            quote: components["schemas"]["Item"] | null;
            aggregate: components["schemas"]["Aggregate"] | null;
            /** @description Shown only to the author. */
            except?: string[];
            /** @enum {unknown} */
            reason: "following" | "popular" | "similar";
        };
        /**
         * ForYouPage
         * @example {
         *       "items": [
         *         {
         *           "id": "1886261234567890944",
         *           "content": "Hello",
         *           "created_at": "2027-01-03T14:00:00.123Z",
         *           "media": [],
         *           "audience": "public",
         *           "reply_to": null,
         *           "repost_of": null,
         *           "data": {},
         *           "type": "post",
         *           "to": [
         *             "asha"
         *           ],
         *           "mentions": [],
         *           "tags": [],
         *           "aggregate_key": null,
         *           "external_id": null,
         *           "edited_at": null,
         *           "in_reply_to": null,
         *           "quote_id": null,
         *           "author": {
         *             "id": "asha",
         *             "name": "Asha",
         *             "avatar_url": "https://example.com/asha.jpg"
         *           },
         *           "counts": {
         *             "likes": 3,
         *             "replies": 1,
         *             "reposts": 0,
         *             "quotes": 0
         *           },
         *           "viewer": {
         *             "liked": false,
         *             "saved": false,
         *             "reposted": false
         *           },
         *           "quote": null,
         *           "aggregate": null,
         *           "reason": "similar"
         *         }
         *       ],
         *       "next": "opaque-cursor",
         *       "ranked": true
         *     }
         */
        ForYouPage: {
            items: components["schemas"]["ForYouItem"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
            /** @description False if the page was ordered without a scorer. */
            ranked: boolean;
        };
        /**
         * Health
         * @example {
         *       "status": "ready"
         *     }
         */
        Health: {
            status: string;
        };
        /** InboxItem */
        InboxItem: {
            id: string;
            /** @description One of like, repost, quote, reply, mention, follow, request, request_accepted, or the app's own. */
            type: string;
            count: number;
            /** @description The latest three. */
            accounts: components["schemas"]["Author"][];
            post: components["schemas"]["Item"] | null;
            /** @description For a request that the viewer gets as an admin. */
            group: components["schemas"]["Author"] | null;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data: {
                [key: string]: unknown;
            };
            /** Format: date-time */
            time: string;
            read: boolean;
        };
        /**
         * InboxPage
         * @example {
         *       "items": [
         *         {
         *           "id": "1886261234567890951",
         *           "type": "like",
         *           "count": 4,
         *           "accounts": [
         *             {
         *               "id": "ben",
         *               "name": "Ben",
         *               "avatar_url": null
         *             }
         *           ],
         *           "post": {
         *             "id": "1886261234567890944",
         *             "content": "Hello",
         *             "created_at": "2027-01-03T14:00:00.123Z",
         *             "media": [],
         *             "audience": "public",
         *             "reply_to": null,
         *             "repost_of": null,
         *             "data": {},
         *             "type": "post",
         *             "to": [
         *               "asha"
         *             ],
         *             "mentions": [],
         *             "tags": [],
         *             "aggregate_key": null,
         *             "external_id": null,
         *             "edited_at": null,
         *             "in_reply_to": null,
         *             "quote_id": null,
         *             "author": {
         *               "id": "asha",
         *               "name": "Asha",
         *               "avatar_url": "https://example.com/asha.jpg"
         *             },
         *             "counts": {
         *               "likes": 3,
         *               "replies": 1,
         *               "reposts": 0,
         *               "quotes": 0
         *             },
         *             "viewer": {
         *               "liked": false,
         *               "saved": false,
         *               "reposted": false
         *             },
         *             "quote": null,
         *             "aggregate": null
         *           },
         *           "group": null,
         *           "data": {},
         *           "time": "2027-01-04T09:00:00.123000Z",
         *           "read": false
         *         }
         *       ],
         *       "next": null,
         *       "through": "opaque-token"
         *     }
         */
        InboxPage: {
            items: components["schemas"]["InboxItem"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
            /** @description Marks as read what had arrived by the first page. */
            through: string;
        };
        /**
         * IssuedToken
         * @example {
         *       "token": "header.claims.signature",
         *       "expires_at": "2027-01-03T15:00:00Z"
         *     }
         */
        IssuedToken: {
            token: string;
            /** Format: date-time */
            expires_at: string;
        };
        /**
         * Item
         * @description A post as a viewer sees it. A repost holds the whole original in `repost_of`.
         *
         *     `quote` is null if the viewer may not see the quoted post or mutes its author, and inside
         *     another quote.
         * @example {
         *       "id": "1886261234567890944",
         *       "content": "Hello",
         *       "created_at": "2027-01-03T14:00:00.123Z",
         *       "media": [],
         *       "audience": "public",
         *       "reply_to": null,
         *       "repost_of": null,
         *       "data": {},
         *       "type": "post",
         *       "to": [
         *         "asha"
         *       ],
         *       "mentions": [],
         *       "tags": [],
         *       "aggregate_key": null,
         *       "external_id": null,
         *       "edited_at": null,
         *       "in_reply_to": null,
         *       "quote_id": null,
         *       "author": {
         *         "id": "asha",
         *         "name": "Asha",
         *         "avatar_url": "https://example.com/asha.jpg"
         *       },
         *       "counts": {
         *         "likes": 3,
         *         "replies": 1,
         *         "reposts": 0,
         *         "quotes": 0
         *       },
         *       "viewer": {
         *         "liked": false,
         *         "saved": false,
         *         "reposted": false
         *       },
         *       "quote": null,
         *       "aggregate": null
         *     }
         */
        Item: {
            id: string;
            content: string;
            /**
             * Format: date-time
             * @description In UTC.
             */
            created_at: string;
            author: components["schemas"]["Author"];
            media: components["schemas"]["Attachment"][];
            /** @enum {unknown} */
            audience: "followers" | "public";
            /** @description The id of the first post of its thread. */
            reply_to: string | null;
            repost_of: components["schemas"]["Item"] | null;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data: {
                [key: string]: unknown;
            };
            counts: components["schemas"]["PostCounts"];
            viewer: components["schemas"]["ViewerState"];
            type: string;
            /** @description The timelines that it is on. A reply is on none. */
            to: string[];
            mentions: string[];
            tags: string[];
            aggregate_key: string | null;
            external_id: string | null;
            /** @description In UTC. */
            edited_at: string | null;
            /** @description The id of the post that it answers directly. */
            in_reply_to: string | null;
            quote_id: string | null;
            quote: components["schemas"]["Item"] | null;
            aggregate: components["schemas"]["Aggregate"] | null;
            /** @description Shown only to the author. */
            except?: string[];
        };
        /**
         * LogItem
         * @description `moderator` is null for the server key, and an account's id is null once it is erased.
         */
        LogItem: {
            id: string;
            /** Format: date-time */
            at: string;
            moderator: string | null;
            action: components["schemas"]["Verb"];
            account_id: string | null;
            post_id: string | null;
            target_id: string | null;
            tag: string | null;
            until: string | null;
            reason: string;
        };
        /**
         * LogPage
         * @example {
         *       "items": [
         *         {
         *           "id": "3",
         *           "at": "2027-01-03T14:00:00.123000Z",
         *           "moderator": null,
         *           "action": "take_down",
         *           "account_id": "asha",
         *           "post_id": "1886261234567890944",
         *           "target_id": null,
         *           "tag": null,
         *           "until": null,
         *           "reason": "Spam"
         *         }
         *       ],
         *       "next": null
         *     }
         */
        LogPage: {
            items: components["schemas"]["LogItem"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
        };
        /**
         * ModerationReason
         * @example {
         *       "reason": "Spam"
         *     }
         */
        ModerationReason: {
            /** @description For the audit log. */
            reason?: string | null;
        };
        /**
         * MuteOptions
         * @example {
         *       "until": "2099-01-01T00:00:00Z"
         *     }
         */
        MuteOptions: {
            /** @description When it ends: a time in the future. If it is left out, it never ends. */
            until?: string | null;
        };
        /**
         * NewCount
         * @example {
         *       "count": 3
         *     }
         */
        NewCount: {
            count: number;
        };
        /**
         * NotificationSent
         * @example {
         *       "id": "1886261234567890951"
         *     }
         */
        NotificationSent: {
            /** @description The item that it started or joined. */
            id: string;
        };
        /**
         * OwnNotification
         * @description It is hidden while its actor is muted or blocked, or its post cannot be seen.
         * @example {
         *       "type": "badge",
         *       "data": {
         *         "name": "100 km"
         *       }
         *     }
         */
        OwnNotification: {
            /** @description The app's own word. */
            type: string;
            /** @description An account's id. */
            actor?: string | null;
            /** @description A post's id, or `ext:ID`. */
            post_id?: string | null;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data?: {
                [key: string]: unknown;
            };
            /** @description Those with one type, key and post are one item. */
            aggregate_key?: string | null;
        };
        /**
         * PersonalData
         * @description Each list is oldest first, except `notifications`.
         * @example {
         *       "account": {
         *         "id": "asha",
         *         "name": "Asha",
         *         "avatar_url": "https://example.com/asha.jpg",
         *         "private": false,
         *         "kind": "person",
         *         "posting": "members",
         *         "discoverable": true,
         *         "data": {
         *           "city": "Pune"
         *         },
         *         "counts": {
         *           "followers": 12,
         *           "following": 30,
         *           "posts": 4
         *         },
         *         "viewer": {
         *           "following": true,
         *           "muting_until": null,
         *           "requested": false,
         *           "followed_by": false,
         *           "blocking": false,
         *           "muting": false,
         *           "admin": false
         *         }
         *       },
         *       "following": [],
         *       "followers": [],
         *       "requests_sent": [],
         *       "requests_received": [],
         *       "blocks": [],
         *       "mutes": [],
         *       "admin_of": [],
         *       "admins": [],
         *       "posts": [
         *         {
         *           "id": "1886261234567890944",
         *           "content": "Hello",
         *           "created_at": "2027-01-03T14:00:00.123Z",
         *           "media": [],
         *           "audience": "public",
         *           "reply_to": null,
         *           "repost_of": null,
         *           "data": {},
         *           "type": "post",
         *           "to": [
         *             "asha"
         *           ],
         *           "mentions": [],
         *           "tags": [],
         *           "aggregate_key": null,
         *           "external_id": null,
         *           "edited_at": null,
         *           "in_reply_to": null,
         *           "quote_id": null,
         *           "except": [],
         *           "taken_down_at": null
         *         }
         *       ],
         *       "replies": [],
         *       "likes": [],
         *       "saves": [],
         *       "hidden": [],
         *       "reports": [],
         *       "notifications": [],
         *       "dismissed_suggestions": []
         *     }
         */
        PersonalData: {
            account: components["schemas"]["Profile"];
            following: components["schemas"]["ExportedEdge"][];
            followers: components["schemas"]["ExportedEdge"][];
            requests_sent: components["schemas"]["ExportedEdge"][];
            requests_received: components["schemas"]["ExportedEdge"][];
            blocks: components["schemas"]["ExportedEdge"][];
            mutes: components["schemas"]["ExportedMute"][];
            admin_of: components["schemas"]["ExportedEdge"][];
            admins: components["schemas"]["ExportedEdge"][];
            posts: components["schemas"]["ExportedPost"][];
            replies: components["schemas"]["ExportedPost"][];
            likes: components["schemas"]["ExportedReaction"][];
            saves: components["schemas"]["ExportedReaction"][];
            hidden: components["schemas"]["ExportedReaction"][];
            reports: components["schemas"]["ExportedReport"][];
            notifications: components["schemas"]["InboxItem"][];
            dismissed_suggestions: components["schemas"]["ExportedEdge"][];
        };
        /**
         * PostCounts
         * @description Exact, and the same for every viewer. A repost shows the counts of its original.
         */
        PostCounts: {
            likes: number;
            replies: number;
            reposts: number;
            quotes: number;
        };
        /**
         * PostPage
         * @example {
         *       "items": [
         *         {
         *           "id": "1886261234567890944",
         *           "content": "Hello",
         *           "created_at": "2027-01-03T14:00:00.123Z",
         *           "media": [],
         *           "audience": "public",
         *           "reply_to": null,
         *           "repost_of": null,
         *           "data": {},
         *           "type": "post",
         *           "to": [
         *             "asha"
         *           ],
         *           "mentions": [],
         *           "tags": [],
         *           "aggregate_key": null,
         *           "external_id": null,
         *           "edited_at": null,
         *           "in_reply_to": null,
         *           "quote_id": null,
         *           "author": {
         *             "id": "asha",
         *             "name": "Asha",
         *             "avatar_url": "https://example.com/asha.jpg"
         *           },
         *           "counts": {
         *             "likes": 3,
         *             "replies": 1,
         *             "reposts": 0,
         *             "quotes": 0
         *           },
         *           "viewer": {
         *             "liked": false,
         *             "saved": false,
         *             "reposted": false
         *           },
         *           "quote": null,
         *           "aggregate": null
         *         }
         *       ],
         *       "next": null
         *     }
         */
        PostPage: {
            items: components["schemas"]["Item"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
        };
        /**
         * PostVersionItem
         * @description A reported post between two edits. Version 1 is the post as it was at its first report.
         */
        PostVersionItem: {
            number: number;
            /** @description Null for the current version. */
            replaced_at: string | null;
            content: string;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data: {
                [key: string]: unknown;
            };
            tags: string[];
            mentions: string[];
            media: components["schemas"]["Attachment"][];
        };
        /**
         * ProblemDetails
         * @description A refusal, as in RFC 9457.
         */
        ProblemDetails: {
            type: string;
            title: string;
            status: number;
            /** @description Stable, for programs. */
            code: string;
            /** @description The cause, for people. */
            detail: string;
            /** @description The field, parameter or header at fault. */
            field?: string | null;
        };
        /**
         * Profile
         * @description An account as a viewer sees it. `data` is as public as the name.
         * @example {
         *       "id": "asha",
         *       "name": "Asha",
         *       "avatar_url": "https://example.com/asha.jpg",
         *       "private": false,
         *       "kind": "person",
         *       "posting": "members",
         *       "discoverable": true,
         *       "data": {
         *         "city": "Pune"
         *       },
         *       "counts": {
         *         "followers": 12,
         *         "following": 30,
         *         "posts": 4
         *       },
         *       "viewer": {
         *         "following": true,
         *         "muting_until": null,
         *         "requested": false,
         *         "followed_by": false,
         *         "blocking": false,
         *         "muting": false,
         *         "admin": false
         *       }
         *     }
         */
        Profile: {
            id: string;
            name: string;
            avatar_url: string | null;
            private: boolean;
            /** @enum {unknown} */
            kind: "group" | "person";
            /** @enum {unknown} */
            posting: "admins" | "anyone" | "members";
            discoverable: boolean;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data: {
                [key: string]: unknown;
            };
            counts: components["schemas"]["ProfileCounts"];
            viewer: components["schemas"]["Relationship"];
        };
        /**
         * ProfileChanges
         * @description An omitted field is unchanged.
         * @example {
         *       "name": "Asha",
         *       "avatar_url": "https://example.com/asha.jpg",
         *       "private": false,
         *       "data": {
         *         "city": "Pune"
         *       }
         *     }
         */
        ProfileChanges: {
            /** @description The name to show. */
            name?: string;
            /** @description An http or https URL. Null or empty removes it. */
            avatar_url?: string | null;
            /** @description Only accepted followers see its posts. */
            private?: boolean;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data?: {
                [key: string]: unknown;
            };
            /**
             * @description Others post to a group. It cannot be changed later.
             * @enum {unknown}
             */
            kind?: "group" | "person";
            /**
             * @description Who may post to a group, besides its admins.
             * @enum {unknown}
             */
            posting?: "admins" | "anyone" | "members";
            /** @description If false, only its followers find it or its posts. */
            discoverable?: boolean;
        };
        /** ProfileCounts */
        ProfileCounts: {
            followers: number;
            following: number;
            posts: number;
        };
        /**
         * ProfilePage
         * @example {
         *       "items": [
         *         {
         *           "id": "asha",
         *           "name": "Asha",
         *           "avatar_url": "https://example.com/asha.jpg",
         *           "private": false,
         *           "kind": "person",
         *           "posting": "members",
         *           "discoverable": true,
         *           "data": {
         *             "city": "Pune"
         *           },
         *           "counts": {
         *             "followers": 12,
         *             "following": 30,
         *             "posts": 4
         *           },
         *           "viewer": {
         *             "following": true,
         *             "muting_until": null,
         *             "requested": false,
         *             "followed_by": false,
         *             "blocking": false,
         *             "muting": false,
         *             "admin": false
         *           }
         *         }
         *       ],
         *       "next": null
         *     }
         */
        ProfilePage: {
            items: components["schemas"]["Profile"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
        };
        /**
         * Published
         * @example {
         *       "post_id": "1886261234567890944"
         *     }
         */
        Published: {
            post_id: string;
        };
        /**
         * ReadThrough
         * @example {
         *       "through": "opaque-token"
         *     }
         */
        ReadThrough: {
            /** @description From a page of the inbox. */
            through: string;
        };
        /**
         * Reason
         * @enum {unknown}
         */
        Reason: "follows_you" | "friends_of_friends" | "popular" | "similar";
        /**
         * Relationship
         * @description The edges between the viewer and the account. All are false for the server key alone.
         */
        Relationship: {
            following: boolean;
            requested: boolean;
            followed_by: boolean;
            blocking: boolean;
            muting: boolean;
            /** @description Null unless a mute has an end time. */
            muting_until: string | null;
            admin: boolean;
        };
        /**
         * ReportCreated
         * @example {
         *       "report_id": "19"
         *     }
         */
        ReportCreated: {
            report_id: string;
        };
        /** ReportItem */
        ReportItem: {
            reporter_id: string;
            reason: string;
            /** Format: date-time */
            created_at: string;
            /** @description The `number` of the version that was reported. */
            version: number | null;
        };
        /**
         * ReportRequest
         * @description Names either a post or an account.
         * @example {
         *       "post_id": "ext:42",
         *       "reason": "Spam"
         *     }
         */
        ReportRequest: {
            /** @description Not blank. */
            reason: string;
            /** @description A post's id, or `ext:ID`. */
            post_id?: string | null;
            account_id?: string | null;
        };
        /**
         * SavedWebhook
         * @example {
         *       "name": "backend",
         *       "url": "https://app.example.com/hooks/feedsite",
         *       "types": [
         *         "like.created"
         *       ],
         *       "state": "active",
         *       "lag_seconds": 0.2,
         *       "failures": 0,
         *       "last_error": null,
         *       "last_error_at": null,
         *       "last_success_at": "2027-01-04T09:00:00.123000Z",
         *       "next_attempt_at": null,
         *       "secret": "whsec_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
         *     }
         */
        SavedWebhook: {
            name: string;
            url: string;
            /** @description Null for every type. */
            types: string[] | null;
            state: components["schemas"]["WebhookState"];
            /** @description The age of the oldest event that is waiting. */
            lag_seconds: number;
            /** @description Attempts that have failed since the last success. */
            failures: number;
            last_error: string | null;
            last_error_at: string | null;
            last_success_at: string | null;
            /** @description Null unless it is failing. */
            next_attempt_at: string | null;
            /** @description Checks the signature of each request. */
            secret: string;
        };
        /**
         * Seen
         * @example {
         *       "post_ids": [
         *         "1886261234567890944"
         *       ]
         *     }
         */
        Seen: {
            /** @description They were on the screen. */
            post_ids: string[];
        };
        /**
         * StruckTagPage
         * @example {
         *       "items": [
         *         {
         *           "tag": "spam"
         *         }
         *       ],
         *       "next": null
         *     }
         */
        StruckTagPage: {
            items: components["schemas"]["TagItem"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
        };
        /**
         * Suggestion
         * @description A profile, and why it is suggested. The reason names no other account.
         */
        Suggestion: {
            id: string;
            name: string;
            avatar_url: string | null;
            private: boolean;
            /** @enum {unknown} */
            kind: "group" | "person";
            /** @enum {unknown} */
            posting: "admins" | "anyone" | "members";
            discoverable: boolean;
            /** @description The app's own JSON, of at most 16,384 bytes. It comes back byte for byte. */
            data: {
                [key: string]: unknown;
            };
            counts: components["schemas"]["ProfileCounts"];
            viewer: components["schemas"]["Relationship"];
            reason: components["schemas"]["Reason"];
        };
        /**
         * SuggestionPage
         * @example {
         *       "items": [
         *         {
         *           "id": "asha",
         *           "name": "Asha",
         *           "avatar_url": "https://example.com/asha.jpg",
         *           "private": false,
         *           "kind": "person",
         *           "posting": "members",
         *           "discoverable": true,
         *           "data": {
         *             "city": "Pune"
         *           },
         *           "counts": {
         *             "followers": 12,
         *             "following": 30,
         *             "posts": 4
         *           },
         *           "viewer": {
         *             "following": true,
         *             "muting_until": null,
         *             "requested": false,
         *             "followed_by": false,
         *             "blocking": false,
         *             "muting": false,
         *             "admin": false
         *           },
         *           "reason": "popular"
         *         }
         *       ],
         *       "next": null
         *     }
         */
        SuggestionPage: {
            items: components["schemas"]["Suggestion"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
        };
        /**
         * SuspensionRequest
         * @example {
         *       "reason": "Spam",
         *       "until": "2099-01-01T00:00:00Z"
         *     }
         */
        SuspensionRequest: {
            /** @description For the audit log. */
            reason?: string | null;
            /** @description When it ends: a time in the future. If it is left out, it never ends. */
            until?: string | null;
        };
        /** TagItem */
        TagItem: {
            tag: string;
        };
        /**
         * TokenRequest
         * @description With no `scope`, the token may do all that its account may.
         * @example {
         *       "expires_in": 3600,
         *       "scope": "read engage"
         *     }
         */
        TokenRequest: {
            /** @description Seconds. By default `86400`. */
            expires_in?: number;
            /** @description Scopes, separated by spaces. */
            scope?: string | ("read" | "engage" | "publish")[] | null;
        };
        /** TrendingTagItem */
        TrendingTagItem: {
            tag: string;
            /** @description How many have used it in the last 24 hours. */
            accounts: number;
        };
        /**
         * TrendingTagPage
         * @example {
         *       "items": [
         *         {
         *           "tag": "run",
         *           "accounts": 12
         *         }
         *       ],
         *       "next": null
         *     }
         */
        TrendingTagPage: {
            items: components["schemas"]["TrendingTagItem"][];
            /** @description The `cursor` of the next page. Null only at the end. */
            next: string | null;
        };
        /**
         * UnreadCount
         * @example {
         *       "count": 3
         *     }
         */
        UnreadCount: {
            /** @description At most 100. */
            count: number;
        };
        /**
         * UploadCreated
         * @example {
         *       "media_id": "5f0c2a9e7b1d4c38a6e4f19b0d72c853",
         *       "upload": {
         *         "method": "PUT",
         *         "url": "https://feed.example.com/uploads/signed-token",
         *         "headers": {
         *           "Content-Type": "image/jpeg"
         *         }
         *       },
         *       "expires_at": "2027-01-03T15:00:00Z"
         *     }
         */
        UploadCreated: {
            media_id: string;
            upload: components["schemas"]["UploadTarget"];
            /** Format: date-time */
            expires_at: string;
        };
        /**
         * UploadRequest
         * @description A file to upload.
         * @example {
         *       "content_type": "image/jpeg",
         *       "size": 48213,
         *       "alt": "A heron"
         *     }
         */
        UploadRequest: {
            /**
             * @description One of image/jpeg, image/png, image/webp, image/gif, image/avif, image/heic, image/heif, video/mp4, video/quicktime, video/webm.
             * @enum {string}
             */
            content_type: "image/jpeg" | "image/png" | "image/webp" | "image/gif" | "image/avif" | "image/heic" | "image/heif" | "video/mp4" | "video/quicktime" | "video/webm";
            /** @description In bytes. */
            size: number;
            /** @description What it shows, for those who cannot see it. */
            alt?: string | null;
        };
        /**
         * UploadTarget
         * @description The request to make, with the file as its body and no other credential.
         */
        UploadTarget: {
            /** @enum {unknown} */
            method: "PUT";
            url: string;
            headers: {
                [key: string]: string;
            };
        };
        /**
         * Verb
         * @enum {unknown}
         */
        Verb: "block" | "close_case" | "delete_post" | "dismiss" | "remove_from_group" | "restore_account" | "restore_post" | "restore_tag" | "strike_tag" | "suspend" | "take_down" | "unblock";
        /** ViewerState */
        ViewerState: {
            liked: boolean;
            saved: boolean;
            reposted: boolean;
        };
        /**
         * WebhookPage
         * @example {
         *       "items": [
         *         {
         *           "name": "backend",
         *           "url": "https://app.example.com/hooks/feedsite",
         *           "types": [
         *             "like.created"
         *           ],
         *           "state": "active",
         *           "lag_seconds": 0.2,
         *           "failures": 0,
         *           "last_error": null,
         *           "last_error_at": null,
         *           "last_success_at": "2027-01-04T09:00:00.123000Z",
         *           "next_attempt_at": null
         *         }
         *       ],
         *       "next": null
         *     }
         */
        WebhookPage: {
            items: components["schemas"]["WebhookStatus"][];
            next: string | null;
        };
        /**
         * WebhookSettings
         * @example {
         *       "url": "https://app.example.com/hooks/feedsite",
         *       "types": [
         *         "like.created"
         *       ]
         *     }
         */
        WebhookSettings: {
            /** @description An http or https URL. */
            url: string;
            /** @description If it is left out, every type. */
            types?: ("account.erased" | "follow.created" | "follow.deleted" | "follower.removed" | "request.created" | "request.deleted" | "request.accepted" | "request.rejected" | "block.created" | "block.deleted" | "admin.added" | "admin.removed" | "post.created" | "post.updated" | "post.removed" | "mention.created" | "quote.created" | "post.deleted" | "reply.created" | "reply.deleted" | "repost.created" | "repost.deleted" | "like.created" | "like.deleted" | "report.created" | "moderation.dismiss" | "moderation.take_down" | "moderation.restore_post" | "moderation.delete_post" | "moderation.suspend" | "moderation.restore_account" | "moderation.block" | "moderation.unblock" | "moderation.remove_from_group" | "moderation.close_case")[] | null;
            /** @description A secret of your own. If it is left out, a new webhook gets one and an old one keeps its. */
            secret?: string | null;
        };
        /**
         * WebhookState
         * @enum {unknown}
         */
        WebhookState: "active" | "expired" | "failing" | "paused";
        /**
         * WebhookStatus
         * @example {
         *       "name": "backend",
         *       "url": "https://app.example.com/hooks/feedsite",
         *       "types": [
         *         "like.created"
         *       ],
         *       "state": "active",
         *       "lag_seconds": 0.2,
         *       "failures": 0,
         *       "last_error": null,
         *       "last_error_at": null,
         *       "last_success_at": "2027-01-04T09:00:00.123000Z",
         *       "next_attempt_at": null
         *     }
         */
        WebhookStatus: {
            name: string;
            url: string;
            /** @description Null for every type. */
            types: string[] | null;
            state: components["schemas"]["WebhookState"];
            /** @description The age of the oldest event that is waiting. */
            lag_seconds: number;
            /** @description Attempts that have failed since the last success. */
            failures: number;
            last_error: string | null;
            last_error_at: string | null;
            last_success_at: string | null;
            /** @description Null unless it is failing. */
            next_attempt_at: string | null;
        };
        GetFileParameters: {
            /** @description One range, such as `bytes=0-1023`. Any other is ignored. */
            range?: string;
            /** @description The `ETag` of a copy that the client has. */
            ifNoneMatch?: string;
        };
        GetAccountsParameters: {
            /** @description With commas between, or as a repeated parameter. The answer keeps their order. */
            ids: string[];
        };
        ListAdminsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        RemoveBlockParameters: {
            /** @description For the audit log. It may be in the body instead. */
            reason?: string;
        };
        ListFollowersParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Only accounts of this kind.
             * @enum {string}
             */
            kind?: "group" | "person";
        };
        ListFollowingParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Only accounts of this kind.
             * @enum {string}
             */
            kind?: "group" | "person";
        };
        NotifyParameters: {
            /** @description ASCII. For 24 hours, a retry with the same key and body gets the first answer. */
            idempotencyKey?: string;
        };
        ListAccountPostsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
            /** @description Only posts of these types, and reposts of them. */
            types?: string[];
        };
        RestoreAccountParameters: {
            /** @description For the audit log. It may be in the body instead. */
            reason?: string;
        };
        ListAuditLogParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        ListEventsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        ListBlocksParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        GetFeedParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
            /** @description Only posts of these types, and reposts of them. */
            types?: string[];
            /** @description Lists the posts with this key one by one. */
            aggregate_key?: string;
            /**
             * @description Both orders have the same posts.
             * @default ranked
             * @enum {string}
             */
            order?: "latest" | "ranked";
            /** @description Server key only. Adds each ranked item's features and score. */
            explain?: boolean;
            /** @description The `since` of an earlier page: asks for what has arrived since then. */
            since?: string;
        };
        PublishParameters: {
            /** @description ASCII. For 24 hours, a retry with the same key and body gets the first answer. */
            idempotencyKey?: string;
        };
        CountNewParameters: {
            /** @description The `since` of an earlier page: asks for what has arrived since then. */
            since: string;
            /** @description Only posts of these types, and reposts of them. */
            types?: string[];
            /** @description Lists the posts with this key one by one. */
            aggregate_key?: string;
        };
        ListFollowRequestsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        GetForYouParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        ListLikedParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        ListMutesParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        ListNotificationsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
            /** @description Only items of these types. */
            types?: string[];
        };
        ListSavedParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        StreamParameters: {
            /** @description The `since` of a page. By default it starts now. */
            since?: string;
            /** @description The posts whose changes to send. */
            watch?: string[];
            /** @description Only posts of these types, and reposts of them. */
            types?: string[];
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        ListSuggestionsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Only accounts of this kind.
             * @enum {string}
             */
            kind?: "group" | "person";
        };
        GetPostsParameters: {
            /** @description With commas between, or as a repeated parameter. The answer keeps their order. */
            ids: string[];
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        GetPostParameters: {
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        UpsertPostParameters: {
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        EditPostParameters: {
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        DeletePostParameters: {
            /** @description For the audit log. It may be in the body instead. */
            reason?: string;
        };
        ListLikesParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        ListRepliesParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
            /** @description Only the direct answers to this post or reply. */
            parent?: string;
        };
        RestorePostParameters: {
            /** @description For the audit log. It may be in the body instead. */
            reason?: string;
        };
        ListReportsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        DismissReportsParameters: {
            /** @description For the audit log. It may be in the body instead. */
            reason?: string;
        };
        SearchAccountsParameters: {
            /**
             * @description An id or a name, or how it starts.
             * @example ash
             */
            q: string;
            /**
             * @description Only accounts of this kind.
             * @enum {string}
             */
            kind?: "group" | "person";
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        SearchPostsParameters: {
            /**
             * @description Words and `#tags`, all of which a post must have.
             * @example run
             */
            q: string;
            /** @description Only posts by the account with this id. */
            author?: string;
            /** @description Only posts with this tag. */
            tag?: string;
            /** @description Only posts of these types, and reposts of them. */
            types?: string[];
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        ListStruckTagsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        RestoreTagParameters: {
            /** @description For the audit log. It may be in the body instead. */
            reason?: string;
        };
        ListTagPostsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        ListTrendingPostsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
            /**
             * @description Each `author` gains its `data`.
             * @enum {string}
             */
            include?: "author_data";
        };
        ListTrendingTagsParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        ListWebhooksParameters: {
            /**
             * @description How many items a page holds.
             * @default 20
             */
            limit?: number;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        /** @enum {string} */
        ApiErrorCode: "account_not_found" | "account_private" | "account_required" | "account_unknown" | "admin_limit" | "bad_request" | "blocking" | "body_too_large" | "case_not_found" | "credential_missing" | "cursor_expired" | "cursor_invalid" | "database_timeout" | "database_unavailable" | "empty_post" | "external_id_taken" | "following_limit" | "group_not_allowed" | "idempotency_key_reused" | "internal_error" | "invalid_account_id" | "invalid_field" | "invalid_header" | "invalid_parameter" | "invalid_post_id" | "invalid_text" | "invalid_url" | "json_malformed" | "json_too_deep" | "media_corrupt" | "media_expired" | "media_not_found" | "media_not_ready" | "media_too_large" | "media_type_unsupported" | "media_unknown" | "media_used" | "missing_parameter" | "no_such_call" | "not_a_group" | "not_admin" | "not_author" | "not_editable" | "not_repostable" | "notification_not_found" | "overloaded" | "post_not_found" | "posting_not_allowed" | "query_too_long" | "range_invalid" | "rate_limited" | "request_not_found" | "request_timeout" | "scope_missing" | "self_block" | "self_follow" | "self_mute" | "self_report" | "server_key_required" | "since_invalid" | "storage_full" | "storage_unavailable" | "suspended" | "through_invalid" | "token_expired" | "token_invalid" | "token_revoked" | "too_long" | "too_many" | "too_many_streams" | "too_many_transfers" | "unsupported_media_type" | "upload_incomplete" | "upload_quota_exceeded" | "upload_url_expired" | "upload_url_invalid" | "webhook_not_found";
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type Aggregate = components['schemas']['Aggregate'];
export type Attachment = components['schemas']['Attachment'];
export type Author = components['schemas']['Author'];
export type CaseItem = components['schemas']['CaseItem'];
export type CasePage = components['schemas']['CasePage'];
export type Changes = components['schemas']['Changes'];
export type Draft = components['schemas']['Draft'];
export type Event = components['schemas']['Event'];
export type EventPage = components['schemas']['EventPage'];
export type Explanation = components['schemas']['Explanation'];
export type ExportedEdge = components['schemas']['ExportedEdge'];
export type ExportedMute = components['schemas']['ExportedMute'];
export type ExportedPost = components['schemas']['ExportedPost'];
export type ExportedReaction = components['schemas']['ExportedReaction'];
export type ExportedReport = components['schemas']['ExportedReport'];
export type FeedPage = components['schemas']['FeedPage'];
export type ForYouItem = components['schemas']['ForYouItem'];
export type ForYouPage = components['schemas']['ForYouPage'];
export type Health = components['schemas']['Health'];
export type InboxItem = components['schemas']['InboxItem'];
export type InboxPage = components['schemas']['InboxPage'];
export type IssuedToken = components['schemas']['IssuedToken'];
export type Item = components['schemas']['Item'];
export type LogItem = components['schemas']['LogItem'];
export type LogPage = components['schemas']['LogPage'];
export type ModerationReason = components['schemas']['ModerationReason'];
export type MuteOptions = components['schemas']['MuteOptions'];
export type NewCount = components['schemas']['NewCount'];
export type NotificationSent = components['schemas']['NotificationSent'];
export type OwnNotification = components['schemas']['OwnNotification'];
export type PersonalData = components['schemas']['PersonalData'];
export type PostCounts = components['schemas']['PostCounts'];
export type PostPage = components['schemas']['PostPage'];
export type PostVersionItem = components['schemas']['PostVersionItem'];
export type ProblemDetails = components['schemas']['ProblemDetails'];
export type Profile = components['schemas']['Profile'];
export type ProfileChanges = components['schemas']['ProfileChanges'];
export type ProfileCounts = components['schemas']['ProfileCounts'];
export type ProfilePage = components['schemas']['ProfilePage'];
export type Published = components['schemas']['Published'];
export type ReadThrough = components['schemas']['ReadThrough'];
export type Reason = components['schemas']['Reason'];
export type Relationship = components['schemas']['Relationship'];
export type ReportCreated = components['schemas']['ReportCreated'];
export type ReportItem = components['schemas']['ReportItem'];
export type ReportRequest = components['schemas']['ReportRequest'];
export type SavedWebhook = components['schemas']['SavedWebhook'];
export type Seen = components['schemas']['Seen'];
export type StruckTagPage = components['schemas']['StruckTagPage'];
export type Suggestion = components['schemas']['Suggestion'];
export type SuggestionPage = components['schemas']['SuggestionPage'];
export type SuspensionRequest = components['schemas']['SuspensionRequest'];
export type TagItem = components['schemas']['TagItem'];
export type TokenRequest = components['schemas']['TokenRequest'];
export type TrendingTagItem = components['schemas']['TrendingTagItem'];
export type TrendingTagPage = components['schemas']['TrendingTagPage'];
export type UnreadCount = components['schemas']['UnreadCount'];
export type UploadCreated = components['schemas']['UploadCreated'];
export type UploadRequest = components['schemas']['UploadRequest'];
export type UploadTarget = components['schemas']['UploadTarget'];
export type Verb = components['schemas']['Verb'];
export type ViewerState = components['schemas']['ViewerState'];
export type WebhookPage = components['schemas']['WebhookPage'];
export type WebhookSettings = components['schemas']['WebhookSettings'];
export type WebhookState = components['schemas']['WebhookState'];
export type WebhookStatus = components['schemas']['WebhookStatus'];
export type GetFileParameters = components['schemas']['GetFileParameters'];
export type GetAccountsParameters = components['schemas']['GetAccountsParameters'];
export type ListAdminsParameters = components['schemas']['ListAdminsParameters'];
export type RemoveBlockParameters = components['schemas']['RemoveBlockParameters'];
export type ListFollowersParameters = components['schemas']['ListFollowersParameters'];
export type ListFollowingParameters = components['schemas']['ListFollowingParameters'];
export type NotifyParameters = components['schemas']['NotifyParameters'];
export type ListAccountPostsParameters = components['schemas']['ListAccountPostsParameters'];
export type RestoreAccountParameters = components['schemas']['RestoreAccountParameters'];
export type ListAuditLogParameters = components['schemas']['ListAuditLogParameters'];
export type ListEventsParameters = components['schemas']['ListEventsParameters'];
export type ListBlocksParameters = components['schemas']['ListBlocksParameters'];
export type GetFeedParameters = components['schemas']['GetFeedParameters'];
export type PublishParameters = components['schemas']['PublishParameters'];
export type CountNewParameters = components['schemas']['CountNewParameters'];
export type ListFollowRequestsParameters = components['schemas']['ListFollowRequestsParameters'];
export type GetForYouParameters = components['schemas']['GetForYouParameters'];
export type ListLikedParameters = components['schemas']['ListLikedParameters'];
export type ListMutesParameters = components['schemas']['ListMutesParameters'];
export type ListNotificationsParameters = components['schemas']['ListNotificationsParameters'];
export type ListSavedParameters = components['schemas']['ListSavedParameters'];
export type StreamParameters = components['schemas']['StreamParameters'];
export type ListSuggestionsParameters = components['schemas']['ListSuggestionsParameters'];
export type GetPostsParameters = components['schemas']['GetPostsParameters'];
export type GetPostParameters = components['schemas']['GetPostParameters'];
export type UpsertPostParameters = components['schemas']['UpsertPostParameters'];
export type EditPostParameters = components['schemas']['EditPostParameters'];
export type DeletePostParameters = components['schemas']['DeletePostParameters'];
export type ListLikesParameters = components['schemas']['ListLikesParameters'];
export type ListRepliesParameters = components['schemas']['ListRepliesParameters'];
export type RestorePostParameters = components['schemas']['RestorePostParameters'];
export type ListReportsParameters = components['schemas']['ListReportsParameters'];
export type DismissReportsParameters = components['schemas']['DismissReportsParameters'];
export type SearchAccountsParameters = components['schemas']['SearchAccountsParameters'];
export type SearchPostsParameters = components['schemas']['SearchPostsParameters'];
export type ListStruckTagsParameters = components['schemas']['ListStruckTagsParameters'];
export type RestoreTagParameters = components['schemas']['RestoreTagParameters'];
export type ListTagPostsParameters = components['schemas']['ListTagPostsParameters'];
export type ListTrendingPostsParameters = components['schemas']['ListTrendingPostsParameters'];
export type ListTrendingTagsParameters = components['schemas']['ListTrendingTagsParameters'];
export type ListWebhooksParameters = components['schemas']['ListWebhooksParameters'];
export type ApiErrorCode = components['schemas']['ApiErrorCode'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
