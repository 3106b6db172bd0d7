// The accounts around an account or a group.

import { isGroup } from "../accounts/identity.js";
import { accountList, requestList } from "../accounts/lists.js";
import { api } from "../state/session.js";
import { store } from "../state/store.js";
import { innerScreen } from "../ui/screen.js";

export function followers(id) {
  const fetchPage = (cursor) => api.listFollowers(id, { cursor });
  const title = `${isGroup(store.profiles.get(id) ?? {}) ? "Members" : "Followers"} of @${id}`;
  return innerScreen(title, accountList({ fetchPage, empty: "Nobody yet." }));
}

export function following(id) {
  const fetchPage = (cursor) => api.listFollowing(id, { cursor });
  return innerScreen(`Followed by @${id}`, accountList({ fetchPage, empty: "Nobody yet." }));
}

export const groupRequests = (id) => innerScreen(`Requests to join @${id}`, requestList(id));
