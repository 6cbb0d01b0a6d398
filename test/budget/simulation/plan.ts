// What a seed chooses: the deployment, the campaign, and which faults may happen.
import { campaignSchema } from "../../../contracts/config/campaigns.ts";
import { AROUND_REDIS, FAILOVERS, LOSSES, ROLLBACKS } from "./faults.ts";
import { OPERATIONS, RECONCILIATION } from "./operators.ts";

/** The milder the kind of history, the more is demanded of it. */
const KINDS = {
  "sound Redis": { strandsNothing: true, losesNothing: true, faults: [AROUND_REDIS] },
  "full WAIT": { losesNothing: true, faults: [AROUND_REDIS, FAILOVERS, FAILOVERS] },
  "lost writes": { faults: [AROUND_REDIS, FAILOVERS, FAILOVERS, LOSSES, RECONCILIATION] },
  "rolled back": { faults: [AROUND_REDIS, FAILOVERS, LOSSES, ROLLBACKS, RECONCILIATION] },
};
const WEIGHTS = { "sound Redis": 1, "full WAIT": 3, "lost writes": 5, "rolled back": 1 };
const WEIGHTED = Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind));

export function planFor(random) {
  const kind = random.pick(WEIGHTED);
  const { faults, ...demands } = KINDS[kind];
  const replicas = random.between(1, 2);
  const groups = random.chance(0.4) ? [...faults, OPERATIONS] : faults;
  return {
    kind,
    ...demands,
    replicas,
    minReplicas: kind === "full WAIT" ? replicas : random.pick([0, 0, undefined, undefined, 1]),
    sidecars: random.between(1, 3),
    ledgers: random.pick([1, 2, 2]),
    hasPause: random.chance(0.3),
    purchases: random.between(8, 20),
    /** Clock jumps, which can end Redis's retry window or the ledger's wait on a deposed master. */
    jumpsMs: Array.from({ length: random.between(0, 3) }, () => random.pick([1100, 1100, 31_000])),
    faultRates: {
      loss: random.pick([0, 0.02, 0.1]),
      slow: random.pick([0, 0.01, 0.05]),
      staleSentinel: random.pick([0, 0.5]),
    },
    faults: Array.from({ length: random.between(2, 8) }, () =>
      random.pick(Object.entries(random.pick(groups))),
    ),
  };
}

export function rulesFor(random) {
  return campaignSchema.parse({
    currency: "JPY",
    budget: random.between(1000, 3500),
    cashback: "20%",
    maxUnbooked: random.pick([300, 800, 2000]),
    maxPerUser: random.pick([undefined, 400, 1200]),
    lottery: random.pick([undefined, { oneIn: 4, max: 800 }]),
    creditAfter: random.pick(["0s", "500ms"]),
    retryWindow: random.pick(["1s", "15m"]),
  });
}
