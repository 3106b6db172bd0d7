export interface ServerSentEvent {
    event?: string;
    id?: string;
    data?: string;
}
/** Yields events until the signal aborts or the connection fails. Its end is a failure too. */
export declare function serverSentEvents(response: Response, silenceMs: number, signal: AbortSignal): AsyncGenerator<ServerSentEvent, never>;
