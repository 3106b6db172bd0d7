// The row of buttons under a post.

import { setLiked, setReposted, setSaved } from "../state/posts.js";
import { live, store } from "../state/store.js";
import { postAddress } from "../ui/addresses.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, icon } from "../ui/dom.js";
import { short } from "../ui/format.js";
import { attempt, toast } from "../ui/toast.js";
import { composer } from "./composer.js";
import { quoted } from "./content.js";

export function reactions(id) {
  const current = () => store.posts.get(id);

  function face(name, label, count) {
    const figure = h("span.count");
    live(
      figure,
      () => current().counts[count] ?? 0,
      (number) => {
        figure.textContent = number ? short(number) : "";
      },
    );
    return [icon(name), h("span.unseen", {}, label), figure];
  }

  function toggle(name, label, state, set) {
    function onclick() {
      // It is decided once, so that trying again cannot undo a change that did arrive.
      const on = !current().viewer[state];
      return attempt(() => set(id, on));
    }
    const control = button(
      `quiet.${name}`,
      { title: label, onclick },
      ...face(name, label, `${name}s`),
    );
    return live(
      control,
      () => current().viewer[state],
      (on) => {
        control.ariaPressed = on;
      },
    );
  }

  const quote = { title: "Quote", onclick: () => openQuote(current()) };
  const canShare = isShareable(current());
  return h(
    "footer.reactions",
    {},
    h(
      "a.quiet",
      { href: postAddress(id), title: "Replies" },
      ...face("reply", "Replies", "replies"),
    ),
    (canShare || current().viewer.reposted) && toggle("repost", "Repost", "reposted", setReposted),
    canShare && button("quiet", quote, ...face("quote", "Quote", "quotes")),
    toggle("like", "Like", "liked", setLiked),
    toggle("save", "Save", "saved", setSaved),
  );
}

// An account that is not in the store counts as public. If it is not, the API refuses.
function isShareable({ audience, reply_to, author, to }) {
  const isPublic = (id) => !store.profiles.get(id)?.private;
  return audience === "public" && !reply_to && isPublic(author.id) && to.some(isPublic);
}

function openQuote(post) {
  function onPublished(id) {
    if (!box.querySelector("textarea").value) dialog.close();
    toast("Posted your quote.", { label: "View", action: () => location.assign(postAddress(id)) });
  }
  const fields = { quote_of: post.id };
  const box = composer({
    name: `quote.${post.id}`,
    prompt: "Add your thoughts",
    fields,
    onPublished,
  });
  const dialog = openDialog("Quote", h("div.quoting", { inert: true }, quoted(post)), box);
  box.querySelector("textarea").focus();
}
