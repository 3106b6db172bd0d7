// The home feed in either order, and For You.

import { composer } from "../posts/composer.js";
import { postList, prepareCards } from "../posts/list.js";
import { api, myId } from "../state/session.js";
import { live, onChange, repaint, store } from "../state/store.js";
import { streamFrom } from "../state/stream.js";
import { button } from "../ui/controls.js";
import { h, icon } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { screen, tabs } from "../ui/screen.js";

const TABS = { "#/for-you": "For You", "#/": "Ranked", "#/latest": "Latest" };

const isOwn = (post) => post.author.id === myId;

export function homeFeed(order) {
  async function fetchPage(cursor) {
    const page = await api.getFeed(cursor ? { cursor } : { order });
    if (!cursor) streamFrom(page.since);
    return page;
  }
  const feed = feedList({
    fetchPage,
    label: "Home feed",
    reloadOn: () => store.changes.ties,
    empty: "Your feed is empty. Find people to follow in Explore.",
  });
  return homeScreen(feed, newsButton(feed));
}

export function forYou() {
  const feed = feedList({
    fetchPage: (cursor) => api.getForYou({ cursor }),
    label: "For You",
    // Each read ranks afresh, which would lose the reader's place.
    reloadOn: () => null,
    empty: "There are no posts yet.",
  });
  return homeScreen(feed);
}

/** A `postList` with `arrivals()`: the posts that came after it was read and are not in it, newest first. */
function feedList({ fetchPage, ...options }) {
  let earlier;

  function fetchFeedPage(cursor) {
    if (!cursor) earlier = new Set(store.arrived);
    return fetchPage(cursor);
  }

  const list = postList({ fetchPage: fetchFeedPage, ...options });
  const isNew = (id) => !earlier.has(id) && !list.has(id) && !store.gone.has(id);
  const arrivals = () =>
    [...store.arrived]
      .filter(isNew)
      .reverse()
      .map((id) => store.posts.get(id));
  return { ...list, arrivals };
}

function homeScreen(feed, news) {
  const box = composer({ name: "home", prompt: "What is new?", hasAudience: true });
  const element = screen("Home", tabs(TABS), box, news, feed.element);
  element.classList.add("home");
  return onChange(element, () => feed.arrivals().filter(isOwn), feed.prepend);
}

// Other accounts' posts wait behind a button, so that the feed does not move under the reader.
function newsButton(feed) {
  const news = () => feed.arrivals().filter((post) => !isOwn(post));

  async function onclick() {
    await prepareCards(news());
    feed.prepend(news());
    repaint();
    feed.element.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  const label = h("span");
  const control = button("primary", { onclick }, icon("up"), label);
  live(
    control,
    () => news().length,
    (count) => {
      label.textContent = counted(count, "new post");
      control.hidden = !count;
    },
  );
  return h("div.news", { "aria-live": "polite" }, control);
}
