// The viewer's privacy: a private account, its requests, mutes and blocks.

import { accountList, requestList } from "../accounts/lists.js";
import { setMuting, setOwnPrivacy } from "../state/accounts.js";
import { api, myId } from "../state/session.js";
import { live, store } from "../state/store.js";
import { button } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { h, icon } from "../ui/dom.js";
import { innerScreen, screen } from "../ui/screen.js";

const explained = (label, detail) =>
  h("span.explained", {}, h("b", {}, label), h("small", {}, detail));

export function settings() {
  const link = (href, name, ...text) => h("a.row", { href }, icon(name), explained(...text));
  return screen(
    "Settings",
    privacySwitch(),
    link(
      "#/settings/requests",
      "people",
      "Follow requests",
      "Accept or decline those who have asked",
    ),
    link("#/settings/muted", "mute", "Muted accounts", "Kept out of your feeds and notifications"),
    link("#/settings/blocked", "block", "Blocked accounts", "You do not see each other's posts"),
    link("#/switch", "switch", "Switch account", "See the town as someone else"),
  );
}

function privacySwitch() {
  const isPrivate = () => store.profiles.get(myId).private;
  const control = button(
    "row",
    { role: "switch", onclick: () => (isPrivate() ? confirmPublic() : setOwnPrivacy(true)) },
    icon("lock"),
    explained("Private account", "You approve new followers. Only followers see your timeline"),
    h("span.switch"),
  );
  return live(control, isPrivate, (on) => {
    control.ariaChecked = on;
  });
}

function confirmPublic() {
  openForm(
    { title: "Make your account public?", verb: "Make public", action: () => setOwnPrivacy(false) },
    h("p", {}, "Everyone will see your public posts, and all waiting requests will be accepted."),
  );
}

const reloadOn = () => [store.changes.visits, store.changes.ties];

export const requests = () => innerScreen("Follow requests", requestList(myId));

export function muted() {
  const fetchPage = (cursor) => api.listMutes({ cursor });
  const controls = ({ id }) => [
    button("outlined", { onclick: () => setMuting(id, false) }, "Unmute"),
  ];
  const list = accountList({ fetchPage, controls, reloadOn, empty: "You have muted nobody." });
  return innerScreen("Muted accounts", list);
}

export function blocked() {
  const fetchPage = (cursor) => api.listBlocks({ cursor });
  const list = accountList({ fetchPage, reloadOn, empty: "You have blocked nobody." });
  return innerScreen("Blocked accounts", list);
}
