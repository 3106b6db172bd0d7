/** A call that failed. Catch a subclass for a kind of failure, or compare `code`. */
export class FeedsiteError extends Error {
    name = "FeedsiteError";
    /** The HTTP status, or 0 if there was no answer. */
    status;
    code;
    /** The cause, in a sentence for developers. */
    detail;
    /** The field or parameter that was refused, if there is one. */
    field;
    /** How many seconds the server asked to wait, if it did. */
    retryAfter;
    /** Names the request in the site's logs. */
    requestId;
    constructor(problem, options) {
        super(`${problem.code}: ${problem.detail}`, options);
        this.status = problem.status;
        this.code = problem.code;
        this.detail = problem.detail;
        this.field = problem.field ?? null;
        this.retryAfter = problem.retryAfter ?? null;
        this.requestId = problem.requestId ?? null;
    }
}
/** 400, 413, 415 or 422, or input that the client refused to send. */
export class InvalidError extends FeedsiteError {
    name = "InvalidError";
}
/** 401: the credential is missing, wrong, expired or revoked. */
export class UnauthorizedError extends FeedsiteError {
    name = "UnauthorizedError";
}
/** 403: the credential may not do this. */
export class ForbiddenError extends FeedsiteError {
    name = "ForbiddenError";
}
/** 404: it does not exist, or the viewer may not see it. */
export class NotFoundError extends FeedsiteError {
    name = "NotFoundError";
}
/** 409: the present state does not allow it. */
export class ConflictError extends FeedsiteError {
    name = "ConflictError";
}
/** 429: try again after `retryAfter` seconds. */
export class RateLimitedError extends FeedsiteError {
    name = "RateLimitedError";
}
/** 408, 502, 503 or 504. A write may have been made, except after 408 or `overloaded`. */
export class UnavailableError extends FeedsiteError {
    name = "UnavailableError";
}
/** No whole answer arrived. A write may have been made. */
export class NetworkError extends FeedsiteError {
    name = "NetworkError";
}
const NO_CONTENT = 204;
const BY_STATUS = {
    400: InvalidError,
    401: UnauthorizedError,
    403: ForbiddenError,
    404: NotFoundError,
    408: UnavailableError,
    409: ConflictError,
    413: InvalidError,
    415: InvalidError,
    422: InvalidError,
    429: RateLimitedError,
    502: UnavailableError,
    503: UnavailableError,
    504: UnavailableError,
};
/** The error for a refusal, which may come from the API, a proxy or a bucket. */
export async function refusal(response) {
    const body = await response.text();
    const problem = hasType(response, "application/problem+json")
        ? JSON.parse(body)
        : { code: "unexpected_response", detail: `HTTP ${response.status}: ${body.slice(0, 200)}` };
    return new (BY_STATUS[response.status] ?? FeedsiteError)({
        ...problem,
        status: response.status,
        retryAfter: secondsToWait(response.headers.get("Retry-After")),
        requestId: response.headers.get("X-Request-Id"),
    });
}
/** Refuses a success that is not the API's, such as a page of another site. Null means no body. */
export async function expectType(response, mediaType) {
    if (mediaType ? hasType(response, mediaType) : response.status === NO_CONTENT)
        return;
    await response.body?.cancel();
    const detail = "The answer is not the API's. Check that `url` is the address of feedsite.";
    throw new FeedsiteError({ status: response.status, code: "unexpected_response", detail });
}
export function connectionFailed(cause) {
    const detail = "The site could not be reached, or the connection was lost.";
    return new NetworkError({ status: 0, code: "connection_failed", detail }, { cause });
}
export function timedOut(milliseconds) {
    const detail = `The site did not answer for ${milliseconds} ms.`;
    return new NetworkError({ status: 0, code: "timeout", detail });
}
function hasType(response, mediaType) {
    return response.headers.get("Content-Type")?.startsWith(mediaType) ?? false;
}
/** `Retry-After` is a number of seconds or, from some proxies, a date. */
function secondsToWait(header) {
    if (!header)
        return null;
    const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
    return Number.isNaN(seconds) ? null : Math.max(0, Math.ceil(seconds));
}
