import { useState } from "preact/hooks";
import { messageOf } from "../../contracts/errors.ts";

export interface Task {
  isBusy: boolean;
  /** Why the last run failed. */
  failure: string | null;
  run: (work: () => Promise<void>) => void;
  clearFailure: () => void;
}

/** Tracks an action that the user started. A second click while it runs does nothing. */
export function useTask(): Task {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const run: Task["run"] = (work) => {
    if (isBusy) return;
    setBusy(true);
    setFailure(null);
    void work()
      .catch((error: unknown) => setFailure(messageOf(error)))
      .finally(() => setBusy(false));
  };
  return { isBusy, failure, run, clearFailure: () => setFailure(null) };
}
