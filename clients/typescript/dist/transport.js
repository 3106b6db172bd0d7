// Sends a request with its credential, and sends it again where that is safe.
import { connectionFailed, FeedsiteError, NetworkError, refusal, timedOut } from "./errors.js";
import { TokenCache } from "./tokens.js";
import { abortable, backoff, onAbort, sleep } from "./waiting.js";
const NOT_MODIFIED = 304;
export class Transport {
    url;
    retryDelayMs;
    #options;
    #tokens;
    constructor(options) {
        if (!/^https?:\/\/[^/]/i.test(options.url)) {
            throw new TypeError(`\`url\` must start with http:// or https://, but is ${options.url}.`);
        }
        this.url = new URL(options.url).href.replace(/\/+$/, "");
        this.retryDelayMs = options.retryDelayMs ?? 500;
        this.#options = options;
        this.#tokens = new TokenCache(options.token);
    }
    withToken(token) {
        return new Transport({ ...this.#options, token });
    }
    async send(request, read) {
        const retries = request.retries ?? this.#options.retries ?? 3;
        let failures = 0;
        let hasRefreshed = false;
        for (;;) {
            request.signal?.throwIfAborted();
            const token = request.isPublic ? undefined : this.#tokens.get();
            const bearer = token && (await abortable(token, request.signal));
            try {
                return await this.#attempt(request, bearer, read);
            }
            catch (error) {
                if (!(error instanceof FeedsiteError))
                    throw error;
                if (token && hasEnded(error) && this.#tokens.discard(token) && !hasRefreshed) {
                    hasRefreshed = true;
                    continue;
                }
                const askedMs = (error.retryAfter ?? 0) * 1000;
                const isTooLong = askedMs > (this.#options.maxRetryAfterMs ?? 10_000);
                if (failures >= retries || isTooLong || !mayRetry(request, error))
                    throw error;
                await sleep(askedMs + backoff(this.retryDelayMs, failures++), request.signal);
            }
        }
    }
    async #attempt(request, bearer, read) {
        const { method, url, body = null } = request;
        const headers = new Headers(request.headers);
        if (bearer)
            headers.set("Authorization", `Bearer ${bearer}`);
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
            if (!response.ok && response.status !== NOT_MODIFIED)
                throw await refusal(response);
            return await read(response);
        }
        catch (error) {
            attempt.signal.throwIfAborted();
            throw error instanceof FeedsiteError ? error : connectionFailed(error);
        }
        finally {
            clearTimeout(timer);
            forget();
        }
    }
}
/** Whether the same request may succeed later. */
export function isTemporary(error) {
    return error instanceof NetworkError || [408, 429, 502, 503, 504].includes(error.status);
}
function hasEnded({ code }) {
    return code === "token_expired" || code === "token_revoked";
}
function mayRetry({ method, headers }, error) {
    const isIdempotent = method !== "POST" || "Idempotency-Key" in headers;
    const changedNothing = [408, 429].includes(error.status) || error.code === "overloaded";
    return changedNothing || (isIdempotent && isTemporary(error));
}
