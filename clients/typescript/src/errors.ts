import type { ApiErrorCode } from "./generated/types.js";

/** The API's codes, and those that the client gives when it has no answer from the API. */
export type ErrorCode =
  ApiErrorCode | "connection_failed" | "timeout" | "unexpected_response" | "invalid_id";

interface Problem {
  status: number;
  code: ErrorCode;
  detail: string;
  field?: string | null;
  retryAfter?: number | null;
  requestId?: string | null;
}

/** A call that failed. Catch a subclass for a kind of failure, or compare `code`. */
export class FeedsiteError extends Error {
  override readonly name: string = "FeedsiteError";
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

  constructor(problem: Problem, options?: { cause?: unknown }) {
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
  override readonly name = "InvalidError";
}

/** 401: the credential is missing, wrong, expired or revoked. */
export class UnauthorizedError extends FeedsiteError {
  override readonly name = "UnauthorizedError";
}

/** 403: the credential may not do this. */
export class ForbiddenError extends FeedsiteError {
  override readonly name = "ForbiddenError";
}

/** 404: it does not exist, or the viewer may not see it. */
export class NotFoundError extends FeedsiteError {
  override readonly name = "NotFoundError";
}

/** 409: the present state does not allow it. */
export class ConflictError extends FeedsiteError {
  override readonly name = "ConflictError";
}

/** 429: try again after `retryAfter` seconds. */
export class RateLimitedError extends FeedsiteError {
  override readonly name = "RateLimitedError";
}

/** 408, 502, 503 or 504. A write may have been made, except after 408 or `overloaded`. */
export class UnavailableError extends FeedsiteError {
  override readonly name = "UnavailableError";
}

/** No whole answer arrived. A write may have been made. */
export class NetworkError extends FeedsiteError {
  override readonly name = "NetworkError";
}

const NO_CONTENT = 204;
const BY_STATUS: Record<number, typeof FeedsiteError> = {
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
export async function refusal(response: Response): Promise<FeedsiteError> {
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
export async function expectType(response: Response, mediaType: string | null): Promise<void> {
  if (mediaType ? hasType(response, mediaType) : response.status === NO_CONTENT) return;
  await response.body?.cancel();
  const detail = "The answer is not the API's. Check that `url` is the address of feedsite.";
  throw new FeedsiteError({ status: response.status, code: "unexpected_response", detail });
}

export function connectionFailed(cause: unknown): NetworkError {
  const detail = "The site could not be reached, or the connection was lost.";
  return new NetworkError({ status: 0, code: "connection_failed", detail }, { cause });
}

export function timedOut(milliseconds: number): NetworkError {
  const detail = `The site did not answer for ${milliseconds} ms.`;
  return new NetworkError({ status: 0, code: "timeout", detail });
}

function hasType(response: Response, mediaType: string): boolean {
  return response.headers.get("Content-Type")?.startsWith(mediaType) ?? false;
}

/** `Retry-After` is a number of seconds or, from some proxies, a date. */
function secondsToWait(header: string | null): number | null {
  if (!header) return null;
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? null : Math.max(0, Math.ceil(seconds));
}
