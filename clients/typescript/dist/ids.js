// Encodes ids so that none can name another path or another account. Percent-encoding is not
// enough: the server reads `%2F` as a slash, and `fetch` removes the segments `.` and `..`.
import { InvalidError } from "./errors.js";
const DOT_SEGMENT = /(^|\/)\.\.?(\/|$)/;
const LONE_SURROGATE = /\p{Surrogate}/u;
const CALL_ON_A_POST = /\/(replies|likes|takedown)\n?$/;
/** An id or a name as one segment of a path. */
export function segment(id) {
    if (checked(id).includes("/"))
        refuse(id, "it has a slash");
    return encodeURIComponent(id);
}
/** A post's id in a path. An `ext:` id may have slashes. */
export function postSegment(id) {
    if (!checked(id).startsWith("ext:"))
        return segment(id);
    if (CALL_ON_A_POST.test(id))
        refuse(id, "it ends like another call. Use the post's own id");
    return encodeURIComponent(id);
}
/** A tag in a path. It may have slashes, since no other call is under a tag's path. */
export function tagSegment(tag) {
    return encodeURIComponent(checked(tag));
}
/** The value of a query parameter that is a list. */
export function commaSeparated(values) {
    for (const value of values) {
        if (String(value).includes(","))
            refuse(value, "an entry of a list cannot have a comma");
    }
    return values.join(",");
}
function checked(id) {
    if (typeof id !== "string" || !id)
        refuse(id, "it must be a string that is not empty");
    if (LONE_SURROGATE.test(id))
        refuse(id, "it has a lone surrogate");
    if (DOT_SEGMENT.test(id))
        refuse(id, "a path cannot hold `.` or `..`");
    return id;
}
function refuse(id, reason) {
    const detail = `${JSON.stringify(id)} cannot be sent as an id: ${reason}.`;
    throw new InvalidError({ status: 0, code: "invalid_id", detail });
}
