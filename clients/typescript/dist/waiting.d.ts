/** Doubles with each failure. The random part keeps clients from returning all at once. */
export declare function backoff(firstMs: number, earlierFailures: number): number;
/** Calls `listener` when the signal aborts, or now if it has. Returns a function that undoes this. */
export declare function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void;
/** Settles as the promise does, or rejects as soon as the signal aborts. */
export declare function abortable<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T>;
export declare function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void>;
