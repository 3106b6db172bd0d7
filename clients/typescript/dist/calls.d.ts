import { type Page, type Paged } from "./pages.js";
import type { Outgoing, Transport } from "./transport.js";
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
/** A random key for `idempotencyKey`. Keep it with a draft, so that sending it again posts once. */
export declare function newIdempotencyKey(): string;
export declare class Caller {
    #private;
    readonly transport: Transport;
    constructor(transport: Transport, headers?: Record<string, string>);
    json<T>(call: Call, options?: CallOptions): Promise<T>;
    text(call: Call, options?: CallOptions): Promise<string>;
    nothing(call: Call, options?: CallOptions): Promise<void>;
    response(call: Call, options?: CallOptions): Promise<Response>;
    pages<P extends Page>(call: Call, options?: CallOptions): Paged<P>;
    request(call: Call, { signal, timeoutMs, ...fields }?: CallOptions): Outgoing;
}
