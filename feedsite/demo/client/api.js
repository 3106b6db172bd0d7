// The public API, as one account. This is all that an app's own client would need.

import { ownPath, send } from "./http.js";

const segment = encodeURIComponent;

export class Api {
  #token;

  constructor(accountId, token) {
    this.accountId = accountId;
    this.#token = token;
  }

  feed = (query) => this.#get("/me/feed", query);
  countNew = (since) => this.#get("/me/feed/new", { since });
  post = (id) => this.#get(`/posts/${id}`);
  replies = (id, cursor) => this.#get(`/posts/${id}/replies`, { cursor });
  profile = (id) => this.#get(`/accounts/${segment(id)}`);
  profiles = (ids) => this.#get("/accounts", { ids });
  timeline = (id, cursor) => this.#get(`/accounts/${segment(id)}/posts`, { cursor });
  following = (id) => this.#get(`/accounts/${segment(id)}/following`);

  deletePost = (id) => this.#call("DELETE", `/posts/${id}`);
  report = (target, reason) => this.#call("POST", "/reports", { ...target, reason });

  /** Puts a post or an account on one of the viewer's lists, such as `likes`, or takes it off. */
  set = (list, id, on) => this.#call(on ? "PUT" : "DELETE", `/me/${list}/${segment(id)}`);

  async publish(draft) {
    const { post_id } = await this.#call("POST", "/me/feed", draft);
    return this.post(post_id);
  }

  async upload(file, alt) {
    const wanted = { content_type: file.type, size: file.size, alt };
    const { media_id, upload } = await this.#call("POST", "/media", wanted);
    const { url, method, headers } = upload;
    await send(ownPath(url) ?? url, { method, headers, body: file });
    return media_id;
  }

  #get(path, query = {}) {
    const given = Object.entries(query).filter(([, value]) => value);
    return this.#call("GET", `${path}?${new URLSearchParams(given)}`);
  }

  #call(method, path, body) {
    const headers = { Authorization: `Bearer ${this.#token}`, "Content-Type": "application/json" };
    return send(`/v1${path}`, { method, headers, body: JSON.stringify(body) });
  }
}
