// What an app's own backend does: it knows the users and groups, signs tokens and changes accounts.

async function ask(method, path) {
  const response = await fetch(`/demo/${path}`, { method });
  if (!response.ok) throw new Error(`The demo's backend answered ${response.status}.`);
  return response.json();
}

export const { items: members } = await ask("GET", "members");

export const isMember = (id) => members.some((member) => member.id === id);

export const listGroupIds = async () => (await ask("GET", "groups")).items;

export const issueToken = async (id) => (await ask("POST", `members/${id}/tokens`)).token;

export const setPrivate = (id, on) => ask(on ? "PUT" : "DELETE", `members/${id}/private`);
