import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../contracts/errors.ts";

/** Long enough to read an error, after which the page's own figures say how things stand. */
const FAILURE_SHOWN_MS = 10_000;

export interface Task {
  isBusy: boolean;
  /** Why the last run failed. */
  failure: string | null;
  run: (work: () => Promise<void>) => void;
  clearFailure: () => void;
}

/**
 * Tracks an action that the user started. A second click while it runs does nothing. A failure is
 * taken off the screen after a while, but not while `keepsFailure` says that it still applies.
 */
export function useTask({ keepsFailure = false } = {}): Task {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const clearFailure = (): void => setFailure(null);

  useEffect(() => {
    if (failure === null || keepsFailure) return undefined;
    const timer = setTimeout(clearFailure, FAILURE_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [failure, keepsFailure]);

  const run: Task["run"] = (work) => {
    if (isBusy) return;
    setBusy(true);
    clearFailure();
    void work()
      .catch((error: unknown) => setFailure(messageOf(error)))
      .finally(() => setBusy(false));
  };
  return { isBusy, failure, run, clearFailure };
}
