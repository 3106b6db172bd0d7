// An account's page: its profile, the buttons to follow, block or report it, and its posts.

import { openDialog } from "./dialog.js";
import { button, h } from "./dom.js";
import { endlessList } from "./endless.js";
import { followButton, refreshFollowButtons } from "./follow.js";
import { counted, short } from "./format.js";
import { identity, nameOf } from "./identity.js";
import { postCard, removePostsBy } from "./post.js";
import { openReport } from "./report.js";
import { api } from "./session.js";
import { toast } from "./toast.js";

export async function openProfile(id) {
  const profile = await api.profile(id);
  const { blocking } = profile.viewer;

  async function toggleBlock() {
    await api.set("blocks", id, !blocking);
    dialog.close();
    if (!blocking) removePostsBy(id);
    toast(`${blocking ? "Unblocked" : "Blocked"} ${nameOf(profile)}.`);
    await refreshFollowButtons(id);
  }

  const report = () => openReport("Report this account", { account_id: id });
  const controls = h(
    "div.controls",
    {},
    followButton(profile),
    button("outlined", { onclick: toggleBlock }, blocking ? "Unblock" : "Block"),
    button("outlined", { onclick: report }, "Report account"),
  );
  const posts = endlessList({
    fetchPage: (cursor) => api.timeline(id, cursor),
    render: postCard,
    ending: blocking ? "You block this account." : "No more posts.",
  });
  const about = h("section.profile", {}, ...summary(profile), id !== api.accountId && controls);
  const dialog = openDialog("Profile", about, posts.element);
}

function summary(profile) {
  const { posts, followers, following } = profile.counts;
  const figures = [counted(posts, "post"), counted(followers, "follower"), `${short(following)} following`];
  return [
    identity(profile),
    h("p.text", { dir: "auto" }, String(profile.data.bio ?? "")),
    h("small", {}, figures.join(" · ")),
  ];
}
