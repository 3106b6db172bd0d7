// The parts that screens share.

import { currentAddress } from "./addresses.js";
import { failure, iconButton } from "./controls.js";
import { fill, h } from "./dom.js";

/** A screen that the navigation links to. */
export function screen(title, ...content) {
  return h("div.screen", {}, h("header.title", {}, heading(title)), ...content);
}

/** A screen that is reached from another. */
export function innerScreen(title, ...content) {
  const back = () => (history.state.depth ? history.back() : location.assign("#/"));
  const header = h("header.title", {}, iconButton("back", "Back", back), heading(title));
  return h("div.screen", {}, header, ...content);
}

const heading = (title) => h("h1", { tabindex: -1 }, title);

/** `links` has a label for each address. */
export function tabs(links) {
  const tab = ([href, label]) =>
    h("a.tab", { href, "aria-current": href === currentAddress() && "page" }, label);
  return h("div.tabs", {}, ...Object.entries(links).map(tab));
}

/** Shows the elements that `build` resolves to, or why it failed. */
export function whenLoaded(build) {
  const element = h("div.loaded");
  async function load() {
    fill(element, h("p.note", {}, "Loading…"));
    try {
      fill(element, ...(await build()));
    } catch (error) {
      fill(element, h("div.note", {}, ...failure(error, load)));
    }
  }
  load();
  return element;
}
