// Calls every operation, and checks by the requests themselves that none is left out.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { Feedsite } from "feedsite-client";
import { all, eventually, idsOf, samplePng, serve, serverKey, url } from "./site.js";

const succeeded = [];
const site = new Feedsite({
  url,
  token: serverKey,
  async fetch(address, init) {
    const response = await fetch(address, init);
    if (response.ok) succeeded.push(`${init.method} ${new URL(address).pathname}`);
    return response;
  },
});
const [ann, bo, cy] = ["ann", "bo", "cy"].map((id) => site.as(id));
const publish = async (author, draft) => (await author.publish(draft)).post_id;

test("health", async () => {
  assert.ok((await site.checkAlive()).status);
  assert.ok((await site.checkReady()).status);
  assert.match(await site.getMetrics(), /^# HELP/m);
});

test("accounts and tokens", async () => {
  for (const id of ["ann", "bo", "gone"]) await site.saveAccount(id, { name: `${id} Heron` });
  await site.saveAccount("cy", { private: true });
  await site.eraseAccount("gone");
  assert.equal((await site.getAccount("ann")).name, "ann Heron");
  assert.deepEqual(await idsOf(site.getAccounts({ ids: ["bo", "gone", "ann"] })), ["bo", "ann"]);

  const { token } = await site.issueToken("ann", { scope: ["read"] });
  const reader = new Feedsite({ url, token });
  assert.equal((await reader.exportOwnData()).account.id, "ann");
  assert.equal((await ann.exportOwnData()).account.id, "ann");
  await site.revokeTokens("ann");
  await assert.rejects(reader.getFeed(), { name: "UnauthorizedError", code: "token_revoked" });
});

test("follows", async () => {
  assert.ok((await bo.follow("ann")).viewer.following);
  assert.deepEqual(await idsOf(site.listFollowers("ann")), ["bo"]);
  await ann.follow("cy");
  await bo.follow("cy");
  assert.deepEqual(await idsOf(cy.listFollowRequests()), ["bo", "ann"]);
  await cy.acceptFollowRequest("ann");
  await cy.rejectFollowRequest("bo");
  assert.deepEqual(await idsOf(site.listFollowing("ann")), ["cy"]);
  await cy.removeFollower("ann");
  await cy.follow("bo");
  await cy.unfollow("bo");
  assert.deepEqual((await site.getAccount("cy")).counts, { followers: 0, following: 0, posts: 0 });
});

test("blocks and mutes", async () => {
  await cy.block("bo");
  await site.addBlock("cy", "ann", { reason: "Asked for" });
  await cy.mute("ann", { until: "2999-01-01T00:00:00Z" });
  assert.deepEqual(await idsOf(cy.listBlocks()), ["ann", "bo"]);
  assert.match((await cy.listMutes()).items[0].viewer.muting_until, /^2999/);
  await cy.unblock("bo");
  await site.removeBlock("cy", "ann", { reason: "Asked for" });
  await cy.unmute("ann");
  assert.deepEqual([await all(cy.listBlocks()), await all(cy.listMutes())], [[], []]);
});

test("posts and feeds", async () => {
  const { since } = await bo.getFeed();
  const id = await publish(ann, { content: "A #heron", data: { wings: 2 } });
  await eventually(async () => (await bo.countNew({ since })).count === 1);
  assert.deepEqual(await idsOf(bo.getFeed({ since })), [id]);
  await bo.markSeen({ post_ids: [id] });
  const edited = await ann.editPost(id, { content: "A grey #heron", include: "author_data" });
  assert.deepEqual([edited.data, edited.author.data], [{ wings: 2 }, {}]);
  assert.equal((await bo.getPost(id)).content, "A grey #heron");
  assert.deepEqual(await idsOf(bo.listTagPosts("#heron")), [id]);

  const run = await ann.upsertPost("ext:run-1", { type: "run", data: { km: 5 } });
  assert.deepEqual(await idsOf(bo.listAccountPosts("ann", { types: ["run", "ride"] })), [run.id]);
  await ann.deletePost("ext:run-1");
  assert.deepEqual(await idsOf(bo.getPosts({ ids: [run.id, id] })), [id]);
});

test("reactions", async () => {
  const id = await publish(ann, { content: "React" });
  const reply = await publish(bo, { content: "Yes", reply_to: id });
  await Promise.all([bo.like(id), bo.save(id), bo.repost(id), bo.hide(id)]);
  assert.deepEqual(await idsOf(ann.listReplies(id)), [reply]);
  assert.deepEqual(await idsOf(ann.listLikes(id)), ["bo"]);
  assert.deepEqual([await idsOf(bo.listLiked()), await idsOf(bo.listSaved())], [[id], [id]]);
  assert.ok(!(await idsOf(bo.getFeed())).includes(id));
  await Promise.all([bo.unlike(id), bo.unsave(id), bo.unrepost(id), bo.unhide(id)]);
  assert.deepEqual((await bo.getPost(id)).viewer, { liked: false, saved: false, reposted: false });
});

test("media", async () => {
  const file = new Blob([await readFile(samplePng)], { type: "image/png" });
  const { media_id, upload } = await ann.beginUpload({ content_type: file.type, size: file.size });
  await site.uploadFile(decodeURIComponent(upload.url.split("/").at(-1)), file);
  const { media } = await ann.getPost(await publish(ann, { media_ids: [media_id] }));
  const name = media[0].url.split("/").at(-1);
  const part = await site.getFile(name, { range: "bytes=1-3" });
  assert.equal(await part.text(), "PNG");
  assert.equal((await site.getFile(name, { ifNoneMatch: part.headers.get("ETag") })).status, 304);
});

test("groups", async () => {
  await site.saveAccount("club", { kind: "group", posting: "anyone" });
  await site.addAdmin("club", "ann");
  assert.deepEqual(await idsOf(site.listAdmins("club")), ["ann"]);
  const id = await publish(bo, { content: "Hello", to: ["club", "bo"] });
  await ann.removeFromGroup("club", id);
  await site.removeAdmin("club", "ann");
  assert.deepEqual((await bo.getPost(id)).to, ["bo"]);
});

test("the inbox and the stream", async () => {
  await site.saveAccount("di");
  const di = site.as("di");
  await site.notify("di", { type: "badge" });
  await site.notify("di", { type: "welcome" });
  await eventually(async () => (await di.countUnread()).count === 2);
  const { items, through } = await di.listNotifications();
  await di.markRead(items[0].id);
  for await (const event of di.stream()) {
    assert.deepEqual(event, { type: "unread", count: 1 });
    break;
  }
  await di.markAllRead({ through });
  assert.equal((await di.countUnread()).count, 0);
});

test("discovery", async () => {
  await eventually(async () => (await idsOf(bo.searchAccounts({ q: "heron" }))).includes("ann"));
  await eventually(async () => (await all(bo.searchPosts({ q: "grey", author: "ann" }))).length);
  const lists = [cy.getForYou(), cy.listSuggestions(), cy.listTrendingPosts()];
  for (const page of await Promise.all([...lists, cy.listTrendingTags()])) {
    assert.ok(Array.isArray(page.items));
  }
  await cy.dismissSuggestion("ann");
  await site.strikeTag("spam");
  assert.deepEqual(await all(site.listStruckTags()), [{ tag: "spam" }]);
  await site.restoreTag("spam");
});

test("moderation", async () => {
  const id = await publish(ann, { content: "Rude" });
  await bo.report({ post_id: id, reason: "Rude" });
  const [reported] = await all(site.listReports());
  assert.equal(reported.post_id, id);
  await site.dismissReports(reported.id);
  await site.takeDownPost(id, { reason: "In the body" });
  await site.restorePost(id, { reason: "In the query & more" });
  await site.suspendAccount("ann");
  await site.restoreAccount("ann");
  const log = (await all(site.listAuditLog())).filter(({ post_id }) => post_id === id);
  assert.deepEqual(
    log.slice(0, 2).map(({ reason }) => reason),
    ["In the query & more", "In the body"],
  );
});

test("events and webhooks", async (t) => {
  const events = await all(site.listEvents({ limit: 7 }));
  assert.ok(events.some(({ type, actor_id }) => type === "follow.created" && actor_id === "bo"));
  await site.saveWebhook("hook", { url: await serve(t, (_, response) => response.end()) });
  assert.equal((await site.retryWebhook("hook")).name, (await site.getWebhook("hook")).name);
  await site.deleteWebhook("hook");
  assert.ok(!(await all(site.listWebhooks())).some(({ name }) => name === "hook"));
});

test("every operation has a method, and was called", async () => {
  const { paths } = await (await fetch(`${url}/openapi.json`)).json();
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { operationId }] of Object.entries(methods)) {
      const name = operationId.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
      const pattern = new RegExp(`^${method} ${path.replace(/\{\w+\}/g, "[^/]+")}$`, "i");
      assert.equal(typeof site[name], "function", name);
      assert.ok(
        succeeded.some((call) => pattern.test(call)),
        `${name} was not called`,
      );
    }
  }
});
