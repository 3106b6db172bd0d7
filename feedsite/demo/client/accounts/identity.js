// How an account is shown wherever it appears.

import { accountAddress } from "../ui/addresses.js";
import { h, icon } from "../ui/dom.js";
import { counted } from "../ui/format.js";

export const nameOf = (account) => account.name || account.id;

export const isGroup = (profile) => profile.kind === "group";

export function followerCount(profile) {
  return counted(profile.counts.followers, isGroup(profile) ? "member" : "follower");
}

export function avatar(account) {
  const words = nameOf(account).match(/\p{L}+/gu) ?? [];
  const initials = words.slice(0, 2).map(([letter]) => letter.toUpperCase());
  const hue = [...account.id].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
  const style = isGroup(account) ? "span.avatar.square" : "span.avatar";
  const element = h(style, { "aria-hidden": "true" }, ...initials);
  element.style.setProperty("--hue", hue);
  return element;
}

export function identity(account, detail = `@${account.id}`) {
  const lock =
    account.private && h("span.lock", { role: "img", "aria-label": "Private" }, icon("lock"));
  const name = h("span.name", {}, h("b", {}, nameOf(account)), lock);
  return h("span.identity", {}, avatar(account), h("span.lines", {}, name, h("small", {}, detail)));
}

export function accountLink(account, detail) {
  return h("a.account", { href: accountAddress(account.id) }, identity(account, detail));
}
