// A post in a list. It reads the store, so every copy of a post looks the same.

import { accountLink, nameOf } from "../accounts/identity.js";
import { myId } from "../state/session.js";
import { live, store } from "../state/store.js";
import { accountAddress, postAddress } from "../ui/addresses.js";
import { iconButton } from "../ui/controls.js";
import { fill, h, icon } from "../ui/dom.js";
import { timeOf } from "../ui/format.js";
import { content, quoted } from "./content.js";
import { openPostMenu } from "./menu.js";
import { reactions } from "./reactions.js";

const REASONS = { similar: "Liked by people with your taste", popular: "Popular or new in town" };

const viewerOf = (account) => store.profiles.get(account.id)?.viewer ?? {};

export const isRemoved = (post) =>
  store.gone.has(post.id) || Boolean(viewerOf(post.author).blocking);

const isFiltered = (post) => store.hidden.has(post.id) || Boolean(viewerOf(post.author).muting);

export const groupIdsOf = (post) => post.to.filter((id) => id !== post.author.id);

/**
 * The item must be in the store. With `unfiltered`, a mute or a hide does not remove the card.
 * `context` is an `[icon, text]` to show above it.
 */
export function postCard(item, { unfiltered = false, context = contextOf(item) } = {}) {
  const post = item.repost_of ?? item;
  const current = () => store.posts.get(post.id);
  const card = h(
    "article.post",
    { "data-post": post.id, "data-item": item.id },
    context && h("p.context", {}, icon(context[0]), context[1]),
    h(
      "header",
      {},
      accountLink(post.author),
      h(
        "a.quiet.when",
        { href: postAddress(post.id), title: "Open the thread" },
        timeOf(post.created_at),
      ),
      iconButton("more", "More", () => openPostMenu(current())),
    ),
    h("div.body", {}, ...body(post, current), reactions(post.id)),
  );

  function isHidden() {
    const isUndone = item.repost_of && item.author.id === myId && !current().viewer.reposted;
    return (
      isUndone || [item, post].some((one) => isRemoved(one) || (!unfiltered && isFiltered(one)))
    );
  }

  return live(card, isHidden, (hidden) => {
    card.hidden = hidden;
  });
}

function contextOf(item) {
  if (item.repost_of) {
    return ["repost", `${item.author.id === myId ? "You" : nameOf(item.author)} reposted`];
  }
  if (item.reason in REASONS) return ["spark", REASONS[item.reason]];
  return item.reply_to && ["reply", "A reply"];
}

// Each part is drawn again only when it changes, so a like does not restart a video.
function body(post, current) {
  const said = h("div.said", { onclick: (event) => openThread(event, post.id) });
  const quote = h("div");
  const labels = h("div.labels");
  live(
    said,
    () => current().edited_at,
    () => fill(said, ...content(current())),
  );
  live(
    labels,
    () => labelsOf(current()),
    () => fill(labels, ...labelsOf(current()).map(label)),
  );
  if (post.quote_id)
    live(
      quote,
      () => quoteOf(current()),
      (found) => fill(quote, quoted(found)),
    );
  return [said, quote, labels];
}

function quoteOf({ quote }) {
  if (!quote || isRemoved(quote) || viewerOf(quote.author).muting) return null;
  const { id, author, content, media } = store.posts.get(quote.id);
  return { id, author, content, media };
}

function labelsOf(post) {
  const groups = post.reply_to
    ? []
    : groupIdsOf(post).map((id) => store.profiles.get(id) ?? { id });
  return [
    ...groups.map((group) => [
      group.private ? "lock" : "people",
      nameOf(group),
      accountAddress(group.id),
    ]),
    post.audience === "followers" && ["lock", "Followers only"],
    post.edited_at && ["edit", "Edited"],
  ].filter(Boolean);
}

const label = ([name, text, href]) => h(href ? "a" : "span", { href }, icon(name), text);

function openThread(event, id) {
  const isPlainClick = !event.target.closest("a, button, video") && getSelection().isCollapsed;
  if (isPlainClick) location.hash = postAddress(id);
}
