/** A user token, the server key, or a function that returns a fresh user token. */
export type Token = string | (() => string | Promise<string>);

/** Holds the present token, so that concurrent calls share one refresh. */
export class TokenCache {
  readonly #source: Token | undefined;
  #present: Promise<string | undefined> | undefined;

  constructor(source: Token | undefined) {
    this.#source = source;
  }

  get(): Promise<string | undefined> {
    if (!this.#present) {
      const token = this.#load();
      this.#present = token;
      token.catch(() => this.discard(token));
    }
    return this.#present;
  }

  /** Forgets a result of `get`, unless it has been replaced. Returns whether another can be had. */
  discard(token: Promise<string | undefined>): boolean {
    if (this.#present === token) this.#present = undefined;
    return typeof this.#source === "function";
  }

  async #load(): Promise<string | undefined> {
    const source = this.#source;
    return typeof source === "function" ? source() : source;
  }
}
