const LONGEST_BACKOFF_MS = 30_000;

/** Doubles with each failure. The random part keeps clients from returning all at once. */
export function backoff(firstMs: number, earlierFailures: number): number {
  return Math.min(firstMs * 2 ** earlierFailures, LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
}

/** Calls `listener` when the signal aborts, or now if it has. Returns a function that undoes this. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  signal?.addEventListener("abort", listener);
  return () => signal?.removeEventListener("abort", listener);
}

/** Settles as the promise does, or rejects as soon as the signal aborts. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const forget = onAbort(signal, () => reject(signal.reason));
    promise.then(resolve, reject).finally(forget);
  });
}

export function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  return abortable(elapsed, signal).finally(() => clearTimeout(timer));
}
