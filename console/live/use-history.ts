import { useEffect, useState } from "preact/hooks";
import type { HISTORY_SECONDS, HistoryPoint } from "../../contracts/messages/admitter.ts";
import { useSession } from "../api/session.ts";
import { repeat } from "../api/use-polled.ts";

export const KEPT_SECONDS: typeof HISTORY_SECONDS = 1800;

/** Loads the admitter's history and then each new point. The points survive its restart. */
export function useHistory(): HistoryPoint[] {
  const { client } = useSession();
  const [history, setHistory] = useState<HistoryPoint[]>([]);

  useEffect(() => {
    let afterMs = 0;
    return repeat(1000, async () => {
      // A failure is ignored here, because the top bar already shows that the admitter is down.
      const { points } = await client
        .get<{ points: HistoryPoint[] }>(`v1/history?afterMs=${afterMs}`)
        .catch(() => ({ points: [] }));
      afterMs = points.at(-1)?.atMs ?? afterMs;
      setHistory((before) => [...before, ...points].slice(-KEPT_SECONDS));
    });
  }, [client]);
  return history;
}
