// Never run. The type checker must accept each line, and refuse those that are marked.

import { Feedsite, type FeedsiteError, type Item, type Profile } from "feedsite-client";
import { signToken, verifyWebhook } from "feedsite-client/backend";

declare const error: FeedsiteError;
declare const request: import("node:http").IncomingMessage;
const site = new Feedsite({ url: "https://feed.example.com", token: async () => "token" });

(await site.getFeed()).since satisfies string;
for await (const post of site.getFeed()) post satisfies Item;
for await (const page of site.listFollowers("a").pages()) page.items satisfies Profile[];
for await (const post of site.getForYou()) post.reason satisfies string;
for await (const event of site.stream()) {
  if (event.type === "unread") event.count satisfies number;
  // @ts-expect-error: only some events have it
  event.count;
}
await verifyWebhook("secret", request.headers, Buffer.of());

// @ts-expect-error: an unknown field
site.publish({ text: "Hello" });
// @ts-expect-error: an unknown value
site.getFeed({ order: "oldest" });
// @ts-expect-error: a missing parameter
site.searchPosts({});
// @ts-expect-error: a missing field
site.report({ post_id: "1" });
// @ts-expect-error: an id is text
site.like(1);
// @ts-expect-error: this call takes no key
site.report({ reason: "Spam", post_id: "1", idempotencyKey: "key" });
// @ts-expect-error: it may be null
(await site.getPost("1")).quote.id;
// @ts-expect-error: an unknown code
error.code === "post_missing";
// @ts-expect-error: an unknown scope
signToken("secret", "a", { scope: ["write"] });
