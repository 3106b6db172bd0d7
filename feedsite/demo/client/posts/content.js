// What a post says: its text with links, its files, and the post that it quotes.

import { identity } from "../accounts/identity.js";
import { MENTION } from "../state/posts.js";
import { accountAddress, postAddress, tagAddress } from "../ui/addresses.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { attachment, still } from "./media.js";

// Punctuation at the end belongs to the sentence.
const WEB_ADDRESS = /https?:\/\/[^\s<>"\p{C}]*[\p{L}\p{N}/=_-]/u;
const TAG = /#[\p{L}\p{M}\p{N}_]+/u;
const LINKABLE = new RegExp(`(${WEB_ADDRESS.source}|${TAG.source}|${MENTION.source})`, "u");
const FOLD_ABOVE = { characters: 1000, lines: 15 };

export function content(post) {
  const parts = post.content.split(LINKABLE).map((part) => linked(part, post));
  const text = h("p.text", { dir: "auto" }, ...parts);
  return [
    text,
    isLong(post.content) && fold(text),
    ...post.media.map(attachment),
    post.data.place ? h("p.place", {}, String(post.data.place)) : null,
  ];
}

const isLong = (text) =>
  text.length > FOLD_ABOVE.characters || text.split("\n").length > FOLD_ABOVE.lines;

/** Shows only the first lines of an element, and returns the button that shows the rest. */
function fold(text) {
  text.classList.add("folded");
  const control = button("quiet.unfold", { onclick: unfold }, "Show the whole post");
  function unfold() {
    text.classList.remove("folded");
    control.remove();
  }
  return control;
}

function linked(part, { tags, mentions }) {
  if (part.match(WEB_ADDRESS)?.[0] === part)
    return h("a", { href: part, target: "_blank", rel: "noopener noreferrer" }, part);
  const word = part.slice(1);
  const isTag = part[0] === "#" && tags.some((tag) => tag.toLowerCase() === word.toLowerCase());
  if (isTag) return h("a", { href: tagAddress(word) }, part);
  if (part[0] === "@" && mentions.includes(word))
    return h("a", { href: accountAddress(word) }, part);
  return part;
}

/** `post` is null if the viewer may not see it. */
export function quoted(post) {
  if (!post) return h("p.quoted.missing", {}, "The quoted post is not available.");
  return h(
    "a.quoted",
    { href: postAddress(post.id) },
    identity(post.author),
    h("p.text", { dir: "auto" }, post.content),
    ...post.media.slice(0, 1).map(still),
  );
}
