// Lists of accounts.

import { actingAs } from "../state/accounts.js";
import { api, myId } from "../state/session.js";
import { live, rememberProfiles, store } from "../state/store.js";
import { iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { pagedList } from "../ui/list.js";
import { followButton, requestButtons } from "./follow.js";
import { accountLink, followerCount } from "./identity.js";

const SUGGESTION_REASONS = {
  follows_you: "Follows you",
  friends_of_friends: "Your friends follow",
  similar: "Similar taste",
  popular: "Popular",
};

/**
 * Takes the options of `pagedList`. `controls` and `detail` are given each profile. A list that is
 * read as a group has that group's `viewer` state, so `isOwnView: false` keeps it out of the store.
 */
export function accountList({
  fetchPage,
  controls = ({ id }) => [followButton(id)],
  detail = (profile) => `@${profile.id} · ${followerCount(profile)}`,
  isOwnView = true,
  ...options
}) {
  async function fetchProfiles(cursor) {
    const page = await fetchPage(cursor);
    if (isOwnView) rememberProfiles(page.items);
    return page;
  }

  function render(listed) {
    const who = h("div.who");
    const current = () => ({ ...listed, ...store.profiles.get(listed.id) });
    live(who, current, (profile) => fill(who, accountLink(profile, detail(profile))));
    return h("div.person", {}, who, ...controls(listed));
  }

  return pagedList({ fetchPage: fetchProfiles, render, ...options }).element;
}

/** With `most`, it is a short list for the sidebar. */
export function suggestionList({ most } = {}) {
  async function fetchPage(cursor) {
    const page = await api.listSuggestions({ cursor, limit: most });
    return most ? { items: page.items, next: null } : page;
  }

  function dismissButton(id) {
    const control = iconButton("close", "Do not suggest", async () => {
      await api.dismissSuggestion(id);
      control.closest(".person").hidden = true;
    });
    return control;
  }

  return accountList({
    fetchPage,
    detail: ({ reason }) => SUGGESTION_REASONS[reason],
    controls: ({ id }) => [followButton(id), !most && dismissButton(id)],
    empty: "There is nobody to suggest.",
  });
}

export function requestList(ownerId) {
  return accountList({
    fetchPage: (cursor) => actingAs(ownerId).listFollowRequests({ cursor }),
    isOwnView: ownerId === myId,
    detail: ({ id }) => `@${id}`,
    controls: (asker) => [requestButtons(ownerId, asker)],
    reloadOn: () => [store.changes.visits, store.changes.requests, store.changes.inbox],
    empty: "No requests are waiting.",
  });
}
