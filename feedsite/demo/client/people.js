// Finding accounts to follow.

import { openDialog } from "./dialog.js";
import { button, h } from "./dom.js";
import { endlessList } from "./endless.js";
import { followButton } from "./follow.js";
import { counted } from "./format.js";
import { identity } from "./identity.js";
import { members } from "./members.js";
import { openProfile } from "./profile.js";
import { api } from "./session.js";

const PAGE_SIZE = 50;
const SUGGESTIONS = 4;

export function openPeople() {
  openDialog("People", endlessList({ fetchPage: others, render: personRow }).element);
}

export async function suggestions() {
  const { items } = await others();
  const strangers = items.filter(({ viewer }) => !viewer.following && !viewer.blocking);
  const rows = strangers.slice(0, SUGGESTIONS).map(personRow);
  return h("section.card", {}, h("h2", {}, "Who to follow"), ...rows);
}

async function others(cursor) {
  const ids = members.map(({ id }) => id).filter((id) => id !== api.accountId);
  const start = cursor ?? 0;
  const end = start + PAGE_SIZE;
  const { items } = await api.profiles(ids.slice(start, end));
  return { items, next: end < ids.length ? end : null };
}

function personRow(profile) {
  const who = identity(profile, counted(profile.counts.followers, "follower"));
  return h(
    "div.person",
    {},
    button("plain", { onclick: () => openProfile(profile.id) }, who),
    followButton(profile),
  );
}
