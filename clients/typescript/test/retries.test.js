import assert from "node:assert/strict";
import { test } from "node:test";
import {
  all,
  answer,
  eventually,
  loseAnswer,
  neverAnswer,
  newAccount,
  proxy,
  refuse,
  serve,
  site,
} from "./site.js";

test("a publish whose answers are lost posts once", async (t) => {
  const { id } = await newAccount();
  const { client, requests } = await proxy(t, loseAnswer, loseAnswer);
  const { post_id } = await client().as(id).publish({ content: "Once" });
  assert.equal(requests.length, 3);
  const posts = await all(site.listAccountPosts(id));
  assert.deepEqual([posts.length, posts[0].id], [1, post_id]);
});

test("only the caller's own key joins two publishes", async () => {
  const author = await newAccount();
  const draft = { content: "Hello", idempotencyKey: "brouillon é %41" };
  assert.deepEqual(await author.publish(draft), await author.publish(draft));
  const plain = { content: "Hello" };
  assert.notDeepEqual(await author.publish(plain), await author.publish(plain));
});

test("a PUT or a DELETE whose answer is lost succeeds", async (t) => {
  const author = await newAccount({ private: true });
  const flaky = async () => (await proxy(t, loseAnswer)).client();
  for (const method of ["acceptFollowRequest", "rejectFollowRequest"]) {
    const asker = await newAccount();
    await asker.follow(author.id);
    await (await flaky()).as(author.id)[method](asker.id);
  }
  await site.saveWebhook("lost", { url: await serve(t, (_, response) => response.end()) });
  await (await flaky()).deleteWebhook("lost");
  const { post_id } = await author.publish({ content: "Soon gone" });
  await (await flaky()).as(author.id).deletePost(post_id);
  await (await flaky()).eraseAccount(author.id);
  await assert.rejects(site.getAccount(author.id), { name: "NotFoundError" });
});

test("408 is an UnavailableError", async (t) => {
  const { client } = await proxy(t, refuse(408, "request_timeout"));
  await assert.rejects(client({ retries: 0 }).getAccount("a"), { name: "UnavailableError" });
});

test("a POST with no key is sent again only if it changed nothing", async (t) => {
  const { id } = await newAccount();
  for (const [fault, name] of [
    [loseAnswer, "NetworkError"],
    [refuse(503, "database_timeout"), "UnavailableError"],
    [answer(502, "text/html", "Bad Gateway"), "UnavailableError"],
  ]) {
    const { client, requests } = await proxy(t, fault);
    await assert.rejects(client().issueToken(id), { name });
    assert.equal(requests.length, 1);
  }
  const harmless = [
    refuse(503, "overloaded"),
    refuse(429, "rate_limited"),
    refuse(408, "request_timeout"),
  ];
  assert.ok((await (await proxy(t, ...harmless)).client().issueToken(id)).token);
});

test("a retry waits for Retry-After", async (t) => {
  const { client, requests } = await proxy(t, refuse(429, "rate_limited", 1));
  await client().checkAlive();
  assert.ok(requests[1].time - requests[0].time >= 990);
});

test("a wait that is too long throws at once", async (t) => {
  const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
  const faults = [refuse(429, "rate_limited", 3600), refuse(503, "overloaded", tomorrow)];
  const { client, requests } = await proxy(t, ...faults);
  await assert.rejects(client().checkAlive(), { name: "RateLimitedError", retryAfter: 3600 });
  await assert.rejects(client().checkAlive(), ({ retryAfter }) => retryAfter > 80_000);
  assert.equal(requests.length, 2);
});

test("retries are bounded, and a 500 gets none", async (t) => {
  const faults = [...Array(4).fill(refuse(503, "overloaded")), refuse(500, "internal_error")];
  const { client, requests } = await proxy(t, ...faults);
  await assert.rejects(client().checkAlive(), { name: "UnavailableError" });
  assert.equal(requests.length, 4);
  await assert.rejects(client().checkAlive(), { status: 500 });
  assert.equal(requests.length, 5);
});

test("an answer that is cut off is fetched again", async (t) => {
  const cutOff = (response) => {
    response.writeHead(200, { "Content-Type": "application/json" });
    response.write('{"sta', () => response.destroy());
  };
  assert.ok((await (await proxy(t, cutOff)).client().checkAlive()).status);
});

test("a call times out", async (t) => {
  const { client } = await proxy(t, neverAnswer);
  const call = client({ retries: 0 }).checkAlive({ timeoutMs: 50 });
  await assert.rejects(call, { name: "NetworkError", code: "timeout" });
});

test("a signal ends a request, and the pause before a retry", async (t) => {
  for (const fault of [neverAnswer, refuse(503, "overloaded", 3600)]) {
    const { client, requests } = await proxy(t, fault);
    const controller = new AbortController();
    const call = client({ maxRetryAfterMs: Infinity }).checkAlive({ signal: controller.signal });
    await eventually(() => requests.length);
    controller.abort();
    await assert.rejects(call, { name: "AbortError" });
    assert.equal(requests.length, 1);
  }
});
