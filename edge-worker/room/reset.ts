// A reset voids every ticket, called or not. Passes stay valid. The waiting page tells its visitor
// what happened and joins again, and admission/join.ts then gives them a new ticket.
import type { CalledPlaces } from "./called-places.ts";
import type { RoomState } from "./state.ts";

/** Everyone who has not been admitted is counted as lapsed, and the line is empty. */
export function resetLine(state: RoomState, calledPlaces: CalledPlaces): void {
  calledPlaces.clear();
  state.totals.lapsed = state.issued - state.totals.admitted;
  state.called = state.issued;
  state.noShowsCountedThrough = state.issued;
  state.lapsedThrough = state.issued;
  state.voidThrough = state.issued;
  state.expected = 0;
  state.extraCalls = 0;
  state.earlyAfter = null;
}
