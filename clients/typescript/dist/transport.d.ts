import { FeedsiteError } from "./errors.js";
import { type Token } from "./tokens.js";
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
export declare class Transport {
    #private;
    readonly url: string;
    readonly retryDelayMs: number;
    constructor(options: ClientOptions);
    withToken(token: Token): Transport;
    send<T>(request: Outgoing, read: Reader<T>): Promise<T>;
}
/** Whether the same request may succeed later. */
export declare function isTemporary(error: FeedsiteError): boolean;
