// The menu of a post: what its author can do to it, or what a reader can.

import { muteAndBlock, openReport } from "../accounts/safety.js";
import { loadProfiles } from "../state/accounts.js";
import { Draft } from "../state/drafts.js";
import { deletePost, editPost, setHidden } from "../state/posts.js";
import { myId } from "../state/session.js";
import { store } from "../state/store.js";
import { draftField } from "../ui/controls.js";
import { openForm, openMenu } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

export async function openPostMenu(post) {
  if (post.author.id === myId) {
    return openMenu("Your post", [
      ["edit", "Edit", () => openEditor(post)],
      ["delete", "Delete", () => confirmDelete(post)],
    ]);
  }
  await loadProfiles([post.author.id]);
  const author = store.profiles.get(post.author.id);
  openMenu("This post", [
    !post.reply_to && ["hide", "Hide from my feed", () => hide(post.id)],
    ...(author ? muteAndBlock(author) : []),
    ["report", "Report", () => openReport("post", post.id)],
  ]);
}

function openEditor(post) {
  const draft = new Draft(`edit.${post.id}`, post.content);

  async function action() {
    const sent = draft.text;
    await editPost(post.id, sent);
    if (draft.text === sent) draft.discard();
  }

  const field = draftField(draft, { rows: 4, autofocus: true, "aria-label": "Text" });
  openForm(
    { title: "Edit your post", verb: "Save changes", action, onCancel: () => draft.discard() },
    field,
  );
}

function confirmDelete(post) {
  openForm(
    {
      title: "Delete this post?",
      verb: "Delete",
      isDangerous: true,
      action: () => deletePost(post),
    },
    h("p", {}, "This cannot be undone."),
  );
}

async function hide(id) {
  await setHidden(id, true);
  toast("Hidden from your feed.", { label: "Undo", action: () => setHidden(id, false) });
}
