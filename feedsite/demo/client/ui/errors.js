// Errors in plain words. The API's `detail` is written for developers, so it is never shown.

const BY_CODE = {
  account_not_found: "This account does not exist, or you cannot see it.",
  account_private: "This account is private. Only its followers can see this.",
  blocking: "You block this account. Unblock it first.",
  empty_post: "Write something first.",
  following_limit: "That account cannot follow any more accounts.",
  idempotency_key_reused: "Your earlier text was posted after all. Send this one to post it too.",
  invalid_id: "There is nothing at this address.",
  media_corrupt: "That file is damaged, or is not a picture. Choose another one.",
  media_too_large: "That picture is too large. Choose a smaller one.",
  media_type_unsupported: "That kind of file cannot be posted. Choose a JPEG, PNG, WebP or GIF.",
  not_admin: "Only the group's admins can do that.",
  not_repostable: "Only public posts can be reposted or quoted.",
  post_not_found: "This post was deleted, or you cannot see it.",
  posting_not_allowed: "You cannot post to this group.",
  query_too_long: "That search is too long. Use fewer words.",
  rate_limited: "You are doing that too often. Wait a minute.",
  request_not_found: "That request was withdrawn.",
  suspended: "Your account is suspended. You can read, but not change anything.",
  too_long: "That text is too long. Make it shorter.",
};

const BY_STATUS = {
  401: "You are no longer signed in. Switch account.",
  403: "You are not allowed to do that.",
  404: "That does not exist, or you cannot see it.",
};

export function explain(error) {
  if (error.code in BY_CODE) return BY_CODE[error.code];
  if (!error.status) return "The site cannot be reached.";
  if (isTemporary(error)) return "The site has a problem at the moment.";
  if (error.field === "size") return "That file is empty or too large. Choose another one.";
  if (error.field === "content_type") return BY_CODE.media_type_unsupported;
  return BY_STATUS[error.status] ?? "That was not accepted. Check what you entered.";
}

/** Whether the same call can succeed later. */
export function isTemporary({ status, code }) {
  return status ? status >= 500 || [408, 429].includes(status) : code !== "invalid_id";
}
