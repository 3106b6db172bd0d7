// The button that follows and unfollows.

import { button } from "./dom.js";
import { api } from "./session.js";

export function followButton({ id, viewer }) {
  const control = button("outlined.follow", { "data-account": id, onclick });

  async function onclick() {
    await api.set("following", id, !control.classList.contains("on"));
    await refreshFollowButtons(id);
  }

  paint(control, viewer);
  return control;
}

/** Brings every one of an account's buttons on the page up to date. */
export async function refreshFollowButtons(id) {
  const { viewer } = await api.profile(id);
  const copies = document.querySelectorAll(`.follow[data-account="${CSS.escape(id)}"]`);
  for (const copy of copies) paint(copy, viewer);
}

function paint(control, { following, requested, blocking }) {
  const state = (blocking && "Blocked") || (following && "Following") || (requested && "Requested");
  control.textContent = state || "Follow";
  control.classList.toggle("on", Boolean(state));
  control.disabled = blocking;
}
