export function paged(first, fetchPage, isLast) {
    async function* pages() {
        let page = await first;
        yield page;
        while (page.next !== null && !isLast(page)) {
            page = await fetchPage(page.next);
            yield page;
        }
    }
    async function* items() {
        for await (const page of pages())
            yield* page.items;
    }
    return Object.assign(first, { pages, [Symbol.asyncIterator]: items });
}
