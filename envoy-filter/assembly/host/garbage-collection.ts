// The collector does not see local variables, so it may run only at the very end of a callback.
// In return, no function pays for keeping its variables in view.

const MIN_CALLS_BETWEEN_RUNS = 128;
const MAX_CHARACTERS_BETWEEN_RUNS = 256 * 1024;

let calls = 0;
let characters = 0;

/** Text is all that a client can make large. */
export function countAllocatedText(length: i32): void {
  characters += length;
}

/** Call it last in each callback that allocates. A run visits every open request. */
export function collectGarbageIfDue(openRequests: i32): void {
  if (
    ++calls < MIN_CALLS_BETWEEN_RUNS + openRequests / 4 &&
    characters < MAX_CHARACTERS_BETWEEN_RUNS
  )
    return;
  __collect();
  calls = 0;
  characters = 0;
}
