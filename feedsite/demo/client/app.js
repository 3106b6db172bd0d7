// Puts the page together.

import { ROUTES } from "./routes.js";
import { picker } from "./screens/picker.js";
import { accountTools, navigation } from "./shell/navigation.js";
import { startRouter } from "./shell/router.js";
import { sidebar } from "./shell/sidebar.js";
import { refreshProfiles } from "./state/accounts.js";
import { myId, switchTo } from "./state/session.js";
import { startStream } from "./state/stream.js";
import { h } from "./ui/dom.js";

const page = document.getElementById("page");

export async function start() {
  if (!myId) return page.replaceChildren(welcome());
  await refreshProfiles([myId]);
  const main = h("main.card");
  document.getElementById("masthead").append(accountTools());
  // The sidebar comes first because the keyboard could never reach it past an endless feed.
  page.replaceChildren(navigation(), sidebar(), main);
  startRouter(main, ROUTES);
  startStream();
}

function welcome() {
  return h(
    "main.card.welcome",
    {},
    h("h1", {}, "Who will you be?"),
    h("p", {}, "Everyone in this harbour town is invented. Pick one of them, and read their feed."),
    picker(switchTo),
  );
}
