// Turns a method's arguments into a request, and the answer into the method's result.
import { expectType, InvalidError } from "./errors.js";
import { commaSeparated } from "./ids.js";
import { paged } from "./pages.js";
// Its `next` is never null: an empty page means that nothing more has happened yet.
const EVENT_LOG = "/v1/events";
/** A random key for `idempotencyKey`. Keep it with a draft, so that sending it again posts once. */
export function newIdempotencyKey() {
    // `randomUUID` is missing on pages that are not served over HTTPS.
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
export class Caller {
    transport;
    #headers;
    constructor(transport, headers = {}) {
        this.transport = transport;
        this.#headers = headers;
    }
    json(call, options) {
        return this.#send(call, options, async (response) => {
            await expectType(response, "application/json");
            return response.json();
        });
    }
    text(call, options) {
        return this.#send(call, options, (response) => response.text());
    }
    nothing(call, options) {
        return this.#send(call, options, (response) => expectType(response, null));
    }
    response(call, options) {
        return this.#send(call, options, async (response) => response);
    }
    pages(call, options) {
        const after = (cursor) => ({ ...options, since: undefined, cursor });
        return paged(this.json(call, options), (cursor) => this.json(call, after(cursor)), (page) => page.items.length === 0 && call.path() === EVENT_LOG);
    }
    request(call, { signal, timeoutMs, ...fields } = {}) {
        const query = new URLSearchParams();
        const headers = { ...this.#headers };
        const body = {};
        for (const [name, value] of Object.entries(fields)) {
            if (value === undefined)
                continue;
            const header = call.headers?.[name];
            if (header) {
                if (value !== null)
                    headers[header] = String(value);
            }
            else if (call.query?.includes(name)) {
                if (Array.isArray(value))
                    query.set(name, commaSeparated(value));
                else if (value !== null)
                    query.set(name, String(value));
            }
            else if (call.hasBody) {
                body[name] = value;
            }
            else {
                // The server would ignore it, and so hide a misspelt filter.
                const detail = `This call has no option \`${name}\`.`;
                throw new InvalidError({ status: 0, code: "invalid_parameter", detail, field: name });
            }
        }
        if (call.headers?.idempotencyKey) {
            const key = headers["Idempotency-Key"] ?? newIdempotencyKey();
            headers["Idempotency-Key"] = encodeURIComponent(key);
        }
        if (call.hasBody)
            headers["Content-Type"] = "application/json";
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
    async #send(call, options, read) {
        return this.transport.send(this.request(call, options), read);
    }
}
