// The form for a post, a reply or a quote.

import { Draft } from "../state/drafts.js";
import { publish, showPublished } from "../state/posts.js";
import { draftField, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { attempt } from "../ui/toast.js";
import { pictureField } from "./picture-field.js";

/** `name` names its draft, and `fields` go into each post. */
export function composer({ name, prompt, verb = "Post", fields = {}, hasAudience, onPublished }) {
  const draft = new Draft(name);
  const text = draftField(draft, { rows: 1, "aria-label": prompt, placeholder: prompt });
  const picture = pictureField();
  const audience = hasAudience ? audienceField() : null;

  async function submit() {
    const content = draft.text;
    const chosen = picture.chosen();
    if (!content.trim() && !chosen) return text.focus();
    const post = { ...fields, content, audience: audience?.value };
    const media_ids = chosen ? [await picture.upload(chosen)] : [];
    const id = await publish({ ...post, media_ids }, draft.idempotencyKey).catch((error) => {
      // An earlier attempt arrived though its answer was lost, and the draft has changed since.
      if (error.code === "idempotency_key_reused") draft.renewKey();
      throw error;
    });
    draft.markSent(content);
    picture.markSent(chosen);
    onPublished?.(id);
    attempt(() => showPublished(id));
  }

  const tools = h("div.tools", {}, picture.chooser, audience, h("button.primary", {}, verb));
  return form("composer", submit, text, picture.preview, tools);
}

// The choice is kept as the text is, or a reload would make a draft for followers public.
function audienceField() {
  const choice = new Draft("audience", "public");
  const option = (value, label) => h("option", { value, selected: value === choice.text }, label);
  const onchange = (event) => {
    choice.text = event.target.value;
  };
  return h(
    "select",
    { "aria-label": "Who can see it", onchange },
    option("public", "Everyone"),
    option("followers", "Followers only"),
  );
}
