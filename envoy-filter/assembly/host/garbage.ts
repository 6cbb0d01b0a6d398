// The collector does not see local variables, so it may run only at the very end of a callback.
// In return, no function pays for keeping its variables in view.

const LEAST_CALLS_BETWEEN = 16;

let calls = 0;
let pagesAtLastRun = 0;

/** Call it last in each callback that allocates. A run visits every open request. */
export function collectGarbageIfDue(openRequests: i32): void {
  const hasGrown = memory.size() > pagesAtLastRun;
  if (++calls < LEAST_CALLS_BETWEEN + openRequests / 4 && !hasGrown) return;
  __collect();
  calls = 0;
  pagesAtLastRun = memory.size();
}
