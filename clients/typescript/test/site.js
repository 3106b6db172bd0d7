// The real site that tests/clients/test_typescript.py starts, and servers on loopback to put before it.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Feedsite } from "feedsite-client";

export const {
  SITE_URL: url,
  FEEDSITE_SERVER_KEY: serverKey,
  FEEDSITE_TOKEN_SECRET: tokenSecret,
  SAMPLE_PNG: samplePng,
} = process.env;
if (!url)
  throw new Error("Run these tests with: make test-slow ARGS=tests/clients/test_typescript.py");

export const site = new Feedsite({ url, token: serverKey });

/** A client that acts as a new account, whose id is in its `id`. */
export async function newAccount(profile = {}, id = randomUUID()) {
  await site.saveAccount(id, { name: "Someone", ...profile });
  return Object.assign(site.as(id), { id });
}

export async function all(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

export async function idsOf(list) {
  return (await all(list)).map(({ id }) => id);
}

/** Returns the first truthy result, for what a worker does a moment later. */
export async function eventually(read) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    const result = await read();
    if (result) return result;
  }
  throw new Error(`This never held: ${read}`);
}

/** Serves until the test ends, and returns the address. */
export async function serve(t, handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** A proxy to the site. Each request meets the next of `faults`, or passes if none is left. */
export async function proxy(t, ...faults) {
  const requests = [];
  const address = await serve(t, async (incoming, response) => {
    const { method, headers, url: path } = incoming;
    const body = await buffer(incoming);
    requests.push({ method, path, headers, response, time: performance.now() });
    const forward = (changes = {}) =>
      new Promise((resolve) => {
        const options = { method, headers: { ...headers, ...changes }, agent: false };
        request(url + path, options, resolve).end(body);
      });
    await (faults.shift() ?? pass)(response, forward);
  });
  const client = (options) =>
    new Feedsite({ url: address, token: serverKey, retryDelayMs: 1, ...options });
  return { requests, client };
}

export async function pass(response, forward) {
  const answer = await forward();
  response.writeHead(answer.statusCode, answer.headers).flushHeaders();
  answer.pipe(response);
  response.on("close", () => answer.destroy());
}

/** The site does the work, and its answer never arrives. */
export async function loseAnswer(response, forward) {
  await buffer(await forward());
  response.destroy();
}

export function neverAnswer() {}

export function answer(status, contentType, body, headers = {}) {
  return (response) =>
    response.writeHead(status, { "Content-Type": contentType, ...headers }).end(body);
}

export function refuse(status, code, retryAfter) {
  const problem = JSON.stringify({ status, code, detail: "The proxy refused it." });
  const headers = retryAfter ? { "Retry-After": retryAfter } : {};
  return answer(status, "application/problem+json", problem, headers);
}
