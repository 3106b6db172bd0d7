// Modal dialogs. The browser keeps the focus inside one, and closes it on Escape.

import { h, iconButton } from "./dom.js";

export function openDialog(title, ...content) {
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { "aria-label": title, closedby: "any", onclose: () => dialog.remove() },
    h("header", {}, h("h2", {}, title), iconButton("close", "Close", close)),
    ...content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
