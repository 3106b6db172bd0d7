// Who is signed in. Each tab has its own account, so that two can be watched side by side.

import { isMember, signIn } from "./members.js";

const KEY = "feedsite.account";
const chosen = sessionStorage.getItem(KEY);

/** Null until an account is picked. */
export const api = isMember(chosen) ? await signIn(chosen) : null;

export function switchTo(id) {
  sessionStorage.setItem(KEY, id);
  location.reload();
}
