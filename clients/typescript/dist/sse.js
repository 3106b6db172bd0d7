// Reads server-sent events. `EventSource` cannot send `Authorization`.
import { connectionFailed, timedOut } from "./errors.js";
import { onAbort } from "./waiting.js";
/** Yields events until the signal aborts or the connection fails. Its end is a failure too. */
export async function* serverSentEvents(response, silenceMs, signal) {
    if (!response.body)
        throw connectionFailed("The stream has no body.");
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    // `cancel` rejects if the connection has failed, which a read reports too.
    const disconnect = () => reader.cancel().catch(() => { });
    const forget = onAbort(signal, disconnect);
    let rest = "";
    try {
        for (;;) {
            rest += decoder.decode(await nextChunk(reader, silenceMs), { stream: true });
            const blocks = rest.split("\n\n");
            rest = blocks.pop() ?? "";
            for (const block of blocks) {
                signal.throwIfAborted();
                yield Object.fromEntries(block.split("\n").map((line) => line.split(/: ?(.*)/s, 2)));
            }
        }
    }
    finally {
        forget();
        disconnect();
    }
}
function nextChunk(reader, silenceMs) {
    let timer;
    const chunk = new Promise((resolve, reject) => {
        timer = setTimeout(() => reject(timedOut(silenceMs)), silenceMs);
        reader.read().then(({ value }) => (value ? resolve(value) : reject(connectionFailed("The stream ended."))), (cause) => reject(connectionFailed(cause)));
    });
    return chunk.finally(() => clearTimeout(timer));
}
