// Buttons, forms and fields. Each runs one action at a time, and reports its errors.

import { live } from "../state/store.js";
import { fill, h, icon } from "./dom.js";
import { explain, isTemporary } from "./errors.js";
import { attempt } from "./toast.js";

export function button(style, { onclick, ...attributes }, ...children) {
  const control = h(`button.${style}`, { type: "button", ...attributes }, ...children);
  control.addEventListener("click", () => whileBusy(control, () => attempt(onclick)));
  return control;
}

export function iconButton(name, label, onclick) {
  return button("quiet", { "aria-label": label, title: label, onclick }, icon(name));
}

/** An error stays in the form, since a toast cannot be used behind a dialog. */
export function form(style, submit, ...children) {
  const problem = h("div.problem", { role: "alert" });
  const element = h(`form.${style}`, { onsubmit, onkeydown }, ...children, problem);

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element.requestSubmit();
  }

  function onsubmit(event) {
    event.preventDefault();
    whileBusy(element, async () => {
      fill(problem);
      try {
        await submit();
      } catch (error) {
        fill(problem, ...failure(error, () => element.requestSubmit()));
      }
    });
  }

  return element;
}

/** The words for an error, and a button if trying again can help. */
export function failure(error, retry) {
  console.warn(error);
  const again = isTemporary(error) && button("outlined", { onclick: retry }, "Try again");
  return [h("p", {}, explain(error)), again];
}

/** A text field that keeps its text in a `Draft`. */
export function draftField(draft, attributes) {
  const field = h("textarea", { dir: "auto", ...attributes });
  field.addEventListener("input", () => {
    draft.text = field.value;
  });
  // Comparing with the field finds a draft that was typed and sent between two repaints.
  const select = () => [draft.text, draft.text === field.value];
  return live(field, select, ([text, isShown]) => {
    if (!isShown) field.value = text;
  });
}

// Disabling the control instead would take the keyboard's focus away from it.
async function whileBusy(control, action) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await action();
  } finally {
    control.ariaBusy = null;
  }
}
