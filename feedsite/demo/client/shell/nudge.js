// Makes someone else post, so that a single visitor can watch a post arrive.

import { nameOf } from "../accounts/identity.js";
import { isMember } from "../state/backend.js";
import { api, clientFor, myId } from "../state/session.js";
import { button } from "../ui/controls.js";
import { h, icon } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

const REMARKS = [
  "Kettle is on, if anyone is passing.",
  "The ferry is on time. I repeat: the ferry is on time.",
  "Just saw a dog carrying its own umbrella.",
  "Fresh bread at the corner shop. Run.",
  "Whose ladder is this, and can I keep it?",
];

const anyOf = (choices) => choices[Math.floor(Math.random() * choices.length)];

export function nudgeButton() {
  const label = "Make a friend post";
  const attributes = { title: label, onclick: nudge };
  return button("quiet.nudge", attributes, icon("bolt"), h("span.label", {}, label));
}

async function nudge() {
  const { items } = await api.listFollowing(myId);
  const friend = anyOf(items.filter(({ id, viewer }) => isMember(id) && !viewer.muting));
  if (!friend) return toast("Follow someone first.");
  await clientFor(friend.id).publish({ content: anyOf(REMARKS) });
  toast(`${nameOf(friend)} has posted to your home feed.`);
}
