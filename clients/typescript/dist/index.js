export { newIdempotencyKey } from "./calls.js";
export { Feedsite } from "./client.js";
export { ConflictError, FeedsiteError, ForbiddenError, InvalidError, NetworkError, NotFoundError, RateLimitedError, UnauthorizedError, UnavailableError, } from "./errors.js";
