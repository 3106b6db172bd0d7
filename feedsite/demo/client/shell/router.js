// Shows the screen for the address. Back returns to a screen as it was left.

import { repaint, store } from "../state/store.js";
import { currentAddress } from "../ui/addresses.js";
import { h } from "../ui/dom.js";
import { innerScreen } from "../ui/screen.js";

const MOST_KEPT = 12;

export function startRouter(outlet, routes) {
  const kept = new Map();
  let current;

  function show() {
    if (current) current.scroll = scrollY;
    if (!history.state) {
      const depth = current ? current.depth + 1 : 0;
      history.replaceState({ key: crypto.randomUUID(), depth }, "");
    }
    const { key, depth } = history.state;
    store.changes.visits += 1;
    current = kept.get(key) ?? { element: build(routes), scroll: 0, depth };
    kept.delete(key);
    kept.set(key, current);
    if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);

    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    outlet.replaceChildren(current.element);
    repaint();
    scrollTo(0, current.scroll);
    const heading = outlet.querySelector("h1");
    document.title = `${heading.textContent} · feedsite demo`;
    heading.focus({ preventScroll: true });
  }

  // A link to the open screen loads it afresh.
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.target.closest("a")?.getAttribute("href") !== currentAddress()) return;
    event.preventDefault();
    kept.delete(history.state.key);
    show();
  }

  history.scrollRestoration = "manual";
  addEventListener("hashchange", show);
  addEventListener("click", onclick);
  show();
}

function build(routes) {
  const path = currentAddress().slice(1);
  const [pattern, screenFor] = routes.find(([candidate]) => candidate.test(path)) ?? [];
  const parameters = pattern && decoded(path.match(pattern).slice(1));
  if (parameters) return screenFor(...parameters);
  return innerScreen("Not found", h("p.note", {}, "There is nothing at this address."));
}

function decoded(parts) {
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return null;
  }
}
