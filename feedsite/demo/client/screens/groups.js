// The viewer's groups, and the others in town.

import { followerCount } from "../accounts/identity.js";
import { accountList } from "../accounts/lists.js";
import { listGroupIds } from "../state/backend.js";
import { api, myId } from "../state/session.js";
import { store } from "../state/store.js";
import { h } from "../ui/dom.js";
import { screen } from "../ui/screen.js";

export function groups() {
  const list = (label, fetchPage, empty) => [
    h("h2", {}, label),
    accountList({
      label,
      fetchPage,
      empty,
      detail: (group) => `${group.private ? "Private" : "Public"} · ${followerCount(group)}`,
      reloadOn: () => [store.changes.visits, store.changes.ties],
    }),
  ];
  const joined = (cursor) => api.listFollowing(myId, { kind: "group", cursor });
  return screen(
    "Groups",
    ...list("Your groups", joined, "You have not joined a group yet."),
    ...list("More groups", notJoined, "There are no other groups."),
  );
}

async function notJoined() {
  const ids = await listGroupIds();
  const { items } = ids.length ? await api.getAccounts({ ids }) : { items: [] };
  return { items: items.filter(({ viewer }) => !viewer.following), next: null };
}
