import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { verifyWebhook, WebhookError } from "feedsite-client/backend";
import { eventually, newAccount, serve, site } from "./site.js";

const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

test("a delivery verifies with either secret of a rotation, and only as it was sent", async (t) => {
  const deliveries = [];
  const url = await serve(t, async (request, response) => {
    deliveries.push({ headers: request.headers, body: await buffer(request) });
    response.end();
  });
  const [old, secret] = [newSecret(), newSecret()];
  await site.saveWebhook("signed", { url, secret: old });
  await site.saveWebhook("signed", { url, secret });
  await (await newAccount({}, "renée")).follow((await newAccount()).id);
  const { headers, body } = await eventually(() => deliveries.find((d) => d.body.includes("ren")));
  await site.deleteWebhook("signed");

  const events = await verifyWebhook(secret, headers, body);
  assert.ok(events.some(({ actor_id }) => actor_id === "renée"));
  assert.deepEqual(await verifyWebhook(old, new Headers(headers), String(body)), events);

  await assert.rejects(verifyWebhook("not-a-secret", headers, body), /whsec_/);
  await assert.rejects(verifyWebhook(newSecret(), headers, body), WebhookError);
  await assert.rejects(verifyWebhook(secret, headers, `${body} `), WebhookError);
  for (const change of [
    { "webhook-id": "other" },
    { "webhook-timestamp": String(Number(headers["webhook-timestamp"]) + 1) },
    { "webhook-timestamp": "soon" },
    { "webhook-signature": "v1,***" },
    { "webhook-signature": undefined },
  ]) {
    await assert.rejects(verifyWebhook(secret, { ...headers, ...change }, body), WebhookError);
  }
  const now = Date.now();
  for (const shift of [600_000, -600_000]) {
    const clock = t.mock.method(Date, "now", () => now + shift);
    await assert.rejects(verifyWebhook(secret, headers, body), /timestamp/);
    assert.ok(await verifyWebhook(secret, headers, body, { toleranceSeconds: 3600 }));
    clock.mock.restore();
  }
});
