import { Caller, type CallOptions } from "./calls.js";
import { Operations } from "./generated/operations.js";
import type { UploadRequest } from "./generated/types.js";
import { LiveStream, type StreamOptions } from "./stream.js";
import type { Token } from "./tokens.js";
import { type ClientOptions } from "./transport.js";
export interface UploadOptions extends CallOptions {
    /** Describes the file to those who cannot see it. */
    alt?: string | null;
    /** By default the blob's own `type`. */
    content_type?: UploadRequest["content_type"];
}
/**
 * A client for one site and one credential.
 *
 * ```ts
 * const site = new Feedsite({ url: "http://localhost:8000", token: serverKey });
 * await site.as("asha").publish({ content: "Hello" });
 * for await (const post of site.as("ben").getFeed()) console.log(post.content);
 * ```
 */
export declare class Feedsite extends Operations {
    #private;
    protected caller: Caller;
    constructor(options: ClientOptions);
    /** The same client, acting as any account with the server key, or as a group with an admin's token. */
    as(accountId: string): Feedsite;
    /** A client with the same options that has only this credential. */
    withToken(token: Token): Feedsite;
    /** Uploads a picture or a video, and returns the id to publish in `media_ids`. */
    upload(file: Blob | Uint8Array | ArrayBuffer, options?: UploadOptions): Promise<string>;
    /**
     * Sends the bytes of an upload to a site that keeps files on its own disk. `upload` is simpler,
     * and works with a bucket too.
     *
     * `PUT /uploads/{token}`
     */
    uploadFile(token: string, file: Blob, options?: CallOptions): Promise<void>;
    /**
     * New posts, the unread count and changes to watched posts, as they happen. It connects when
     * the loop starts, and again whenever the connection is lost.
     *
     * `GET /v1/me/stream`
     */
    stream(options?: StreamOptions): LiveStream;
}
