// The list from which a visitor picks an account.

import { button, h } from "./dom.js";
import { counted } from "./format.js";
import { identity, nameOf } from "./identity.js";
import { members } from "./members.js";
import { switchTo } from "./session.js";

const MOST_SHOWN = 12;

export function picker() {
  const choices = h("div.choices");
  const label = `Search ${members.length} accounts`;
  const search = h("input", { type: "search", "aria-label": label, placeholder: label, oninput: show });

  function show() {
    const wanted = search.value.trim().toLowerCase();
    const found = members.filter((one) => `${nameOf(one)} @${one.id}`.toLowerCase().includes(wanted));
    choices.replaceChildren(...found.slice(0, MOST_SHOWN).map(choice));
    if (!found.length) choices.append(h("p.note", {}, "Nobody has that name."));
  }

  show();
  return h("div.picker", {}, search, choices);
}

function choice(member) {
  const detail = `${counted(member.counts.followers, "follower")} · follows ${member.counts.following}`;
  return button("choice", { onclick: () => switchTo(member.id) }, identity(member, detail));
}
