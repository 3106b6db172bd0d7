// The form for a post or a reply, with an optional picture.

import { form, h, iconButton } from "./dom.js";
import { api } from "./session.js";

const PICTURE_TYPES = "image/jpeg,image/png,image/webp,image/gif";

export function composer({ prompt, verb, replyTo = null, onPublished }) {
  const text = h("textarea", { rows: 2, "aria-label": prompt, placeholder: prompt, onkeydown });
  const picture = pictureField();
  const tools = h("div.tools", {}, picture.chooser, h("button.primary", {}, verb));
  const element = form("composer", publish, text, picture.preview, tools);

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element.requestSubmit();
  }

  async function publish() {
    const media_ids = await picture.upload();
    if (!text.value.trim() && !media_ids.length) return text.focus();
    const post = await api.publish({ content: text.value, media_ids, reply_to: replyTo });
    text.value = "";
    picture.clear();
    await onPublished(post);
  }

  return element;
}

function pictureField() {
  const input = h("input", { type: "file", accept: PICTURE_TYPES, hidden: true, onchange: show });
  const image = h("img", { alt: "The chosen picture" });
  const label = "Describe the picture";
  const alt = h("input", { "aria-label": label, placeholder: label });
  const remove = iconButton("close", "Remove the picture", clear);
  const preview = h("div.preview", { hidden: true }, image, alt, remove);

  function show() {
    const [file] = input.files;
    URL.revokeObjectURL(image.src);
    if (file) image.src = URL.createObjectURL(file);
    preview.hidden = !file;
  }

  function clear() {
    input.value = alt.value = "";
    show();
  }

  return {
    chooser: h("span", {}, input, iconButton("picture", "Add a picture", () => input.click())),
    preview,
    clear,
    upload: () => Promise.all([...input.files].map((file) => api.upload(file, alt.value))),
  };
}
