// Sends a request with its credential, and sends it again where that is safe.

import { connectionFailed, FeedsiteError, NetworkError, refusal, timedOut } from "./errors.js";
import { type Token, TokenCache } from "./tokens.js";
import { abortable, backoff, onAbort, sleep } from "./waiting.js";

export interface ClientOptions {
  /** The site's address, such as `https://feed.example.com`. */
  url: string;
  /**
   * A user token, the server key, or a function that returns a fresh user token. The function is
   * called at first use, and again when its token has expired or been revoked.
   */
  token?: Token | undefined;
  /** How many times a call is sent again after a failure that may pass. By default 3. */
  retries?: number;
  /** The longest first pause before a retry. It doubles each time. By default 500. */
  retryDelayMs?: number;
  /** If `Retry-After` asks for longer than this, the call throws at once. By default 10,000. */
  maxRetryAfterMs?: number;
  /** The limit for each attempt, except to send a file. By default 60,000; 0 for none. */
  timeoutMs?: number;
  /** Sends every request, uploads and streams too. By default the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface Outgoing {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string | Blob | undefined;
  /** It is sent with no credential. */
  isPublic?: boolean | undefined;
  signal?: AbortSignal | undefined;
  timeoutMs?: number | undefined;
  retries?: number;
}

export type Reader<T> = (response: Response) => Promise<T>;

const NOT_MODIFIED = 304;

export class Transport {
  readonly url: string;
  readonly retryDelayMs: number;
  readonly #options: ClientOptions;
  readonly #tokens: TokenCache;

  constructor(options: ClientOptions) {
    if (!/^https?:\/\/[^/]/i.test(options.url)) {
      throw new TypeError(`\`url\` must start with http:// or https://, but is ${options.url}.`);
    }
    this.url = new URL(options.url).href.replace(/\/+$/, "");
    this.retryDelayMs = options.retryDelayMs ?? 500;
    this.#options = options;
    this.#tokens = new TokenCache(options.token);
  }

  withToken(token: Token): Transport {
    return new Transport({ ...this.#options, token });
  }

  async send<T>(request: Outgoing, read: Reader<T>): Promise<T> {
    const retries = request.retries ?? this.#options.retries ?? 3;
    let failures = 0;
    let hasRefreshed = false;
    for (;;) {
      request.signal?.throwIfAborted();
      const token = request.isPublic ? undefined : this.#tokens.get();
      const bearer = token && (await abortable(token, request.signal));
      try {
        return await this.#attempt(request, bearer, read);
      } catch (error) {
        if (!(error instanceof FeedsiteError)) throw error;
        if (token && hasEnded(error) && this.#tokens.discard(token) && !hasRefreshed) {
          hasRefreshed = true;
          continue;
        }
        const askedMs = (error.retryAfter ?? 0) * 1000;
        const isTooLong = askedMs > (this.#options.maxRetryAfterMs ?? 10_000);
        if (failures >= retries || isTooLong || !mayRetry(request, error)) throw error;
        await sleep(askedMs + backoff(this.retryDelayMs, failures++), request.signal);
      }
    }
  }

  async #attempt<T>(request: Outgoing, bearer: string | undefined, read: Reader<T>): Promise<T> {
    const { method, url, body = null } = request;
    const headers = new Headers(request.headers);
    if (bearer) headers.set("Authorization", `Bearer ${bearer}`);
    // The API never redirects, and to follow a proxy's redirect would turn a POST into a GET.
    const redirect = request.isPublic ? "follow" : "manual";
    // A browser's `fetch` refuses to be called as a method of another object.
    const send = this.#options.fetch ?? fetch;
    const timeoutMs = request.timeoutMs ?? this.#options.timeoutMs ?? 60_000;

    const attempt = new AbortController();
    const forget = onAbort(request.signal, () => attempt.abort(request.signal?.reason));
    const timer = timeoutMs ? setTimeout(() => attempt.abort(timedOut(timeoutMs)), timeoutMs) : 0;
    try {
      const response = await send(url, { method, headers, body, redirect, signal: attempt.signal });
      if (!response.ok && response.status !== NOT_MODIFIED) throw await refusal(response);
      return await read(response);
    } catch (error) {
      attempt.signal.throwIfAborted();
      throw error instanceof FeedsiteError ? error : connectionFailed(error);
    } finally {
      clearTimeout(timer);
      forget();
    }
  }
}

/** Whether the same request may succeed later. */
export function isTemporary(error: FeedsiteError): boolean {
  return error instanceof NetworkError || [408, 429, 502, 503, 504].includes(error.status);
}

function hasEnded({ code }: FeedsiteError): boolean {
  return code === "token_expired" || code === "token_revoked";
}

function mayRetry({ method, headers }: Outgoing, error: FeedsiteError): boolean {
  const isIdempotent = method !== "POST" || "Idempotency-Key" in headers;
  const changedNothing = [408, 429].includes(error.status) || error.code === "overloaded";
  return changedNothing || (isIdempotent && isTemporary(error));
}
