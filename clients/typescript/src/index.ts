export { type CallOptions, newIdempotencyKey } from "./calls.js";
export { Feedsite, type UploadOptions } from "./client.js";
export {
  ConflictError,
  type ErrorCode,
  FeedsiteError,
  ForbiddenError,
  InvalidError,
  NetworkError,
  NotFoundError,
  RateLimitedError,
  UnauthorizedError,
  UnavailableError,
} from "./errors.js";
export type * from "./generated/types.js";
export type { Page, Paged } from "./pages.js";
export type { LiveStream, StreamEvent, StreamOptions } from "./stream.js";
export type { Token } from "./tokens.js";
export type { ClientOptions } from "./transport.js";
