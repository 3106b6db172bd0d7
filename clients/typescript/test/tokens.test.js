import assert from "node:assert/strict";
import { test } from "node:test";
import { Feedsite } from "feedsite-client";
import { signToken } from "feedsite-client/backend";
import { newAccount, site, tokenSecret, url } from "./site.js";

test("a signed token acts as its account, within its scope", async () => {
  const { id } = await newAccount({}, "zoë");
  const client = new Feedsite({
    url,
    token: await signToken(tokenSecret, id, { scope: ["read"] }),
  });
  assert.equal((await client.exportOwnData()).account.id, id);
  await assert.rejects(client.publish({ content: "No" }), { code: "scope_missing" });
  await assert.rejects(signToken(undefined, id), /secret is missing/);
});

test("withToken drops the earlier credential and account", async () => {
  const [account, other] = [await newAccount(), await newAccount()];
  const client = site.as(other.id).withToken(() => signToken(tokenSecret, account.id));
  assert.equal((await client.exportOwnData()).account.id, account.id);
  await assert.rejects(client.revokeTokens(other.id), { code: "server_key_required" });
  await site.revokeTokens(other.id);
});

test("concurrent calls share one refresh", async () => {
  const { id } = await newAccount();
  const lifetimes = [-10, 60, 60];
  const token = () => signToken(tokenSecret, id, { expiresIn: lifetimes.shift() });
  const client = new Feedsite({ url, token });
  const burst = () =>
    Promise.all([client.getFeed(), client.countUnread(), client.as(id).getFeed()]);
  assert.equal(lifetimes.length, 3);

  await burst();
  assert.equal(lifetimes.length, 1);
  await site.revokeTokens(id);
  await new Promise((resolve) => setTimeout(resolve, 2)); // `iat` is in whole milliseconds.
  await burst();
  assert.equal(lifetimes.length, 0);
});

test("a call refreshes only once", async (t) => {
  const { id } = await newAccount();
  const token = t.mock.fn(() => signToken(tokenSecret, id, { expiresIn: -10 }));
  await assert.rejects(new Feedsite({ url, token }).getFeed(), { code: "token_expired" });
  assert.equal(token.mock.callCount(), 2);
});

test("a token function's error reaches the caller, and the next call asks again", async (t) => {
  const { id } = await newAccount();
  const token = t.mock.fn(() => signToken(tokenSecret, id));
  token.mock.mockImplementationOnce(() => Promise.reject(new Error("Logged out")));
  const client = new Feedsite({ url, token });
  await assert.rejects(client.countUnread(), /Logged out/);
  assert.deepEqual(await client.countUnread(), { count: 0 });
});
