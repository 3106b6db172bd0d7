// What the viewer does to accounts. Each action ends by reading what it changed into the store.

import { setPrivate } from "./backend.js";
import { api, myId } from "./session.js";
import { announce, rememberProfiles, store } from "./store.js";

const MOST_IDS = 100;

export async function refreshProfiles(ids) {
  const unique = [...new Set(ids)].slice(0, MOST_IDS);
  if (unique.length) rememberProfiles((await api.getAccounts({ ids: unique })).items);
}

export const loadProfiles = (ids) => refreshProfiles(ids.filter((id) => !store.profiles.has(id)));

async function changeTie(id, call) {
  await call;
  await refreshProfiles([id, myId]);
}

export const setFollowing = (id, on) => changeTie(id, on ? api.follow(id) : api.unfollow(id));

export const setMuting = (id, on) => changeTie(id, on ? api.mute(id) : api.unmute(id));

export const setBlocking = (id, on) => changeTie(id, on ? api.block(id) : api.unblock(id));

/** `ownerId` is the viewer, or a group of which the viewer is an admin. */
export const actingAs = (ownerId) => (ownerId === myId ? api : api.as(ownerId));

export async function answerRequest({ ownerId, askerId, accept }) {
  const owner = actingAs(ownerId);
  await (accept ? owner.acceptFollowRequest(askerId) : owner.rejectFollowRequest(askerId));
  announce("requests");
  await refreshProfiles([ownerId, askerId]);
}

export async function setOwnPrivacy(on) {
  await setPrivate(myId, on);
  announce("requests");
  await refreshProfiles([myId]);
}
