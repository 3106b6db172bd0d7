// Finding posts and accounts beyond the viewer's follows: trends, suggestions, search and tags.

import { accountList, suggestionList } from "../accounts/lists.js";
import { postList } from "../posts/list.js";
import { api } from "../state/session.js";
import { searchAddress, tagAddress } from "../ui/addresses.js";
import { form } from "../ui/controls.js";
import { h, icon } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { pagedList } from "../ui/list.js";
import { innerScreen, screen, tabs } from "../ui/screen.js";

const TABS = { "#/explore": "Trending", "#/explore/people": "Who to follow" };
const LONGEST_QUERY = 200;

export function explore() {
  const posts = postList({
    fetchPage: (cursor) => api.listTrendingPosts({ cursor }),
    label: "Trending posts",
    empty: "No post is trending yet.",
  });
  const heading = h("h2", {}, "Trending posts");
  return screen("Explore", searchBox(), tabs(TABS), trendList(6), heading, posts.element);
}

export const suggestions = () => screen("Explore", searchBox(), tabs(TABS), suggestionList());

export function search(kind, q) {
  const empty = `Nothing was found for “${q}”.`;
  const results =
    kind === "posts"
      ? postList({ fetchPage: (cursor) => api.searchPosts({ q, cursor }), empty }).element
      : accountList({
          fetchPage: (cursor) => api.searchAccounts({ q: q.replace(/^@(?=.)/, ""), cursor }),
          empty,
        });
  const kinds = {
    [searchAddress("posts", q)]: "Posts",
    [searchAddress("accounts", q)]: "People and groups",
  };
  return innerScreen("Search", searchBox(q, kind), tabs(kinds), results);
}

export function tagged(tag) {
  const fetchPage = (cursor) => api.listTagPosts(tag, { cursor });
  return innerScreen(`#${tag}`, postList({ fetchPage, empty: "No post has this tag." }).element);
}

export function searchBox(value = "", kind = "posts") {
  const label = "Search posts and people";
  const attributes = { "aria-label": label, placeholder: label, maxlength: LONGEST_QUERY };
  const field = h("input", { type: "search", value, ...attributes });

  function submit() {
    const query = field.value.trim();
    if (query) location.hash = searchAddress(query.startsWith("@") ? "accounts" : kind, query);
    field.value = value;
  }

  return form("search", submit, icon("search"), field);
}

export function trendList(limit) {
  const render = ({ tag, accounts }) =>
    h(
      "a.row",
      { href: tagAddress(tag) },
      h(
        "span.lines",
        {},
        h("b", {}, `#${tag}`),
        h("small", {}, `${counted(accounts, "account")} today`),
      ),
    );
  const { element } = pagedList({
    fetchPage: async () => ({ items: (await api.listTrendingTags({ limit })).items, next: null }),
    render,
    keyOf: ({ tag, accounts }) => `${tag} ${accounts}`,
    label: "Trending tags",
    empty: "No tag is trending yet.",
  });
  element.classList.add("trends");
  return element;
}
