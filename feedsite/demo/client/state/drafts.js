// Text that is not sent yet. It outlasts a closed dialog, another screen and a reload.

import { newIdempotencyKey } from "/demo/feedsite/index.js";
import { myId } from "./session.js";
import { repaint } from "./store.js";

export class Draft {
  #name;
  #initial;

  constructor(name, initial = "") {
    this.#name = `feedsite.draft.${myId}.${name}`;
    this.#initial = initial;
  }

  get text() {
    return sessionStorage.getItem(this.#name) ?? this.#initial;
  }

  set text(text) {
    sessionStorage.setItem(this.#name, text);
  }

  /** The same for every attempt to publish this draft. */
  get idempotencyKey() {
    const name = `${this.#name}.key`;
    if (!sessionStorage.getItem(name)) sessionStorage.setItem(name, newIdempotencyKey());
    return sessionStorage.getItem(name);
  }

  renewKey() {
    sessionStorage.removeItem(`${this.#name}.key`);
  }

  /** Removes the text that was sent, and keeps what was typed while it was on its way. */
  markSent(sent) {
    if (this.text.startsWith(sent)) this.text = this.text.slice(sent.length).trimStart();
    this.renewKey();
    repaint();
  }

  discard() {
    sessionStorage.removeItem(this.#name);
  }
}
