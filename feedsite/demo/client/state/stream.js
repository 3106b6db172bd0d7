// Keeps the store up to date from the stream: new posts, the bell, and the posts near the window.

import { refreshProfiles } from "./accounts.js";
import { api, myId } from "./session.js";
import { announce, forgetPosts, rememberPosts, repaint, store } from "./store.js";

const MOST_WATCHED = 100;
const CHECK_WATCHED_MS = 500;

let stream;
let watched = new Set();

export function startStream() {
  // A browser allows only six connections to a host, so a hidden tab gives its own up.
  document.addEventListener("visibilitychange", () => streamFrom(stream?.since));
  setInterval(watchShownPosts, CHECK_WATCHED_MS);
  streamFrom(stream?.since);
}

/** Goes on from a feed's `since`, so that no post falls between the page and the stream. */
export function streamFrom(since) {
  stream?.close();
  stream = api.stream({ since, watch: [...watched] });
  if (!document.hidden) listen(stream).catch(console.warn);
}

/**
 * Call it after marking the inbox as read. An item that arrived meanwhile may not raise the count
 * that the stream last sent, but a new connection always sends the count.
 */
export function recountUnread() {
  store.unread = 0;
  repaint();
  streamFrom(stream?.since);
}

async function listen(events) {
  for await (const event of events) {
    if (event.type === "posts") onPosts(event);
    else if (event.type === "items") onItems(event);
    else onUnread(event);
  }
}

function onPosts({ items }) {
  for (const { id } of items.toReversed()) store.arrived.add(id);
  rememberPosts(items);
}

function onItems({ items, gone }) {
  rememberPosts(items);
  forgetPosts(gone);
}

function onUnread({ count }) {
  const hasRisen = count > store.unread;
  store.unread = count;
  if (!hasRisen) return repaint();
  announce("inbox");
  // The news may be a new follower, or the answer to a request.
  const asked = [...store.profiles.values()].filter(({ viewer }) => viewer.requested);
  refreshProfiles([myId, ...asked.map(({ id }) => id)]).catch(console.warn);
}

// A change of the list costs a new connection, so it waits for an unwatched post to be in view.
function watchShownPosts() {
  if (document.hidden) return;
  const cards = [...document.querySelectorAll("[data-post]:not([hidden])")]
    .map((card) => ({ ...card.dataset, distance: distanceFromWindow(card) }))
    .sort((one, other) => one.distance - other.distance);
  const idsOf = (some) => [...new Set(some.flatMap(({ post, item }) => [post, item]))];
  const inView = idsOf(cards.filter(({ distance }) => !distance)).slice(0, MOST_WATCHED);
  if (inView.every((id) => watched.has(id))) return;
  watched = new Set(idsOf(cards).slice(0, MOST_WATCHED));
  stream.watch(watched);
}

function distanceFromWindow(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.max(0, top - innerHeight, -bottom);
}
