// What the viewer does to posts. Each action ends by reading what it changed into the store.

import { refreshProfiles } from "./accounts.js";
import { api, myId } from "./session.js";
import { announce, forgetPosts, rememberPosts, repaint, store } from "./store.js";

export const MENTION = /(?<![\p{L}\p{N}_])@[\p{L}\p{N}_]+(?:[.-][\p{L}\p{N}_]+)*/gu;
const MOST_MENTIONS = 50;

/** Reads these posts again. Null ids are skipped. */
async function refreshPosts(...wanted) {
  const ids = [...new Set(wanted.filter(Boolean))];
  if (!ids.length) return;
  const { items } = await api.getPosts({ ids });
  forgetPosts(ids.filter((id) => !items.some((item) => item.id === id)));
  rememberPosts(items);
}

async function react(id, call) {
  await call;
  await refreshPosts(id);
  announce("reactions");
}

export const setLiked = (id, on) => react(id, on ? api.like(id) : api.unlike(id));

export const setSaved = (id, on) => react(id, on ? api.save(id) : api.unsave(id));

export async function setReposted(id, on) {
  await react(id, on ? api.repost(id) : api.unrepost(id));
  announce("published");
  await refreshProfiles([myId]);
}

export async function setHidden(id, on) {
  await (on ? api.hide(id) : api.unhide(id));
  if (on) store.hidden.add(id);
  else store.hidden.delete(id);
  repaint();
}

/** Returns the new post's id. A second call with the same key and fields makes no second post. */
export async function publish(fields, idempotencyKey) {
  const mentions = await mentionsIn(fields.content);
  return (await api.publish({ ...fields, mentions, idempotencyKey })).post_id;
}

/** Puts a post that the viewer has just published on the page. */
export async function showPublished(id) {
  const post = await api.getPost(id);
  if (!post.reply_to) store.arrived.add(id);
  rememberPosts([post]);
  announce("published");
  await refreshCountsAround(post);
}

export async function editPost(id, content) {
  rememberPosts([await api.editPost(id, { content, mentions: await mentionsIn(content) })]);
}

export async function deletePost(post) {
  await api.deletePost(post.id);
  forgetPosts([post.id]);
  await refreshCountsAround(post);
}

function refreshCountsAround(post) {
  return Promise.all([
    refreshPosts(post.reply_to, post.in_reply_to, post.quote_id),
    refreshProfiles([post.author.id, ...post.to]),
  ]);
}

// The API reads no mention from the text, and refuses an id that does not exist.
async function mentionsIn(content) {
  const words = new Set(content.match(MENTION));
  const ids = [...words].slice(0, MOST_MENTIONS).map((word) => word.slice(1));
  return ids.length ? (await api.getAccounts({ ids })).items.map(({ id }) => id) : [];
}
