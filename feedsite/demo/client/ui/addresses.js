// The addresses of screens and files.

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

export const accountAddress = (id) => `#/accounts/${encodeURIComponent(id)}`;

export const postAddress = (id) => `#/posts/${id}`;

export const tagAddress = (tag) => `#/explore/tags/${encodeURIComponent(tag)}`;

export const searchAddress = (kind, query) =>
  `#/explore/search/${kind}/${encodeURIComponent(query)}`;

export const currentAddress = () => location.hash || "#/";

/**
 * The path of one of the site's own URLs, or null. Those of uploads and files name 127.0.0.1, which
 * is another origin for a page opened as localhost.
 */
export function ownPath(url) {
  const { hostname, pathname, search } = new URL(url);
  return LOOPBACK.includes(hostname) ? pathname + search : null;
}
