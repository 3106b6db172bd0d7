// Short messages at the bottom of the window.

import { fill, h } from "./dom.js";
import { explain, isTemporary } from "./errors.js";

const SHOWN_MS = 4000;
const SHOWN_WITH_BUTTON_MS = 12_000;

const element = document.getElementById("toast");
let timer;

const hide = () => element.togglePopover(false);

/** `offer` is an optional `{label, action}` for a button. */
export function toast(message, offer) {
  function onclick() {
    hide();
    attempt(offer.action);
  }
  element.togglePopover(true);
  fill(element, h("span", {}, message), offer && h("button", { onclick }, offer.label));
  clearTimeout(timer);
  timer = setTimeout(hide, offer ? SHOWN_WITH_BUTTON_MS : SHOWN_MS);
}

/** Runs an action. If it fails, says why, and offers to run it again if that can help. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    console.warn(error);
    toast(explain(error), isTemporary(error) ? { label: "Try again", action } : null);
  }
}
