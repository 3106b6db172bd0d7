// Muting, blocking and reporting.

import { setBlocking, setMuting } from "../state/accounts.js";
import { Draft } from "../state/drafts.js";
import { api } from "../state/session.js";
import { draftField } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { nameOf } from "./identity.js";

const LONGEST_REASON = 1000;

/** The choices for a menu. */
export function muteAndBlock(profile) {
  const { muting, blocking } = profile.viewer;
  const name = nameOf(profile);
  return [
    ["mute", `${muting ? "Unmute" : "Mute"} ${name}`, () => mute(profile, !muting)],
    blocking
      ? ["block", `Unblock ${name}`, () => setBlocking(profile.id, false)]
      : ["block", `Block ${name}`, () => confirmBlock(profile)],
  ];
}

async function mute(profile, on) {
  await setMuting(profile.id, on);
  const undo = { label: "Undo", action: () => mute(profile, !on) };
  toast(`${on ? "Muted" : "Unmuted"} ${nameOf(profile)}.`, undo);
}

function confirmBlock(profile) {
  async function action() {
    await setBlocking(profile.id, true);
    toast(`Blocked ${nameOf(profile)}.`);
  }
  openForm(
    { title: `Block ${nameOf(profile)}?`, verb: "Block", isDangerous: true, action },
    h("p", {}, "You will not see each other's posts."),
    h("p", {}, "A block ends follows in both directions. Unblocking does not bring them back."),
  );
}

/** `kind` is `post` or `account`. */
export function openReport(kind, id) {
  const draft = new Draft(`report.${kind}.${id}`);
  const attributes = { rows: 3, required: true, autofocus: true, maxlength: LONGEST_REASON };

  async function action() {
    await api.report({ [`${kind}_id`]: id, reason: draft.text });
    draft.discard();
    toast("Reported. A moderator will take a look.");
  }

  openForm(
    { title: `Report this ${kind}`, verb: "Send report", action, onCancel: () => draft.discard() },
    h("label", {}, "What is wrong?", draftField(draft, attributes)),
  );
}
