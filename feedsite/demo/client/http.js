// Sends requests, and turns error responses into errors that can be shown.

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

export async function send(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The site cannot be reached.");
  });
  const body = await response.json().catch(() => null);
  if (!response.ok) throw new Error(body?.detail ?? `The site answered ${response.status}.`);
  return body;
}

/**
 * The path of one of the site's own URLs, or null. They name 127.0.0.1, which is another origin
 * for a page opened as localhost.
 */
export function ownPath(url) {
  const { hostname, pathname } = new URL(url);
  return LOOPBACK.includes(hostname) ? pathname : null;
}
