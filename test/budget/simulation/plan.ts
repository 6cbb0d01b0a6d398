// What a seed chooses: the deployment, the campaign, and which faults may strike.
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

export function planFor(dice) {
  const kind = dice.pick(WEIGHTED);
  const { faults, ...demands } = KINDS[kind];
  const replicas = dice.between(1, 2);
  const groups = dice.chance(0.4) ? [...faults, OPERATIONS] : faults;
  return {
    kind,
    ...demands,
    replicas,
    minReplicas: kind === "full WAIT" ? replicas : dice.pick([0, 0, undefined, undefined, 1]),
    sidecars: dice.between(1, 3),
    ledgers: dice.pick([1, 2, 2]),
    hasPause: dice.chance(0.3),
    purchases: dice.between(8, 20),
    /** Enough of them take Redis past its retry window, or a ledger past its patience. */
    leapsMs: Array.from({ length: dice.between(0, 3) }, () => dice.pick([1100, 1100, 31_000])),
    weather: {
      loss: dice.pick([0, 0.02, 0.1]),
      slow: dice.pick([0, 0.01, 0.05]),
      staleSentinel: dice.pick([0, 0.5]),
    },
    faults: Array.from({ length: dice.between(2, 8) }, () =>
      dice.pick(Object.entries(dice.pick(groups))),
    ),
  };
}

export function rulesFor(dice) {
  return campaignSchema.parse({
    currency: "JPY",
    budget: dice.between(1000, 3500),
    cashback: "20%",
    maxUnbooked: dice.pick([300, 800, 2000]),
    maxPerUser: dice.pick([undefined, 400, 1200]),
    lottery: dice.pick([undefined, { oneIn: 4, max: 800 }]),
    creditAfter: dice.pick(["0s", "500ms"]),
    retryWindow: dice.pick(["1s", "15m"]),
  });
}
