// A post with all of its replies. The address of a reply opens its thread, ready to answer it.

import { nameOf } from "../accounts/identity.js";
import { isRemoved, postCard } from "../posts/card.js";
import { composer } from "../posts/composer.js";
import { postList, prepareCards } from "../posts/list.js";
import { api } from "../state/session.js";
import { live, store } from "../state/store.js";
import { h } from "../ui/dom.js";
import { fetchAtLeast } from "../ui/list.js";
import { innerScreen, whenLoaded } from "../ui/screen.js";

export function thread(id) {
  async function build() {
    const item = await api.getPost(id);
    const target = item.repost_of ?? item;
    const first = target.reply_to ? await api.getPost(target.reply_to) : target;
    await prepareCards([first, target]);
    return conversation(first, target);
  }
  return innerScreen("Thread", whenLoaded(build));
}

function conversation(first, target) {
  let toReveal = target.id;

  async function fetchPage() {
    const page = (cursor) => api.listReplies(first.id, { cursor, limit: 100 });
    const { items } = await fetchAtLeast(Number.POSITIVE_INFINITY, page);
    return { items: inReadingOrder(items), next: null };
  }

  function render(reply) {
    const parent = reply.in_reply_to !== first.id && store.posts.get(reply.in_reply_to);
    const card = postCard(reply, {
      context: parent ? ["reply", `To ${nameOf(parent.author)}`] : null,
    });
    card.classList.toggle("nested", Boolean(parent));
    card.classList.toggle("target", reply.id === target.id);
    requestAnimationFrame(() => reply.id === toReveal && card.scrollIntoView({ block: "center" }));
    return card;
  }

  const replies = postList({
    fetchPage,
    render,
    label: "Replies",
    reloadOn: () => [store.changes.visits, store.posts.get(first.id).counts.replies],
    empty: "No replies yet.",
  });
  const box = composer({
    name: `reply.${target.id}`,
    prompt: `Reply to ${nameOf(target.author)}`,
    verb: "Reply",
    fields: { reply_to: target.id },
    onPublished: (id) => {
      toReveal = id;
    },
  });
  const opening = postCard(first, { unfiltered: true, context: null });
  const whole = h("div.thread", {}, opening, replies.element, box);
  const note = h("p.note", {}, "This post was deleted, or you cannot see it.");
  live(
    whole,
    () => isRemoved(first),
    (removed) => {
      whole.hidden = removed;
      note.hidden = !removed;
    },
  );
  return [whole, note];
}

/** Puts each reply after the one that it answers. */
function inReadingOrder(replies) {
  const ids = new Set(replies.map(({ id }) => id));
  const answers = Map.groupBy(replies, ({ in_reply_to }) =>
    ids.has(in_reply_to) ? in_reply_to : null,
  );
  const under = (id) => (answers.get(id) ?? []).flatMap((reply) => [reply, ...under(reply.id)]);
  return under(null);
}
