// A list that fetches its next page as its end scrolls into view, and can be read again in place.

import { onChange, repaint, store } from "../state/store.js";
import { failure } from "./controls.js";
import { fill, h } from "./dom.js";
import { isTemporary } from "./errors.js";

/**
 * `fetchPage(cursor)` gives `{items, next}`, and `render(item)` an element. The list is read again
 * when the value of `reloadOn()` changes: by default, when the viewer returns to its screen.
 */
export function pagedList({
  fetchPage,
  render,
  empty,
  label,
  keyOf = (item) => item.id,
  reloadOn = () => store.changes.visits,
}) {
  const rows = h("div.rows");
  const status = h("div.note");
  const nothing = h("p.note.nothing", { hidden: true }, empty);
  let shown = new Map();
  let cursor;
  let latestRead = 0;

  const rowFor = (item) => [keyOf(item), shown.get(keyOf(item)) ?? render(item)];

  function show(entries) {
    shown = new Map(entries);
    const wanted = new Set(shown.values());
    for (const row of [...rows.children]) if (!wanted.has(row)) row.remove();
    // A row that is in its place is not moved, so it keeps the focus and the scroll position.
    [...wanted].forEach((row, index) => {
      if (rows.children[index] !== row) rows.insertBefore(row, rows.children[index] ?? null);
    });
  }

  /** Reads on from the cursor, or else from the start and as far as the list is shown. */
  async function read(from) {
    const thisRead = ++latestRead;
    const count = from ? 1 : Math.max(shown.size, 1);
    observer.disconnect();
    if (from || !shown.size) fill(status, "Loading…");
    try {
      const { items, next } = await fetchAtLeast(count, fetchPage, from);
      if (thisRead !== latestRead) return;
      show([...(from ? shown : []), ...items.map(rowFor)]);
      cursor = next;
      nothing.hidden = Boolean(next);
      fill(status, next && "Loading…");
      if (next) observer.observe(status);
      repaint();
    } catch (error) {
      if (thisRead !== latestRead) return;
      if (!from && !isTemporary(error)) show([]);
      nothing.hidden = true;
      fill(status, ...failure(error, () => read(from)));
    }
  }

  const observer = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && read(cursor),
    { rootMargin: "600px" },
  );
  const element = h("section.list", { "aria-label": label, tabindex: -1 }, rows, nothing, status);
  read();

  return {
    element: onChange(element, reloadOn, () => read()),
    has: (key) => shown.has(key),
    prepend: (items) => show([...items.map(rowFor), ...shown]),
  };
}

/** Joins pages until there are `count` items, or no more. */
export async function fetchAtLeast(count, fetchPage, cursor) {
  const items = [];
  let next = cursor;
  do {
    const page = await fetchPage(next);
    items.push(...page.items);
    next = page.next;
  } while (next && items.length < count);
  return { items, next };
}
