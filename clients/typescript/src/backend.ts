// For backends only: these functions take secrets that a browser must never have.

import type { Event, TokenRequest } from "./generated/types.js";

export interface SignOptions {
  /** Seconds until the token expires. By default 3,600. */
  expiresIn?: number;
  /** What the token may do. By default, all that its account may. */
  scope?: Extract<TokenRequest["scope"], unknown[]>;
}

export interface VerifyOptions {
  /** How far the request's timestamp may be from this machine's clock. By default 300. */
  toleranceSeconds?: number;
}

/** A request's headers, as `fetch` or Node's `http` gives them. */
export type WebhookHeaders = Headers | Record<string, string | string[] | undefined>;

/** The request is not a recent one from the site. Answer it with 400. */
export class WebhookError extends Error {
  override readonly name = "WebhookError";
}

const encoder = new TextEncoder();

/** Signs a user token with `FEEDSITE_TOKEN_SECRET`. It makes no call to the site. */
export async function signToken(
  secret: string,
  accountId: string,
  { expiresIn = 3600, scope }: SignOptions = {},
): Promise<string> {
  if (typeof accountId !== "string") throw new TypeError("An account's id must be a string.");
  // With its fraction, so that a revocation earlier in the same second does not end this token.
  const now = Date.now() / 1000;
  const claims = { sub: accountId, iat: now, exp: now + expiresIn, scope };
  const content = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => toBase64Url(encoder.encode(JSON.stringify(part))))
    .join(".");
  const key = await hmacKey(encoder.encode(required(secret)));
  const signature = await crypto.subtle.sign("HMAC", key, encoder.encode(content));
  return `${content}.${toBase64Url(new Uint8Array(signature))}`;
}

/**
 * Checks a webhook's request and returns its events, or throws a `WebhookError`.
 * `body` must be exactly what arrived, and not JSON that has been parsed.
 */
export async function verifyWebhook(
  secret: string,
  headers: WebhookHeaders,
  body: string | Uint8Array | ArrayBuffer,
  { toleranceSeconds = 300 }: VerifyOptions = {},
): Promise<Event[]> {
  const key = await hmacKey(webhookKey(secret));
  const text = typeof body === "string" ? body : new TextDecoder().decode(body);
  const timestamp = header(headers, "webhook-timestamp");
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= toleranceSeconds)) {
    throw new WebhookError(`The timestamp is not within ${toleranceSeconds} seconds of now.`);
  }
  const content = encoder.encode(`${header(headers, "webhook-id")}.${timestamp}.${text}`);
  // There are two signatures while a secret is being rotated.
  const signatures = header(headers, "webhook-signature").match(/(?<=v1,)[A-Za-z0-9+/]{43}=/g);
  for (const signature of signatures ?? []) {
    // `verify` compares in constant time.
    if (await crypto.subtle.verify("HMAC", key, fromBase64(signature), content)) {
      return JSON.parse(text).items;
    }
  }
  throw new WebhookError("No signature matches the secret and the body.");
}

function webhookKey(secret: string): BufferSource {
  const base64 = required(secret).replace(/^whsec_/, "");
  try {
    return fromBase64(base64);
  } catch (cause) {
    throw new TypeError("The secret is not a webhook's: `whsec_` and then base64.", { cause });
  }
}

function header(headers: WebhookHeaders, name: string): string {
  const entries = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  const value = entries.find(([key]) => key.toLowerCase() === name)?.[1];
  if (!value) throw new WebhookError(`The request has no \`${name}\` header.`);
  return String(value);
}

function required(secret: string): string {
  if (!secret) throw new TypeError("The secret is missing.");
  return secret;
}

function hmacKey(secret: BufferSource): Promise<CryptoKey> {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  return crypto.subtle.importKey("raw", secret, algorithm, false, ["sign", "verify"]);
}

function toBase64Url(bytes: Uint8Array): string {
  const base64 = btoa(String.fromCharCode(...bytes));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64(text: string): BufferSource {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
