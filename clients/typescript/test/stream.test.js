import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Feedsite } from "feedsite-client";
import { signToken } from "feedsite-client/backend";
import { all, eventually, newAccount, pass, proxy, refuse, tokenSecret, url } from "./site.js";

async function authorAndReader() {
  const [author, reader] = [await newAccount(), await newAccount()];
  await reader.follow(author.id);
  return [author, reader];
}

/** Reads a stream in the background until the test ends. */
function listen(t, stream) {
  const events = [];
  (async () => {
    for await (const event of stream) events.push(event);
  })();
  t.after(() => stream.close());
  const posts = () => events.flatMap((event) => (event.type === "posts" ? event.items : []));
  const contents = () => posts().map(({ content }) => content);
  const hears = (content) => eventually(() => contents().includes(content));
  return { events, contents, hears };
}

function openAndWrite(...chunks) {
  return async (response) => {
    response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
    for (const chunk of chunks) await new Promise((written) => response.write(chunk, written));
  };
}

test("a dropped stream resumes, and misses nothing", async (t) => {
  const [author, reader] = await authorAndReader();
  const publishMeanwhile = async (response) => {
    await author.publish({ content: "While away" });
    refuse(503, "too_many_streams")(response);
  };
  const { client, requests } = await proxy(
    t,
    pass,
    publishMeanwhile,
    refuse(500, "internal_error"),
  );
  const states = [];
  const stream = client()
    .as(reader.id)
    .stream({ onConnect: () => states.push("open"), onDisconnect: (e) => states.push(e.code) });
  const { events, contents, hears } = listen(t, stream);
  await eventually(() => events.length);
  await author.publish({ content: "Before" });
  await hears("Before");

  requests[0].response.destroy();
  await hears("While away");
  assert.deepEqual(contents(), ["Before", "While away"]);
  assert.deepEqual(states, [
    "open",
    "connection_failed",
    "too_many_streams",
    "internal_error",
    "open",
  ]);
});

test("posts that are known or sent again are dropped", async (t) => {
  const [author, reader] = await authorAndReader();
  const { since } = await reader.getFeed();
  const { post_id } = await author.publish({ content: "Known" });
  await author.publish({ content: "Twice" });
  const rewind = (response, forward) => pass(response, () => forward({ "last-event-id": since }));
  const { client, requests } = await proxy(t, pass, rewind);
  const stream = client()
    .as(reader.id)
    .stream({ since, known: [post_id] });
  const { contents, hears } = listen(t, stream);
  await hears("Twice");

  requests[0].response.destroy();
  await author.publish({ content: "Last" });
  await hears("Last");
  assert.deepEqual(contents(), ["Twice", "Last"]);
});

test("a silent connection is replaced", async (t) => {
  const reader = await newAccount();
  const { client } = await proxy(t, openAndWrite());
  const codes = [];
  const options = { silenceMs: 1000, onDisconnect: ({ code }) => codes.push(code) };
  const { events } = listen(t, client().as(reader.id).stream(options));
  await eventually(() => events.length);
  assert.equal(codes[0], "timeout");
});

test("an event may arrive byte by byte, among comments and unknown events", async (t) => {
  const text = ': hi\n\nevent: new\ndata: {}\n\nevent: items\nid: 7\ndata: {"gone":["é: 😀"]}\n\n';
  const bytes = Array.from(Buffer.from(text), (byte) => Buffer.of(byte));
  const stream = (await proxy(t, openAndWrite(...bytes))).client().stream();
  const { events } = listen(t, stream);
  await eventually(() => events.length);
  assert.deepEqual([events, stream.since], [[{ type: "items", gone: ["é: 😀"] }], "7"]);
});

test("a stream outlives its token, and a failed refresh", async (t) => {
  const [author, reader] = await authorAndReader();
  const token = t.mock.fn(() => signToken(tokenSecret, reader.id));
  token.mock.mockImplementationOnce(() => signToken(tokenSecret, reader.id, { expiresIn: 3 }), 0);
  token.mock.mockImplementationOnce(() => Promise.reject(new TypeError("Offline")), 1);
  const { hears } = listen(t, new Feedsite({ url, token, retryDelayMs: 1 }).stream());
  await eventually(() => token.mock.callCount() === 3);
  await author.publish({ content: "Still here" });
  await hears("Still here");
});

test("a refusal that will not pass ends the loop with its error", async () => {
  const reader = await newAccount();
  await assert.rejects(all(reader.stream({ since: "wrong" })), { code: "since_invalid" });
  const token = await signToken(tokenSecret, reader.id, { expiresIn: 1 });
  await assert.rejects(all(new Feedsite({ url, token }).stream()), { code: "token_expired" });
  const loggedOut = new Feedsite({ url, token: () => Promise.reject(new Error("Logged out")) });
  await assert.rejects(all(loggedOut.stream()), /Logged out/);
});

test("watch changes the watched posts", async (t) => {
  const [author, reader] = await authorAndReader();
  const { post_id } = await author.publish({ content: "Watched" });
  const stream = reader.stream();
  const { events } = listen(t, stream);
  await eventually(() => events.length);

  stream.watch([post_id]);
  await eventually(() => events.some(({ type }) => type === "items"));
  await author.deletePost(post_id);
  await eventually(() => events.some(({ gone }) => gone?.includes(post_id)));
});

test("close, a signal and break each end the loop and the connection", async (t) => {
  const reader = await newAccount();
  for (const way of ["close", "signal", "break"]) {
    const { client, requests } = await proxy(t);
    const controller = new AbortController();
    const stream = client().as(reader.id).stream({ signal: controller.signal });
    let closed;
    for await (const _ of stream) {
      closed = once(requests[0].response, "close");
      if (way === "break") break;
      setTimeout(() => (way === "close" ? stream.close() : controller.abort()));
    }
    await closed;
    assert.equal(requests.length, 1);
  }
});
