// A post, with its replies collapsed under it.

import { composer } from "./composer.js";
import { button, h, icon } from "./dom.js";
import { endlessList } from "./endless.js";
import { age } from "./format.js";
import { ownPath } from "./http.js";
import { avatar, nameOf } from "./identity.js";
import { openProfile } from "./profile.js";
import { reactions, refreshReactions } from "./reactions.js";
import { api } from "./session.js";

export function postCard(item) {
  const post = item.repost_of ?? item;
  let thread;

  function toggleThread({ currentTarget }) {
    if (thread) thread.hidden = !thread.hidden;
    else card.append((thread = threadUnder(post)));
    currentTarget.ariaExpanded = !thread.hidden;
  }

  const card = h(
    "article.post",
    { "data-accounts": `${item.author.id} ${post.author.id}` },
    item.repost_of && h("p.reposter", {}, icon("repost"), `${nameOf(item.author)} reposted`),
    avatar(post.author),
    h(
      "div.body",
      {},
      byline(post),
      h("p.text", { dir: "auto" }, post.content),
      ...post.media.map(attachment),
      post.data.place ? h("p.place", {}, String(post.data.place)) : null,
      reactions(post, { onReplies: post.reply_to ? null : toggleThread }),
    ),
  );
  return card;
}

export function removePostsBy(accountId) {
  const selector = `.post[data-accounts~="${CSS.escape(accountId)}"]`;
  for (const card of document.querySelectorAll(selector)) card.remove();
}

function byline({ author, created_at }) {
  const time = new Date(created_at);
  return h(
    "header",
    {},
    button("author", { onclick: () => openProfile(author.id) }, nameOf(author)),
    h("small", {}, `@${author.id}`),
    h("time", { datetime: created_at, title: time.toLocaleString() }, age(time)),
  );
}

function attachment({ url, content_type, width, height, alt }) {
  const src = ownPath(url);
  if (!src) return h("p", {}, h("a", { href: url, rel: "noreferrer" }, alt || "Attachment"));
  return content_type?.startsWith("video/")
    ? h("video.media", { src, width, height, controls: true, "aria-label": alt })
    : h("img.media", { src, width, height, alt, loading: "lazy" });
}

function threadUnder(post) {
  const replies = endlessList({ fetchPage: (cursor) => api.replies(post.id, cursor), render: postCard });

  function onPublished(reply) {
    replies.append(reply);
    return refreshReactions(post.id);
  }

  const box = composer({ prompt: "Write a reply", verb: "Reply", replyTo: post.id, onPublished });
  return h("div.thread", {}, replies.element, box);
}
