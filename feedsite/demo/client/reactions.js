// The row of buttons under a post.

import { button, h, icon, iconButton } from "./dom.js";
import { short } from "./format.js";
import { openReport } from "./report.js";
import { api } from "./session.js";

/** A reply has no `onReplies`, as it has no thread of its own. */
export function reactions(post, { onReplies }) {
  const row = h(
    "footer.reactions",
    { "data-post": post.id },
    onReplies ? counter("reply", "Replies", { "aria-expanded": "false", onclick: onReplies }) : null,
    onReplies ? toggle(post, "repost", "Repost") : null,
    toggle(post, "like", "Like"),
    post.author.id === api.accountId
      ? iconButton("delete", "Delete", () => deletePost(post))
      : iconButton("report", "Report", () => openReport("Report this post", { post_id: post.id })),
  );
  paint(row, post);
  return row;
}

/** Brings every copy of a post on the page up to date. */
export async function refreshReactions(id) {
  const post = await api.post(id);
  for (const row of copiesOf(id)) paint(row, post);
}

const copiesOf = (id) => document.querySelectorAll(`.reactions[data-post="${id}"]`);

function counter(name, label, attributes) {
  const parts = [icon(name), h("span.unseen", {}, label), h("span.count")];
  return button(`quiet.${name}`, { title: label, ...attributes }, ...parts);
}

function toggle(post, name, label) {
  async function onclick({ currentTarget }) {
    await api.set(`${name}s`, post.id, currentTarget.ariaPressed !== "true");
    await refreshReactions(post.id);
  }
  return counter(name, label, { onclick });
}

function paint(row, { counts, viewer }) {
  paintCounter(row.querySelector(".reply"), counts.replies);
  paintCounter(row.querySelector(".repost"), counts.reposts, viewer.reposted);
  paintCounter(row.querySelector(".like"), counts.likes, viewer.liked);
}

function paintCounter(control, count, pressed = null) {
  if (!control) return;
  control.querySelector(".count").textContent = count ? short(count) : "";
  control.ariaPressed = pressed;
}

async function deletePost(post) {
  if (!confirm("Delete this post?")) return;
  await api.deletePost(post.id);
  for (const row of copiesOf(post.id)) row.closest("article").remove();
  if (post.reply_to) await refreshReactions(post.reply_to);
}
