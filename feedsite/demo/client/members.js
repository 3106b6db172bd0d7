// Replaces an app's own backend in the demo. A real backend knows its users and signs their tokens.

import { Api } from "./api.js";
import { send } from "./http.js";

export const { items: members } = await send("/demo/members");

export const isMember = (id) => members.some((member) => member.id === id);

export async function signIn(id) {
  const { token } = await send(`/demo/members/${id}/tokens`, { method: "POST" });
  return new Api(id, token);
}
