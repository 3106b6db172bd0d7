/** A user token, the server key, or a function that returns a fresh user token. */
export type Token = string | (() => string | Promise<string>);
/** Holds the present token, so that concurrent calls share one refresh. */
export declare class TokenCache {
    #private;
    constructor(source: Token | undefined);
    get(): Promise<string | undefined>;
    /** Forgets a result of `get`, unless it has been replaced. Returns whether another can be had. */
    discard(token: Promise<string | undefined>): boolean;
}
