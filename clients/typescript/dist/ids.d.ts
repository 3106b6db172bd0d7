/** An id or a name as one segment of a path. */
export declare function segment(id: string): string;
/** A post's id in a path. An `ext:` id may have slashes. */
export declare function postSegment(id: string): string;
/** A tag in a path. It may have slashes, since no other call is under a tag's path. */
export declare function tagSegment(tag: string): string;
/** The value of a query parameter that is a list. */
export declare function commaSeparated(values: readonly string[]): string;
