/** Holds the present token, so that concurrent calls share one refresh. */
export class TokenCache {
    #source;
    #present;
    constructor(source) {
        this.#source = source;
    }
    get() {
        if (!this.#present) {
            const token = this.#load();
            this.#present = token;
            token.catch(() => this.discard(token));
        }
        return this.#present;
    }
    /** Forgets a result of `get`, unless it has been replaced. Returns whether another can be had. */
    discard(token) {
        if (this.#present === token)
            this.#present = undefined;
        return typeof this.#source === "function";
    }
    async #load() {
        const source = this.#source;
        return typeof source === "function" ? source() : source;
    }
}
