// Turns a method's arguments into a request, and the answer into the method's result.

import { expectType, InvalidError } from "./errors.js";
import { commaSeparated } from "./ids.js";
import { type Page, type Paged, paged } from "./pages.js";
import type { Outgoing, Reader, Transport } from "./transport.js";

/** What every call takes, beside its own fields. */
export interface CallOptions {
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Takes the place of the client's `timeoutMs`. */
  timeoutMs?: number | undefined;
}

export interface Call {
  method: string;
  /** A function, so that a refused id rejects the call's promise as any other error does. */
  path: () => string;
  query?: string[];
  /** The header that each of these options sets. */
  headers?: Record<string, string>;
  hasBody?: boolean;
  isPublic?: boolean;
}

// Its `next` is never null: an empty page means that nothing more has happened yet.
const EVENT_LOG = "/v1/events";

/** A random key for `idempotencyKey`. Keep it with a draft, so that sending it again posts once. */
export function newIdempotencyKey(): string {
  // `randomUUID` is missing on pages that are not served over HTTPS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Caller {
  readonly transport: Transport;
  readonly #headers: Record<string, string>;

  constructor(transport: Transport, headers: Record<string, string> = {}) {
    this.transport = transport;
    this.#headers = headers;
  }

  json<T>(call: Call, options?: CallOptions): Promise<T> {
    return this.#send(call, options, async (response) => {
      await expectType(response, "application/json");
      return response.json();
    });
  }

  text(call: Call, options?: CallOptions): Promise<string> {
    return this.#send(call, options, (response) => response.text());
  }

  nothing(call: Call, options?: CallOptions): Promise<void> {
    return this.#send(call, options, (response) => expectType(response, null));
  }

  response(call: Call, options?: CallOptions): Promise<Response> {
    return this.#send(call, options, async (response) => response);
  }

  pages<P extends Page>(call: Call, options?: CallOptions): Paged<P> {
    const after = (cursor: string) => ({ ...options, since: undefined, cursor });
    return paged(
      this.json<P>(call, options),
      (cursor) => this.json<P>(call, after(cursor)),
      (page) => page.items.length === 0 && call.path() === EVENT_LOG,
    );
  }

  request(call: Call, { signal, timeoutMs, ...fields }: CallOptions = {}): Outgoing {
    const query = new URLSearchParams();
    const headers = { ...this.#headers };
    const body: Record<string, unknown> = {};
    for (const [name, value] of Object.entries<unknown>(fields)) {
      if (value === undefined) continue;
      const header = call.headers?.[name];
      if (header) {
        if (value !== null) headers[header] = String(value);
      } else if (call.query?.includes(name)) {
        if (Array.isArray(value)) query.set(name, commaSeparated(value));
        else if (value !== null) query.set(name, String(value));
      } else if (call.hasBody) {
        body[name] = value;
      } else {
        // The server would ignore it, and so hide a misspelt filter.
        const detail = `This call has no option \`${name}\`.`;
        throw new InvalidError({ status: 0, code: "invalid_parameter", detail, field: name });
      }
    }
    if (call.headers?.idempotencyKey) {
      const key = headers["Idempotency-Key"] ?? newIdempotencyKey();
      headers["Idempotency-Key"] = encodeURIComponent(key);
    }
    if (call.hasBody) headers["Content-Type"] = "application/json";
    const search = String(query);
    return {
      method: call.method,
      url: this.transport.url + call.path() + (search && `?${search}`),
      headers,
      body: call.hasBody ? JSON.stringify(body) : undefined,
      isPublic: call.isPublic,
      signal,
      timeoutMs,
    };
  }

  async #send<T>(call: Call, options: CallOptions | undefined, read: Reader<T>): Promise<T> {
    return this.transport.send(this.request(call, options), read);
  }
}
