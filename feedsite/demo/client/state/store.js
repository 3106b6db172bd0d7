// The one copy of what the page knows. Elements read it through `live`, so all show a change at once.

export const store = {
  posts: new Map(),
  profiles: new Map(),
  /** Ids of the posts that were deleted, or that the viewer may no longer see. */
  gone: new Set(),
  /** Ids of the posts that the viewer has just hidden from the feed. */
  hidden: new Set(),
  /** Ids of the posts that have reached the home feed since the page opened, oldest first. */
  arrived: new Set(),
  unread: 0,
  /** Counters. A list that depends on one is read again when it rises. */
  changes: { visits: 0, ties: 0, requests: 0, inbox: 0, reactions: 0, published: 0 },
};

const painters = new WeakMap();

/** Calls `paint(select())` now, and again whenever that value changes while `element` is on the page. */
export function live(element, select, paint) {
  paint(select());
  return onChange(element, select, paint);
}

/** As `live`, without the first call. */
export function onChange(element, select, react) {
  let last = JSON.stringify(select());
  function check() {
    const value = select();
    const current = JSON.stringify(value);
    if (current === last) return;
    last = current;
    react(value);
  }
  painters.set(element, [...(painters.get(element) ?? []), check]);
  element.dataset.live = "";
  return element;
}

/** Call it after a change to the store. */
export function repaint() {
  for (const element of document.querySelectorAll("[data-live]")) {
    for (const check of painters.get(element)) check();
  }
}

export function announce(change) {
  store.changes[change] += 1;
  repaint();
}

export function rememberPosts(items) {
  for (const item of items) {
    for (const post of [item, item.repost_of].filter(Boolean)) {
      keep(post);
      // A quoted post comes without its own quote.
      if (post.quote) keep({ ...post.quote, quote: store.posts.get(post.quote.id)?.quote });
    }
  }
  repaint();
}

function keep(post) {
  store.posts.set(post.id, post);
  store.gone.delete(post.id);
}

export function forgetPosts(ids) {
  for (const id of ids) store.gone.add(id);
  repaint();
}

export function rememberProfiles(profiles) {
  for (const profile of profiles) {
    const known = store.profiles.get(profile.id);
    if (known && tiesOf(known) !== tiesOf(profile)) store.changes.ties += 1;
    store.profiles.set(profile.id, profile);
  }
  repaint();
}

const tiesOf = ({ viewer }) => [viewer.following, viewer.blocking, viewer.muting].join();
