// Live updates, over as many connections as it takes.
import { expectType, FeedsiteError } from "./errors.js";
import { serverSentEvents } from "./sse.js";
import { isTemporary } from "./transport.js";
import { backoff, onAbort, sleep } from "./waiting.js";
const STREAM = {
    method: "GET",
    path: () => "/v1/me/stream",
    query: ["since", "watch", "types", "include"],
    headers: { lastEventId: "Last-Event-ID" },
};
const REMEMBERED_POSTS = 10_000;
// A stopping server loses all of its streams at once, so they wait longer than a call does.
const RECONNECT_DELAY_FACTOR = 4;
/** Use it once, in `for await`. The loop ends on `close`, and throws if the stream is refused. */
export class LiveStream {
    #caller;
    #options;
    #known;
    #events = this.#reconnecting();
    #connection = new AbortController();
    #isClosed = false;
    #hasConnected = false;
    #failures = 0;
    #lastEventId;
    constructor(caller, options) {
        this.#caller = caller;
        this.#options = { ...options };
        this.#known = new Set(options.known);
    }
    /** The place that the stream has reached. Another stream, or a poll, can go on from it. */
    get since() {
        return this.#lastEventId ?? this.#options.since;
    }
    /** Replaces the watched posts, at most 100. The stream connects again, and misses nothing. */
    watch(postIds) {
        this.#options.watch = [...postIds];
        this.#connection.abort();
    }
    close() {
        this.#isClosed = true;
        this.#connection.abort();
    }
    [Symbol.asyncIterator]() {
        return this.#events;
    }
    async *#reconnecting() {
        const forget = onAbort(this.#options.signal, () => this.close());
        let resumeAt = 0;
        try {
            while (!this.#isClosed) {
                this.#connection = new AbortController();
                const { signal } = this.#connection;
                try {
                    if (resumeAt > performance.now())
                        await sleep(resumeAt - performance.now(), signal);
                    yield* this.#connect(signal);
                }
                catch (error) {
                    if (signal.aborted)
                        continue;
                    resumeAt = performance.now() + this.#pauseAfter(error);
                    this.#options.onDisconnect?.(error);
                }
            }
        }
        finally {
            forget();
        }
    }
    /** The milliseconds to wait before connecting again. Throws the error if that cannot help. */
    #pauseAfter(error) {
        const isOwn = error instanceof FeedsiteError;
        // Another error is the token function's. If that has worked before, the network may be down.
        if (!(isOwn ? isTemporary(error) || error.status === 500 : this.#hasConnected))
            throw error;
        const askedMs = isOwn ? (error.retryAfter ?? 0) * 1000 : 0;
        const firstMs = this.#caller.transport.retryDelayMs * RECONNECT_DELAY_FACTOR;
        return askedMs + backoff(firstMs, this.#failures++);
    }
    async *#connect(signal) {
        const { known, silenceMs = 60_000, onConnect, onDisconnect, ...parameters } = this.#options;
        const options = { ...parameters, lastEventId: this.#lastEventId, signal, timeoutMs: silenceMs };
        const request = { ...this.#caller.request(STREAM, options), retries: 0 };
        const response = await this.#caller.transport.send(request, async (answer) => {
            await expectType(answer, "text/event-stream");
            return answer;
        });
        this.#hasConnected = true;
        onConnect?.();
        for await (const message of serverSentEvents(response, silenceMs, signal)) {
            const event = this.#decode(message);
            if (message.id) {
                this.#lastEventId = message.id;
                this.#failures = 0;
            }
            if (event)
                yield event;
        }
    }
    /** `end` needs no handling: the next connection refreshes the token, or is refused with the cause. */
    #decode({ event: type, data }) {
        if (!data)
            return undefined;
        if (type === "unread" || type === "items")
            return { type, ...JSON.parse(data) };
        if (type !== "posts")
            return undefined;
        const page = JSON.parse(data);
        const items = page.items.filter(({ id }) => !this.#known.has(id));
        for (const { id } of items)
            this.#known.add(id);
        for (const oldest of this.#known) {
            if (this.#known.size <= REMEMBERED_POSTS)
                break;
            this.#known.delete(oldest);
        }
        return items.length ? { type, items, since: page.since } : undefined;
    }
}
