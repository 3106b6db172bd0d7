// An account or a group: who it is, what the viewer can do with it, and its posts.

import { followButton } from "../accounts/follow.js";
import { followerCount, identity, isGroup, nameOf } from "../accounts/identity.js";
import { muteAndBlock, openReport } from "../accounts/safety.js";
import { composer } from "../posts/composer.js";
import { postList } from "../posts/list.js";
import { refreshProfiles } from "../state/accounts.js";
import { api, myId } from "../state/session.js";
import { live, onChange, rememberProfiles, store } from "../state/store.js";
import { accountAddress } from "../ui/addresses.js";
import { iconButton } from "../ui/controls.js";
import { openMenu } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { counted, short } from "../ui/format.js";
import { innerScreen, whenLoaded } from "../ui/screen.js";
import { attempt } from "../ui/toast.js";

export function profile(id) {
  const current = () => store.profiles.get(id);

  async function build() {
    rememberProfiles([await api.getAccount(id)]);
    element.querySelector("h1").textContent = nameOf(current());
    const box = h("div");
    const posts = h("div");
    live(
      box,
      () => mayPost(current()),
      (may) => fill(box, may && groupComposer(current())),
    );
    live(
      posts,
      () => whyClosed(current()),
      (why) => {
        fill(posts, why ? h("p.note", {}, why) : timeline(id));
      },
    );
    return [about(id, current), box, posts];
  }

  const element = innerScreen("Profile", whenLoaded(build));
  return onChange(
    element,
    () => store.changes.visits,
    () => attempt(() => refreshProfiles([id])),
  );
}

function about(id, current) {
  const openAccountMenu = () =>
    openMenu(nameOf(current()), [
      ...muteAndBlock(current()),
      ["report", "Report account", () => openReport("account", id)],
    ]);
  const controls =
    id === myId
      ? [h("a.outlined", { href: "#/settings" }, "Settings")]
      : [followButton(id), iconButton("more", "More", openAccountMenu)];
  const summary = h("div.summary");
  live(summary, current, (profile) => fill(summary, ...describe(profile)));
  return h(
    "section.profile",
    { "aria-label": "Profile" },
    summary,
    h("div.buttons", {}, ...controls),
  );
}

function describe(profile) {
  const { counts, viewer, data } = profile;
  const link = (path, text) => h("a", { href: `${accountAddress(profile.id)}/${path}` }, text);
  const facts = [
    `@${profile.id}`,
    isGroup(profile) && `${profile.private ? "Private" : "Public"} group`,
    viewer.admin && "You are an admin",
    viewer.followed_by && "Follows you",
    viewer.muting && "Muted",
  ];
  return [
    identity(profile, facts.filter(Boolean).join(" · ")),
    h("p.text", { dir: "auto" }, String(data.bio ?? "")),
    h(
      "div.figures",
      {},
      h("span", {}, counted(counts.posts, "post")),
      link("followers", followerCount(profile)),
      !isGroup(profile) && link("following", `${short(counts.following)} following`),
      viewer.admin && profile.private && link("requests", "Requests to join"),
    ),
  ];
}

function mayPost(profile) {
  const { admin, following, blocking } = profile.viewer;
  const allowed = { anyone: !blocking, members: following, admins: false };
  return isGroup(profile) && (admin || allowed[profile.posting]);
}

function groupComposer(group) {
  const prompt = `Post to ${nameOf(group)}`;
  return composer({ name: `group.${group.id}`, prompt, fields: { to: [group.id] } });
}

function whyClosed(profile) {
  const { blocking, following, requested } = profile.viewer;
  if (blocking) return "You block this account.";
  if (!profile.private || following || profile.id === myId) return null;
  if (requested) return "Your request is waiting for an answer.";
  return isGroup(profile)
    ? "This group is private. Ask to join it to see its posts."
    : "This account is private. Follow it to ask to see its posts.";
}

function timeline(id) {
  return postList({
    fetchPage: (cursor) => api.listAccountPosts(id, { cursor }),
    label: "Posts",
    unfiltered: true,
    reloadOn: () => [store.changes.visits, store.changes.ties, store.changes.published],
    empty: "No posts yet.",
  }).element;
}
