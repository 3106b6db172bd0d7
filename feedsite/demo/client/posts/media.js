// A post's files. A feed shows the preview, and a click opens the whole file.

import { ownPath } from "../ui/addresses.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

const BASE_83 =
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz#$%*+,-.:;=?@[]^_{|}~";

export function attachment(file) {
  const { url, preview_url, content_type, width, height, alt } = file;
  const src = ownPath(url);
  if (!src) return h("a.outlined", { href: url, rel: "noreferrer" }, alt || "Attachment");
  if (content_type?.startsWith("video/")) {
    const poster = preview_url && ownPath(preview_url);
    return h("video.media", { src, poster, width, height, controls: true, "aria-label": alt });
  }
  const onclick = () => openDialog("Picture", h("img.whole", { src, alt }));
  return button("picture", { title: "Open the picture", onclick }, still(file));
}

export function still({ url, preview_url, placeholder, width, height, alt }) {
  const src = ownPath(preview_url ?? url);
  if (!src) return null;
  const image = h("img.media", { loading: "lazy", src, width, height, alt });
  if (placeholder) image.style.backgroundColor = averageColour(placeholder);
  return image;
}

// The third to the sixth character of a BlurHash hold the picture's average colour.
function averageColour(blurHash) {
  const rgb = [...blurHash.slice(2, 6)].reduce(
    (sum, digit) => sum * 83 + BASE_83.indexOf(digit),
    0,
  );
  return `#${rgb.toString(16).padStart(6, "0")}`;
}
