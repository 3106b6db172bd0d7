// The links to the main screens, with the bell, and the viewer's own tools.

import { avatar, nameOf } from "../accounts/identity.js";
import { myId } from "../state/session.js";
import { live, store } from "../state/store.js";
import { accountAddress, currentAddress } from "../ui/addresses.js";
import { h, icon } from "../ui/dom.js";
import { nudgeButton } from "./nudge.js";

export function navigation() {
  return h(
    "nav.navigation",
    { "aria-label": "Site" },
    link("home", "Home", "#/", /^#\/(latest|for-you)?$/),
    link("search", "Explore", "#/explore"),
    link("people", "Groups", "#/groups"),
    bell(),
    link("save", "Saved", "#/saved"),
    link("settings", "Settings", "#/settings"),
  );
}

function link(name, label, href, section = new RegExp(`^${href}`)) {
  const element = h("a", { href, title: label }, icon(name), h("span.label", {}, label));
  return live(element, currentAddress, (address) => {
    element.ariaCurrent = section.test(address) ? "page" : null;
  });
}

function bell() {
  const element = link("bell", "Notifications", "#/notifications");
  const badge = element.appendChild(h("span.badge"));
  return live(
    element,
    () => store.unread,
    (count) => {
      badge.hidden = !count;
      badge.textContent = count > 99 ? "99+" : count;
      element.ariaLabel = count ? `Notifications, ${count} unread` : null;
    },
  );
}

export function accountTools() {
  const me = store.profiles.get(myId);
  const switchLabel = "Switch account";
  return h(
    "div.account-tools",
    {},
    nudgeButton(),
    h(
      "a.quiet",
      { href: "#/switch", "aria-label": switchLabel, title: switchLabel },
      icon("switch"),
    ),
    h(
      "a.me",
      { href: accountAddress(myId), "aria-label": `Your profile: ${nameOf(me)}` },
      avatar(me),
      h("b", {}, nameOf(me)),
    ),
  );
}
