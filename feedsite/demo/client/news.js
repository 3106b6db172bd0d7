// The button that counts the posts that arrived since the feed was read.

import { button, h, icon } from "./dom.js";
import { counted } from "./format.js";
import { api } from "./session.js";

const POLL_MS = 3000;

/** When it is pressed, `onNews` is given the new posts, newest first. */
export function newsPill(onNews) {
  const label = h("span");
  const pill = button("primary", { hidden: true, onclick: collect }, icon("up"), label);
  let since = null;

  function watchFrom(token) {
    since = token;
    pill.hidden = true;
  }

  async function poll() {
    if (!since || document.hidden) return;
    const asked = since;
    // The next poll is the retry, so no error is shown.
    const answer = await api.countNew(asked).catch(() => null);
    if (!answer || asked !== since) return;
    label.textContent = counted(answer.count, "new post");
    pill.hidden = !answer.count;
  }

  async function collect() {
    const pages = [await api.feed({ since })];
    while (pages.at(-1).next) pages.push(await api.feed({ cursor: pages.at(-1).next }));
    watchFrom(pages[0].since);
    onNews(pages.flatMap((page) => page.items));
  }

  setInterval(poll, POLL_MS);
  return { element: h("div.news", { "aria-live": "polite" }, pill), watchFrom };
}
