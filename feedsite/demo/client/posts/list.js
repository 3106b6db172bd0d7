// Lists of posts.

import { loadProfiles } from "../state/accounts.js";
import { rememberPosts } from "../state/store.js";
import { pagedList } from "../ui/list.js";
import { groupIdsOf, postCard } from "./card.js";

/** Takes the options of `pagedList`, and `unfiltered` as `postCard` does. */
export function postList({ fetchPage, unfiltered, ...options }) {
  async function fetchPosts(cursor) {
    const page = await fetchPage(cursor);
    await prepareCards(page.items);
    return page;
  }
  const render = (item) => postCard(item, { unfiltered });
  return pagedList({ fetchPage: fetchPosts, render, ...options });
}

/** Puts the items in the store, with the groups that their cards name. */
export function prepareCards(items) {
  rememberPosts(items);
  return loadProfiles(items.flatMap((item) => groupIdsOf(item.repost_of ?? item)));
}
