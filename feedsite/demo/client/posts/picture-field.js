// The composer's optional picture, with its description.

import { api } from "../state/session.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";

const PICTURE_TYPES = "image/jpeg,image/png,image/webp,image/gif,image/heic,image/avif";

export function pictureField() {
  const input = h("input", { type: "file", accept: PICTURE_TYPES, hidden: true, onchange: show });
  const image = h("img", { alt: "" });
  const label = "Describe the picture";
  const alt = h("input", { "aria-label": label, placeholder: label });
  const remove = iconButton("close", "Remove the picture", clear);
  const preview = h("div.preview", { hidden: true }, image, alt, remove);
  let uploaded = null;

  function show() {
    const [file] = input.files;
    URL.revokeObjectURL(image.src);
    if (file) image.src = URL.createObjectURL(file);
    preview.hidden = !file;
  }

  function clear() {
    input.value = "";
    alt.value = "";
    show();
  }

  // A second attempt must name the same upload, or it would be a different post.
  async function upload(chosen) {
    if (uploaded?.file !== chosen.file || uploaded.alt !== chosen.alt) {
      uploaded = { ...chosen, id: await api.upload(chosen.file, { alt: chosen.alt }) };
    }
    return uploaded.id;
  }

  return {
    chooser: h(
      "span.chooser",
      {},
      input,
      iconButton("picture", "Add a picture", () => input.click()),
    ),
    preview,
    upload,
    chosen: () => input.files[0] && { file: input.files[0], alt: alt.value },
    markSent: (sent) => sent?.file === input.files[0] && clear(),
  };
}
