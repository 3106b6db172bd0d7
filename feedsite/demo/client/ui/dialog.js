// Modal dialogs. The browser keeps the focus inside one, and closes it on Escape.

import { button, form, iconButton } from "./controls.js";
import { h, icon } from "./dom.js";

/** A click outside closes it only if it has no text field. */
export function openDialog(title, ...content) {
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h(
      "header",
      {},
      h("h2", {}, title),
      iconButton("close", "Close", () => dialog.close()),
    ),
    ...content,
  );
  if (!dialog.querySelector("textarea")) dialog.setAttribute("closedby", "any");
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A dialog that stays open until its action has succeeded. */
export function openForm({ title, verb, action, onCancel, isDangerous = false }, ...content) {
  async function submit() {
    await action();
    dialog.close();
  }
  function cancel() {
    onCancel?.();
    dialog.close();
  }
  const buttons = h(
    "div.buttons",
    {},
    button("outlined", { onclick: cancel }, "Cancel"),
    h(isDangerous ? "button.primary.danger" : "button.primary", {}, verb),
  );
  const dialog = openDialog(title, form("question", submit, ...content, buttons));
}

/** Each choice is `[icon, label, action]`, or false to leave it out. */
export function openMenu(title, choices) {
  function choice([name, label, action]) {
    function onclick() {
      dialog.close();
      return action();
    }
    return button("row", { onclick }, icon(name), h("span", {}, label));
  }
  const dialog = openDialog(title, h("div.menu", {}, ...choices.filter(Boolean).map(choice)));
}
