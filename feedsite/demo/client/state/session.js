// Who is signed in. Each tab has its own account, so that two can be watched side by side.

import { Feedsite } from "/demo/feedsite/index.js";
import { ownPath } from "../ui/addresses.js";
import { isMember, issueToken } from "./backend.js";

const KEY = "feedsite.account";
const chosen = sessionStorage.getItem(KEY);

/** Null until an account is picked. */
export const myId = isMember(chosen) ? chosen : null;

export const api = clientFor(myId);

export function clientFor(id) {
  return new Feedsite({
    url: location.origin,
    token: () => issueToken(id),
    // A person is waiting, and every error has a button to try again.
    retries: 1,
    fetch: (url, options) => fetch(ownPath(url) ?? url, options),
  });
}

export function switchTo(id) {
  sessionStorage.setItem(KEY, id);
  location.reload();
}
