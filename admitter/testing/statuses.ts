// An admitter's status and samples, written by hand for tests that run on a virtual clock.
const NO_TOTALS = { joined: 0, admitted: 0, lapsed: 0, walkedIn: 0, bypassed: 0 };

export function statusAt(atMs, { room = {}, campaign = {}, ...rest } = {}) {
  const now = new Date(atMs).toISOString();
  const money = { currency: "USD", budget: 100_000, granted: 0, stranded: 0, remaining: 100_000 };
  const latest = { status: "open", ...money, exhaustsAt: null, ...campaign };
  const open = { name: "sale", state: "open", heldBy: null, override: null, problem: null };
  return {
    now,
    configVersion: "v1",
    configProblems: [],
    decision: { cause: "latency", reason: "P99 is high", brakeUnitsPerSecond: null },
    latency: { p99Ms: 20, targetMs: 40, health: "ok" },
    traffic: { core: 1, checkout: 2, browse: 7, shed: 0 },
    rooms: [{ ...open, waiting: 0, admitPerSecond: 5, reason: "P99 is high", worker: {}, ...room }],
    campaigns: [{ name: "giveaway", latest, lastSeenAt: now, problem: null }],
    signals: [],
    services: [],
    fleet: [{}],
    ...rest,
  };
}

export function sampleAt(
  atMs,
  { totals = {}, waitCounts = {}, p99Ms = 20, latencyP99Ms = 40, ...changes } = {},
) {
  const counts = { ...NO_TOTALS, ...totals };
  const waiting = counts.joined - counts.admitted - counts.lapsed;
  const report = { totals: counts, waiting, lanes: { main: { ...counts, waiting, waitCounts } } };
  return {
    status: statusAt(atMs, changes),
    config: {
      rooms: { sale: { admitPerSecond: { min: 1, max: 100 } } },
      targets: { latencyP99Ms },
    },
    p99Ms,
    reports: new Map([["sale", { report, atMs }]]),
  };
}
