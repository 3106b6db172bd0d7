// The inbox. Opening it marks what it shows as read.

import { requestButtons } from "../accounts/follow.js";
import { avatar, nameOf } from "../accounts/identity.js";
import { api, myId } from "../state/session.js";
import { live, rememberPosts, store } from "../state/store.js";
import { recountUnread } from "../state/stream.js";
import { accountAddress, postAddress } from "../ui/addresses.js";
import { h, icon } from "../ui/dom.js";
import { counted, timeOf } from "../ui/format.js";
import { pagedList } from "../ui/list.js";
import { screen } from "../ui/screen.js";

const TYPES = {
  like: ["like", "liked your post"],
  repost: ["repost", "reposted your post"],
  quote: ["quote", "quoted your post"],
  reply: ["reply", "replied"],
  mention: ["reply", "mentioned you"],
  follow: ["people", "followed you"],
  request: ["lock", "asked to follow you"],
  request_accepted: ["people", "accepted your request"],
};

export function notifications() {
  const { element } = pagedList({
    fetchPage,
    render,
    keyOf: ({ id, count }) => `${id} ${count}`,
    reloadOn: () => [store.changes.visits, store.changes.inbox, store.changes.requests],
    empty: "Likes, replies and new followers appear here.",
  });
  return screen("Notifications", element);
}

async function fetchPage(cursor) {
  const page = await api.listNotifications({ cursor });
  rememberPosts(page.items.map(({ post }) => post).filter(Boolean));
  // If this fails, the items stay unread, which the bell shows.
  if (!cursor && (store.unread || page.items.some(({ read }) => !read))) {
    markRead(page.through).catch(console.warn);
  }
  return page;
}

async function markRead(through) {
  await api.markAllRead({ through });
  recountUnread();
}

function render(item) {
  const { type, accounts, post, group } = item;
  const [name, act] = TYPES[type] ?? ["bell", `sent you “${type}”`];
  const summary = h(
    "span.summary",
    {},
    h("span.faces", {}, ...accounts.map(avatar)),
    h("span", {}, h("b", {}, actors(item)), " ", group ? `asked to join ${nameOf(group)}` : act),
    post && excerpt(post.id),
  );
  return h(
    item.read ? "article.notification" : "article.notification.unread",
    {},
    h("a.row", { href: addressOf(item) }, icon(name), summary, timeOf(item.time)),
    !item.read && h("span.unseen", {}, "Unread"),
    type === "request" && requestButtons(group?.id ?? myId, accounts[0]),
  );
}

function actors({ accounts, count }) {
  if (!accounts.length) return "The site";
  const first = nameOf(accounts[0]);
  return count > 1 ? `${first} and ${counted(count - 1, "other")}` : first;
}

function excerpt(id) {
  const element = h("small.excerpt", { dir: "auto" });
  return live(
    element,
    () => store.posts.get(id).content,
    (text) => {
      element.textContent = text;
    },
  );
}

function addressOf({ type, post, accounts, count }) {
  if (post) return postAddress(post.id);
  if (type === "follow" && count > 1) return `${accountAddress(myId)}/followers`;
  return accountAddress(accounts[0]?.id ?? myId);
}
