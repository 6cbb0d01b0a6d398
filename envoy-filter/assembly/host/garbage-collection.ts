// With the compiler's "minimal" runtime, the garbage collector runs only when we call it, which
// makes every function cheaper. It does not see local variables, so it may run only at the very end
// of a callback.

const MIN_CALLS_BETWEEN_RUNS = 128;
const MAX_CHARACTERS_BETWEEN_RUNS = 256 * 1024;

let calls = 0;
let characters = 0;

/** Strings are the only allocations whose size a client controls, so their size is counted. */
export function countAllocatedText(length: i32): void {
  characters += length;
}

/**
 * Call it last in each callback that allocates. A collection traverses every open request, so it
 * runs less often when there are many.
 */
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
