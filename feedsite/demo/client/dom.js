// Building elements. A string only ever becomes a text node, so markup from users cannot run.

import { reportingErrors } from "./toast.js";

const SVG = "http://www.w3.org/2000/svg";

/** `h("p.note", {title, onclick}, ...children)`. Null and false attributes and children are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), reportingErrors(value));
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.filter(isPresent));
  return element;
}

const isPresent = (value) => value != null && value !== false;

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `/demo/icons.svg#${name}`);
  return svg;
}

export function button(style, attributes, ...children) {
  const onclick = oneAtATime(attributes.onclick);
  return h(`button.${style}`, { type: "button", ...attributes, onclick }, ...children);
}

export function iconButton(name, label, onclick) {
  return button("quiet", { "aria-label": label, title: label, onclick }, icon(name));
}

export function form(style, submit, ...children) {
  const submitOnce = oneAtATime(submit);
  const onsubmit = (event) => {
    event.preventDefault();
    return submitOnce(event);
  };
  return h(`form.${style}`, { onsubmit }, ...children);
}

// Disabling the control instead would take the keyboard's focus away from it.
function oneAtATime(handler) {
  return async (event) => {
    const control = event.currentTarget;
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    try {
      await handler(event);
    } finally {
      control.ariaBusy = null;
    }
  };
}
