// The buttons that start and end follows.

import { answerRequest, setBlocking, setFollowing } from "../state/accounts.js";
import { myId } from "../state/session.js";
import { live, store } from "../state/store.js";
import { button } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { attempt, toast } from "../ui/toast.js";
import { isGroup, nameOf } from "./identity.js";

/** The account must be in the store. There is no button for the viewer's own. */
export function followButton(id) {
  if (id === myId) return null;
  const current = () => store.profiles.get(id);
  const control = button("outlined.follow", { onclick: () => toggle(current()) });
  return live(control, current, (profile) => {
    const { following, requested, blocking } = profile.viewer;
    control.textContent = labelFor(profile);
    control.classList.toggle("on", following || requested || blocking);
  });
}

function labelFor(profile) {
  const { following, requested, blocking } = profile.viewer;
  if (blocking) return "Unblock";
  if (requested) return "Requested";
  if (following) return isGroup(profile) ? "Joined" : "Following";
  if (isGroup(profile)) return profile.private ? "Ask to join" : "Join";
  return "Follow";
}

function toggle(profile) {
  const { following, requested, blocking, admin } = profile.viewer;
  if (blocking) return setBlocking(profile.id, false);
  if (following && (profile.private || admin)) return confirmLeaving(profile);
  return attempt(() => setFollowing(profile.id, !following && !requested));
}

function confirmLeaving(profile) {
  const verb = isGroup(profile) ? "Leave" : "Unfollow";
  openForm(
    { title: `${verb} ${nameOf(profile)}?`, verb, action: () => setFollowing(profile.id, false) },
    profile.private && h("p", {}, "To see its posts again, you will have to ask."),
    profile.viewer.admin && h("p", {}, "You will no longer be its admin."),
  );
}

/** `ownerId` is the account or group that `asker` wants to follow. */
export function requestButtons(ownerId, asker) {
  async function answer(accept) {
    await answerRequest({ ownerId, askerId: asker.id, accept });
    toast(`${accept ? "Accepted" : "Declined"} the request from ${nameOf(asker)}.`);
  }
  return h(
    "div.buttons",
    {},
    button("primary", { onclick: () => answer(true) }, "Accept"),
    button("outlined", { onclick: () => answer(false) }, "Decline"),
  );
}
