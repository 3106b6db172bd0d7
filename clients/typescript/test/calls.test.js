import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { Feedsite, FeedsiteError, InvalidError } from "feedsite-client";
import {
  all,
  answer,
  eventually,
  idsOf,
  newAccount,
  proxy,
  samplePng,
  serve,
  site,
} from "./site.js";

const json = (body) => answer(200, "application/json", JSON.stringify(body));

test("a loop reads every page, and fetches none early", async (t) => {
  const author = await newAccount();
  const ids = [];
  for (const content of "abcde") ids.unshift((await author.publish({ content })).post_id);
  const { client, requests } = await proxy(t);
  const list = () => client().listAccountPosts(author.id, { limit: 2 });

  for await (const post of list()) if (post.id === ids[1]) break;
  assert.equal(requests.length, 1);
  assert.deepEqual(await idsOf(list()), ids);
  assert.deepEqual(
    (await all(list().pages())).map(({ items }) => items.length),
    [2, 2, 1],
  );
});

test("a loop goes on through an empty page", async (t) => {
  const pages = [json({ items: [], next: "a" }), json({ items: [{ id: "1" }], next: null })];
  const { client } = await proxy(t, ...pages);
  assert.deepEqual(await idsOf(client().getFeed()), ["1"]);
});

test("a loop over a poll reads all that is new", async () => {
  const [author, reader] = [await newAccount(), await newAccount()];
  await reader.follow(author.id);
  const { since } = await reader.getFeed();
  for (const content of "abc") await author.publish({ content });
  await eventually(async () => (await reader.countNew({ since })).count === 3);
  assert.equal((await all(reader.getFeed({ since, limit: 1 }))).length, 3);
});

test("a refusal has its kind, code, field and request id", async () => {
  const [account, other] = [await newAccount(), await newAccount()];
  const error = await account.publish({ content: "x".repeat(10_001) }).catch((error) => error);
  assert.ok(error instanceof InvalidError && error instanceof FeedsiteError);
  assert.deepEqual([error.status, error.code, error.field], [422, "too_long", "content"]);
  assert.ok(error.requestId && error.message.includes(error.detail));

  const { post_id } = await other.publish({ content: "Mine" });
  await assert.rejects(account.deletePost(post_id), { name: "ForbiddenError" });
  await assert.rejects(all(site.listFollowers("nobody")), { name: "NotFoundError" });
  await account.block(other.id);
  await assert.rejects(account.follow(other.id), { name: "ConflictError", code: "blocking" });
});

test("a misspelt option or field is refused", async () => {
  const account = await newAccount();
  await assert.rejects(account.getFeed({ type: "run" }), { name: "InvalidError", field: "type" });
  await assert.rejects(account.publish({ content: "a", audiance: "x" }), { code: "invalid_field" });
});

test("a wrong url is named as the cause", async (t) => {
  assert.throws(() => new Feedsite({ url: "localhost:8000" }), /must start with http/);
  const welcome = answer(200, "text/html", "<p>Welcome");
  const moved = answer(301, "text/html", "", { Location: "/v1/me/feed" });
  const { client } = await proxy(t, welcome, welcome, moved);
  await assert.rejects(client().getFeed(), { code: "unexpected_response" });
  await assert.rejects(client().block("a"), { code: "unexpected_response" });
  await assert.rejects(client().publish({ content: "Hello" }), { status: 301 });
});

test("an id that would name another path is never sent", async (t) => {
  const { client, requests } = await proxy(t);
  const refused = { name: "InvalidError", code: "invalid_id" };
  for (const id of ["a/tokens", "ext:a/tokens", "..", ".", "", "\ud83d", undefined, 7]) {
    await assert.rejects(client().eraseAccount(id), refused);
    assert.throws(() => client().as(id), refused);
  }
  for (const id of ["1/takedown", "ext:a/takedown", "ext:a/likes", "ext:a/../../accounts/b"]) {
    await assert.rejects(client().deletePost(id), refused);
  }
  await assert.rejects(client().getAccounts({ ids: ["a,b"] }), refused);
  assert.deepEqual(requests, []);
});

test("any other id arrives as it is", async () => {
  await newAccount({}, "A");
  for (const id of ["é", "a?b", "a#b", "a+b&c", "a\\b", "..."]) {
    const account = await newAccount({}, id);
    assert.equal((await account.exportOwnData()).account.id, id);
    assert.deepEqual(await idsOf(site.getAccounts({ ids: [id] })), [id]);
  }
  for (const id of ["%41", "%2e%2e", "a b"]) {
    await assert.rejects(site.getAccount(id), FeedsiteError);
    await assert.rejects(site.as(id).getFeed(), { code: "invalid_account_id" });
  }
  const external = "https://example.com/a b?c=%41";
  await site.as("A").upsertPost(`ext:${external}`, { content: "Hello" });
  assert.equal((await site.getPost(`ext:${external}`)).external_id, external);
});

test("a tag may have a slash", async () => {
  const account = await newAccount();
  const { post_id } = await account.publish({ content: "Green", tags: ["ci/cd😀"] });
  assert.deepEqual(await idsOf(account.listTagPosts("ci/cd😀")), [post_id]);
  await assert.rejects(account.listTagPosts("../../me"), { code: "invalid_id" });
});

test("upload takes a blob or bytes", async () => {
  const account = await newAccount();
  const bytes = await readFile(samplePng);
  const media_ids = [
    await account.upload(new Blob([bytes], { type: "image/png" }), { alt: "Blue" }),
    await account.upload(bytes, { content_type: "image/png" }),
  ];
  const { media } = await account.getPost((await account.publish({ media_ids })).post_id);
  assert.deepEqual(
    media.map(({ alt }) => alt),
    ["Blue", ""],
  );
  await assert.rejects(account.upload(bytes), {
    name: "InvalidError",
    field: "content_type",
    message: /Pass `content_type`/,
  });
});

test("a bucket gets the bytes again after a failure, and never a credential", async (t) => {
  const received = [];
  const bucket = await serve(t, async (request, response) => {
    const { authorization, "feedsite-account": account, "content-type": type } = request.headers;
    received.push([authorization, account, type, String(await buffer(request))]);
    response.writeHead(received.length === 1 ? 503 : 200).end();
  });
  const upload = { method: "PUT", url: bucket, headers: { "Content-Type": "image/gif" } };
  const { client } = await proxy(t, json({ media_id: "m", upload }));
  const file = new Blob(["GIF89a"], { type: "image/gif" });

  assert.equal(await client().as("a").upload(file), "m");
  assert.deepEqual(received, Array(2).fill([undefined, undefined, "image/gif", "GIF89a"]));
});
