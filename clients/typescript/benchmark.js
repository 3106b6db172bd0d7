// Times calls for benchmarks/sdks.py. Each line of input is a call, and each line of output its result.

import { webcrypto } from "node:crypto";
import { createInterface } from "node:readline";
import { Feedsite } from "feedsite-client";

// Node 18 has no such global.
if (!globalThis.crypto) Object.assign(globalThis, { crypto: webcrypto });

/**
 * Reads a file to its end, and a stream to its first event.
 * @param {string} operation
 * @param {any} result
 */
async function finish(operation, result) {
  if (result instanceof Response) return Buffer.from(await result.arrayBuffer()).toString("latin1");
  if (operation === "stream") for await (const event of result) return event;
  return result;
}

for await (const line of createInterface({ input: process.stdin })) {
  const { url, token, actingAs, operation, arguments: inPath, fields, file } = JSON.parse(line);
  const name = String(operation).replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const site = new Feedsite({ url, token, retries: 0 });
  const client = actingAs ? site.as(actingAs) : site;
  const method = Reflect.get(client, name).bind(client);
  const files = file ? [new Blob([Buffer.from(file, "base64")])] : [];
  const started = performance.now();
  const answer = await finish(operation, await method(...inPath, ...files, fields));
  console.log(JSON.stringify({ seconds: (performance.now() - started) / 1000, answer }));
}
