// The column beside the screen, in a wide window. Explore has the same content.

import { suggestionList } from "../accounts/lists.js";
import { searchBox, trendList } from "../screens/explore.js";
import { h } from "../ui/dom.js";

export function sidebar() {
  const card = (title, list, href) =>
    h("div.card", {}, h("h2", {}, title), list, h("a.row.more", { href }, "Show more"));
  return h(
    "aside",
    {},
    searchBox(),
    card("Trending", trendList(3), "#/explore"),
    card("Who to follow", suggestionList({ most: 3 }), "#/explore/people"),
  );
}
