// The home feed, in either order.

import { composer } from "./composer.js";
import { button, h } from "./dom.js";
import { endlessList } from "./endless.js";
import { newsPill } from "./news.js";
import { postCard } from "./post.js";
import { api } from "./session.js";

const ORDERS = { ranked: "Ranked", latest: "Latest" };

export function home() {
  const feed = h("section", { "aria-label": "Home feed", tabindex: -1 });
  const tabs = Object.entries(ORDERS).map(([order, label]) =>
    button("tab", { value: order, onclick: () => show(order) }, label),
  );
  const pill = newsPill((news) => {
    posts.prepend(...news);
    feed.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  const box = composer({ prompt: "What is new?", verb: "Post", onPublished: (post) => posts.prepend(post) });
  let posts;

  function show(order) {
    async function fetchPage(cursor) {
      const page = await api.feed(cursor ? { cursor } : { order });
      if (!cursor) pill.watchFrom(page.since);
      return page;
    }
    posts = endlessList({ fetchPage, render: postCard, ending: "You have reached the end." });
    feed.replaceChildren(posts.element);
    for (const tab of tabs) tab.ariaPressed = tab.value === order;
    scrollTo(0, 0);
  }

  show("ranked");
  const orders = h("div.tabs", { role: "group", "aria-label": "Order" }, ...tabs);
  return h("main.card.home", {}, orders, box, pill.element, feed);
}
