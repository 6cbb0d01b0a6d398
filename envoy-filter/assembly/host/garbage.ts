// The collector does not see local variables, so it may run only at the very end of a callback.
// In return, no function pays for keeping its variables in view.

const LEAST_CALLS_BETWEEN = 128;
const MOST_TEXT_BETWEEN = 256 * 1024;

let calls = 0;
let characters = 0;

/** Text is all that a client can make large. */
export function noteNewText(length: i32): void {
  characters += length;
}

/** Call it last in each callback that allocates. A run visits every open request. */
export function collectGarbageIfDue(openRequests: i32): void {
  if (++calls < LEAST_CALLS_BETWEEN + openRequests / 4 && characters < MOST_TEXT_BETWEEN) return;
  __collect();
  calls = 0;
  characters = 0;
}
