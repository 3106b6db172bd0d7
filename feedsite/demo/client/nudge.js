// Makes someone else post, so that a single visitor can watch a post arrive.

import { button, h } from "./dom.js";
import { nameOf } from "./identity.js";
import { isMember, signIn } from "./members.js";
import { api } from "./session.js";
import { toast } from "./toast.js";

const REMARKS = [
  "Kettle is on, if anyone is passing.",
  "The ferry is on time. I repeat: the ferry is on time.",
  "Just saw a dog carrying its own umbrella.",
  "Fresh bread at the corner shop. Run.",
  "Whose ladder is this, and can I keep it?",
];

const anyOf = (choices) => choices[Math.floor(Math.random() * choices.length)];

export function nudgeCard() {
  return h(
    "section.card.nudge",
    {},
    h("p", {}, "Watch a post arrive."),
    button("outlined", { onclick: nudge }, "Make a friend post"),
  );
}

async function nudge() {
  const { items } = await api.following(api.accountId);
  const friend = anyOf(items.filter(({ id }) => isMember(id)));
  if (!friend) return toast("Follow someone first.");
  await (await signIn(friend.id)).publish({ content: anyOf(REMARKS) });
  toast(`${nameOf(friend)} has posted.`);
}
