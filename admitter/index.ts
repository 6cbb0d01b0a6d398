export { startAdmitter } from "./start.ts";
export { reportFromFolder } from "./event-report/build.ts";
export { reportCsv } from "./event-report/csv.ts";
export { reportHtml } from "./event-report/html.ts";

// The simulator runs these parts of the admitter, none of which does I/O.
export { Fleet } from "./fleet/fleet.ts";
export { grantShare } from "./fleet/shares.ts";
export { addRoutes } from "./fleet/route-totals.ts";
export { addTotals, NO_TOTALS } from "./fleet/totals.ts";
export { p99Ms } from "./law/histogram.ts";
export { policyFrom, type SignalReading } from "./law/inputs.ts";
export { decide, type Decision } from "./law/law.ts";
export { initialState } from "./law/state.ts";
export { addLists, clamp, mean, pushNewest, sum, sumOf } from "./numbers.ts";
export { roomDemand, splitRate } from "./rooms/split.ts";
export { windowSeconds } from "./signals/prometheus.ts";
