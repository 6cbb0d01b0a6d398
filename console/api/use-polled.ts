import { useEffect, useState } from "preact/hooks";
import { useSession } from "./session.ts";

export interface Polled<Data> {
  /** The last response. It is kept after a failure, so that the page can show it as old. */
  data?: Data;
  /** When that response was requested, by the browser's clock. */
  requestedAtMs?: number;
  /** Set while the latest call has failed. */
  error?: Error;
  refresh: () => void;
}

type PollResult<Data> = Omit<Polled<Data>, "refresh"> & { path: string };

/** Calls `poll` repeatedly, never twice at once, until the returned function is called. */
export function repeat(everyMs: number, poll: (stopped: AbortSignal) => Promise<void>): () => void {
  const stop = new AbortController();
  const loop = async (): Promise<void> => {
    while (!stop.signal.aborted) {
      await Promise.all([poll(stop.signal), new Promise((wake) => setTimeout(wake, everyMs))]);
    }
  };
  void loop();
  return () => stop.abort();
}

/** Polls a path with GET, and returns the latest response. */
export function usePolled<Data>(path: string, everyMs: number, timeoutMs?: number): Polled<Data> {
  const { client } = useSession();
  const [latest, setLatest] = useState<PollResult<Data>>({ path });
  const [refreshes, setRefreshes] = useState(0);

  useEffect(
    () =>
      repeat(everyMs, async (stopped) => {
        const requestedAtMs = Date.now();
        const result = await client.get<Data>(path, timeoutMs).then(
          (data) => ({ data, requestedAtMs, error: undefined }),
          (error: Error) => ({ error }),
        );
        if (stopped.aborted) return;
        setLatest((before) => ({ ...(before.path === path && before), ...result, path }));
      }),
    [client, path, everyMs, timeoutMs, refreshes],
  );
  return { ...(latest.path === path && latest), refresh: () => setRefreshes((count) => count + 1) };
}
