var _a;
import { Caller } from "./calls.js";
import { InvalidError } from "./errors.js";
import { Operations } from "./generated/operations.js";
import { segment } from "./ids.js";
import { LiveStream } from "./stream.js";
import { Transport } from "./transport.js";
/**
 * A client for one site and one credential.
 *
 * ```ts
 * const site = new Feedsite({ url: "http://localhost:8000", token: serverKey });
 * await site.as("asha").publish({ content: "Hello" });
 * for await (const post of site.as("ben").getFeed()) console.log(post.content);
 * ```
 */
export class Feedsite extends Operations {
    caller;
    constructor(options) {
        super();
        this.caller = new Caller(new Transport(options));
    }
    /** The same client, acting as any account with the server key, or as a group with an admin's token. */
    as(accountId) {
        return this.#with(new Caller(this.caller.transport, { "Feedsite-Account": segment(accountId) }));
    }
    /** A client with the same options that has only this credential. */
    withToken(token) {
        return this.#with(new Caller(this.caller.transport.withToken(token)));
    }
    /** Uploads a picture or a video, and returns the id to publish in `media_ids`. */
    async upload(file, options = {}) {
        const blob = "size" in file ? file : new Blob([file]);
        if (!options.content_type && !blob.type) {
            const detail = "The file has no `type`. Pass `content_type`.";
            throw new InvalidError({
                status: 0,
                code: "media_type_unsupported",
                detail,
                field: "content_type",
            });
        }
        const { media_id, upload } = await this.beginUpload({
            ...options,
            // The server refuses any other type, and names those that it takes.
            content_type: options.content_type ?? blob.type,
            size: blob.size,
        });
        await this.#sendFile(upload, blob, options);
        return media_id;
    }
    /**
     * Sends the bytes of an upload to a site that keeps files on its own disk. `upload` is simpler,
     * and works with a bucket too.
     *
     * `PUT /uploads/{token}`
     */
    async uploadFile(token, file, options = {}) {
        const url = `${this.caller.transport.url}/uploads/${segment(token)}`;
        await this.#sendFile({ method: "PUT", url, headers: {} }, file, options);
    }
    /**
     * New posts, the unread count and changes to watched posts, as they happen. It connects when
     * the loop starts, and again whenever the connection is lost.
     *
     * `GET /v1/me/stream`
     */
    stream(options = {}) {
        return new LiveStream(this.caller, options);
    }
    #with(caller) {
        const client = new _a({ url: caller.transport.url });
        client.caller = caller;
        return client;
    }
    #sendFile(target, body, options) {
        const { signal, timeoutMs = 0 } = options;
        const request = { ...target, body, isPublic: true, signal, timeoutMs };
        return this.caller.transport.send(request, (response) => response.text());
    }
}
_a = Feedsite;
