// How an account is shown wherever it appears.

import { h } from "./dom.js";

export const nameOf = (account) => account.name || account.id;

export function avatar(account) {
  const words = nameOf(account).match(/\p{L}+/gu) ?? [];
  const initials = words.slice(0, 2).map(([letter]) => letter.toUpperCase());
  const hue = [...account.id].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
  const element = h("span.avatar", { "aria-hidden": "true" }, ...initials);
  element.style.setProperty("--hue", hue);
  return element;
}

export function identity(account, detail = `@${account.id}`) {
  const lines = h("span.lines", {}, h("b", {}, nameOf(account)), h("small", {}, detail));
  return h("span.identity", {}, avatar(account), lines);
}
