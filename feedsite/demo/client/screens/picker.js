// The list from which a visitor picks an account.

import { followerCount, identity, nameOf } from "../accounts/identity.js";
import { members } from "../state/backend.js";
import { switchTo } from "../state/session.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { innerScreen } from "../ui/screen.js";

const MOST_SHOWN = 12;

export function switchAccount() {
  function onPick(id) {
    history.replaceState(null, "", "#/");
    switchTo(id);
  }
  return innerScreen("Switch account", picker(onPick));
}

export function picker(onPick) {
  const choices = h("div.choices");
  const label = `Search ${members.length} accounts`;
  const search = h("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    oninput: show,
  });

  function choice(member) {
    const detail = `${followerCount(member)} · follows ${member.counts.following}`;
    return button("choice", { onclick: () => onPick(member.id) }, identity(member, detail));
  }

  function show() {
    const wanted = search.value.trim().toLowerCase();
    const found = members.filter((one) =>
      `${nameOf(one)} @${one.id}`.toLowerCase().includes(wanted),
    );
    choices.replaceChildren(...found.slice(0, MOST_SHOWN).map(choice));
    if (!found.length) choices.append(h("p.note", {}, "Nobody has that name."));
  }

  show();
  return h("div.picker", {}, search, choices);
}
