// The posts that the viewer has saved or liked.

import { postList } from "../posts/list.js";
import { api } from "../state/session.js";
import { store } from "../state/store.js";
import { screen, tabs } from "../ui/screen.js";

const TABS = { "#/saved": "Saves", "#/saved/likes": "Likes" };

function keptScreen(fetchPage, empty) {
  const reloadOn = () => [store.changes.visits, store.changes.reactions];
  const { element } = postList({ fetchPage, empty, reloadOn, unfiltered: true });
  return screen("Saved", tabs(TABS), element);
}

export function saved() {
  const empty = "Posts that you save appear here. Only you can see them.";
  return keptScreen((cursor) => api.listSaved({ cursor }), empty);
}

export function liked() {
  return keptScreen((cursor) => api.listLiked({ cursor }), "Posts that you like appear here.");
}
