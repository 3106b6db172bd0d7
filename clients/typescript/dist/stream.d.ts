import type { Caller } from "./calls.js";
import type { Item, StreamParameters } from "./generated/types.js";
export type StreamEvent = 
/** New posts have reached the home feed. They are newest first, and never empty. */
{
    type: "posts";
    items: Item[];
    since: string;
}
/** The number of unread notifications, on connecting and when it changes. */
 | {
    type: "unread";
    count: number;
}
/** Watched posts that have changed, and the ids of those that the viewer cannot see. */
 | {
    type: "items";
    items: Item[];
    gone: string[];
};
export interface StreamOptions extends StreamParameters {
    /** The ids of posts that you have already, which `posts` events then leave out. */
    known?: Iterable<string>;
    /** Closes the stream, as `close` does. */
    signal?: AbortSignal | undefined;
    /** Connects again after this long with no bytes. The server sends some every 20 s. By default 60,000. */
    silenceMs?: number;
    /** Called each time a connection opens. */
    onConnect?: () => void;
    /** Called each time a connection fails or is lost, before the stream tries again. */
    onDisconnect?: (error: unknown) => void;
}
/** Use it once, in `for await`. The loop ends on `close`, and throws if the stream is refused. */
export declare class LiveStream implements AsyncIterable<StreamEvent> {
    #private;
    constructor(caller: Caller, options: StreamOptions);
    /** The place that the stream has reached. Another stream, or a poll, can go on from it. */
    get since(): string | undefined;
    /** Replaces the watched posts, at most 100. The stream connects again, and misses nothing. */
    watch(postIds: Iterable<string>): void;
    close(): void;
    [Symbol.asyncIterator](): AsyncGenerator<StreamEvent, void>;
}
