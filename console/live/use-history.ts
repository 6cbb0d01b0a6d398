import { useEffect, useState } from "preact/hooks";
import type { HISTORY_SECONDS, HistoryPoint } from "../../contracts/messages/admitter.ts";
import { useSession } from "../api/session.ts";
import { repeat } from "../api/use-polled.ts";

export const KEPT_SECONDS: typeof HISTORY_SECONDS = 1800;

/** The admitter's history, then each new point. What is here outlives a restart of the admitter. */
export function useHistory(): HistoryPoint[] {
  const { client } = useSession();
  const [history, setHistory] = useState<HistoryPoint[]>([]);

  useEffect(() => {
    let afterMs = 0;
    return repeat(1000, async () => {
      // The top bar reports an admitter that does not answer.
      const { points } = await client
        .get<{ points: HistoryPoint[] }>(`v1/history?afterMs=${afterMs}`)
        .catch(() => ({ points: [] }));
      afterMs = points.at(-1)?.atMs ?? afterMs;
      setHistory((before) => [...before, ...points].slice(-KEPT_SECONDS));
    });
  }, [client]);
  return history;
}
