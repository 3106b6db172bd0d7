import type { ApiErrorCode } from "./generated/types.js";
/** The API's codes, and those that the client gives when it has no answer from the API. */
export type ErrorCode = ApiErrorCode | "connection_failed" | "timeout" | "unexpected_response" | "invalid_id";
interface Problem {
    status: number;
    code: ErrorCode;
    detail: string;
    field?: string | null;
    retryAfter?: number | null;
    requestId?: string | null;
}
/** A call that failed. Catch a subclass for a kind of failure, or compare `code`. */
export declare class FeedsiteError extends Error {
    readonly name: string;
    /** The HTTP status, or 0 if there was no answer. */
    readonly status: number;
    readonly code: ErrorCode;
    /** The cause, in a sentence for developers. */
    readonly detail: string;
    /** The field or parameter that was refused, if there is one. */
    readonly field: string | null;
    /** How many seconds the server asked to wait, if it did. */
    readonly retryAfter: number | null;
    /** Names the request in the site's logs. */
    readonly requestId: string | null;
    constructor(problem: Problem, options?: {
        cause?: unknown;
    });
}
/** 400, 413, 415 or 422, or input that the client refused to send. */
export declare class InvalidError extends FeedsiteError {
    readonly name = "InvalidError";
}
/** 401: the credential is missing, wrong, expired or revoked. */
export declare class UnauthorizedError extends FeedsiteError {
    readonly name = "UnauthorizedError";
}
/** 403: the credential may not do this. */
export declare class ForbiddenError extends FeedsiteError {
    readonly name = "ForbiddenError";
}
/** 404: it does not exist, or the viewer may not see it. */
export declare class NotFoundError extends FeedsiteError {
    readonly name = "NotFoundError";
}
/** 409: the present state does not allow it. */
export declare class ConflictError extends FeedsiteError {
    readonly name = "ConflictError";
}
/** 429: try again after `retryAfter` seconds. */
export declare class RateLimitedError extends FeedsiteError {
    readonly name = "RateLimitedError";
}
/** 408, 502, 503 or 504. A write may have been made, except after 408 or `overloaded`. */
export declare class UnavailableError extends FeedsiteError {
    readonly name = "UnavailableError";
}
/** No whole answer arrived. A write may have been made. */
export declare class NetworkError extends FeedsiteError {
    readonly name = "NetworkError";
}
/** The error for a refusal, which may come from the API, a proxy or a bucket. */
export declare function refusal(response: Response): Promise<FeedsiteError>;
/** Refuses a success that is not the API's, such as a page of another site. Null means no body. */
export declare function expectType(response: Response, mediaType: string | null): Promise<void>;
export declare function connectionFailed(cause: unknown): NetworkError;
export declare function timedOut(milliseconds: number): NetworkError;
export {};
