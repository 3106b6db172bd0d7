// The dialog that reports a post or an account to the moderators.

import { openDialog } from "./dialog.js";
import { form, h } from "./dom.js";
import { api } from "./session.js";
import { toast } from "./toast.js";

/** `target` is `{post_id}` or `{account_id}`. */
export function openReport(title, target) {
  const reason = h("textarea", { rows: 3, required: true, autofocus: true });
  const field = h("label", {}, "What is wrong?", reason);
  const dialog = openDialog(title, form("report", send, field, h("button.primary", {}, "Send report")));

  async function send() {
    await api.report(target, reason.value);
    dialog.close();
    toast("Reported. A moderator will take a look.");
  }
}
