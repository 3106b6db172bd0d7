// A list that fetches its next page as its end scrolls into view.

import { button, h } from "./dom.js";

/** `fetchPage(cursor)` gives `{items, next}`, and `render(item)` an element. */
export function endlessList({ fetchPage, render, ending = "" }) {
  const rows = h("div.rows");
  const more = button("quiet.more", { onclick: loadMore }, "Load more");
  const shown = new Set();
  let cursor = null;

  // A new post that was added at the top can appear again on a later page.
  function renderUnshown(items) {
    const unshown = items.filter(({ id }) => !shown.has(id));
    for (const { id } of unshown) shown.add(id);
    return unshown.map((item) => render(item));
  }

  async function loadMore() {
    const page = await fetchPage(cursor);
    rows.append(...renderUnshown(page.items));
    cursor = page.next;
    observer.unobserve(more);
    // Observing again triggers the callback if the end is still in view.
    if (cursor) observer.observe(more);
    else more.replaceWith(h("p.note", {}, ending));
  }

  const observer = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && more.click(),
    { rootMargin: "1000px" },
  );
  more.click();

  return {
    element: h("div", {}, rows, more),
    prepend: (...items) => rows.prepend(...renderUnshown(items)),
    append: (...items) => rows.append(...renderUnshown(items)),
  };
}
