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
export declare class WebhookError extends Error {
    readonly name = "WebhookError";
}
/** Signs a user token with `FEEDSITE_TOKEN_SECRET`. It makes no call to the site. */
export declare function signToken(secret: string, accountId: string, { expiresIn, scope }?: SignOptions): Promise<string>;
/**
 * Checks a webhook's request and returns its events, or throws a `WebhookError`.
 * `body` must be exactly what arrived, and not JSON that has been parsed.
 */
export declare function verifyWebhook(secret: string, headers: WebhookHeaders, body: string | Uint8Array | ArrayBuffer, { toleranceSeconds }?: VerifyOptions): Promise<Event[]>;
