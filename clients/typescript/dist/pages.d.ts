export interface Page {
    items: unknown[];
    next: string | null;
}
/** Await it for the first page, or use `for await` for the items of all pages. */
export interface Paged<P extends Page> extends Promise<P>, AsyncIterable<P["items"][number]> {
    /** Each page in turn. The next one is fetched only when it is asked for. */
    pages(): AsyncGenerator<P, void>;
}
export declare function paged<P extends Page>(first: Promise<P>, fetchPage: (cursor: string) => Promise<P>, isLast: (page: P) => boolean): Paged<P>;
