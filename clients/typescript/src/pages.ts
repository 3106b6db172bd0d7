export interface Page {
  items: unknown[];
  next: string | null;
}

/** Await it for the first page, or use `for await` for the items of all pages. */
export interface Paged<P extends Page> extends Promise<P>, AsyncIterable<P["items"][number]> {
  /** Each page in turn. The next one is fetched only when it is asked for. */
  pages(): AsyncGenerator<P, void>;
}

export function paged<P extends Page>(
  first: Promise<P>,
  fetchPage: (cursor: string) => Promise<P>,
  isLast: (page: P) => boolean,
): Paged<P> {
  async function* pages(): AsyncGenerator<P, void> {
    let page = await first;
    yield page;
    while (page.next !== null && !isLast(page)) {
      page = await fetchPage(page.next);
      yield page;
    }
  }

  async function* items(): AsyncGenerator<unknown, void> {
    for await (const page of pages()) yield* page.items;
  }

  return Object.assign(first, { pages, [Symbol.asyncIterator]: items });
}
