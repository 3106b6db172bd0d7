// Puts the page together.

import { openDialog } from "./dialog.js";
import { button, h, iconButton } from "./dom.js";
import { home } from "./home.js";
import { avatar, nameOf } from "./identity.js";
import { members } from "./members.js";
import { nudgeCard } from "./nudge.js";
import { openPeople, suggestions } from "./people.js";
import { picker } from "./picker.js";
import { openProfile } from "./profile.js";
import { api } from "./session.js";
import { reportingErrors } from "./toast.js";

const page = document.getElementById("page");

function showWelcome() {
  const about = "Everyone in this harbour town is invented. Pick one of them, and read their feed.";
  page.append(h("main.card.welcome", {}, h("h2", {}, "Who will you be?"), h("p", {}, about), picker()));
}

async function showHome() {
  const me = members.find(({ id }) => id === api.accountId);
  const ownProfile = { "aria-label": `Your profile: ${nameOf(me)}`, onclick: () => openProfile(me.id) };
  document.getElementById("navigation").append(
    iconButton("people", "People", openPeople),
    iconButton("switch", "Switch account", () => openDialog("Switch account", picker())),
    button("plain.me", ownProfile, avatar(me), h("b", {}, nameOf(me))),
  );
  // It comes first because the keyboard could never reach it past an endless feed.
  const aside = h("aside", {}, nudgeCard());
  page.append(aside, home());
  aside.prepend(await suggestions());
}

reportingErrors(api ? showHome : showWelcome)();
