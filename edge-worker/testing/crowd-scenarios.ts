// The crowds behind the line's targets, each with its measurement. Tests run them small, and
// `npm run bench -- edge/crowds` runs them at full size.
import type { Random } from "../../tools/shared/random.ts";
import { median } from "../../tools/shared/statistics.ts";
import { type Plan, simulateCrowd, type Visitor } from "./crowd.ts";

const many = (length: number, planOf: (index: number) => Plan): Plan[] =>
  Array.from({ length }, (_, index) => planOf(index));
const mean = (values: number[]): number => values.reduce((sum, it) => sum + it, 0) / values.length;
const ownAddress = (index: number): string => `2001:db8:${index >> 16}:${index & 0xffff}`;
const atRate = (fixed: number): object => ({ admitPerSecond: { fixed } });
const admissionTimes = (visitors: Visitor[]): number[] =>
  visitors.flatMap(({ admittedAt }) => admittedAt ?? []);

export interface AbandonedTickets {
  seed: number;
  abandoned: number;
  live: number;
  /** How long the holders of the abandoned tickets poll. The live visitors join as they leave. */
  pollSeconds: number;
}

/** Live visitors behind abandoned tickets, at 20 admissions a second. */
export function behindAbandonedTickets({ seed, abandoned, live, pollSeconds }: AbandonedTickets): {
  firstInSeconds: number;
  /** From the first live admission to the last. */
  shareOfRate: number;
  /** The longest time by which a visitor got in before someone who had joined earlier. */
  worstOvertakingSeconds: number;
} {
  const rate = 20;
  const { visitors } = simulateCrowd({
    seed,
    room: atRate(rate),
    plans: () => [
      ...many(abandoned, () => ({ arrivesAt: 0, leavesAt: pollSeconds })),
      ...many(live, (index) => ({ arrivesAt: pollSeconds + 0.25 + index / 500 })),
    ],
  });
  const times = visitors.slice(abandoned).map(({ admittedAt = Infinity }) => admittedAt);
  let latest = 0;
  let worstOvertakingSeconds = 0;
  for (const at of times) {
    worstOvertakingSeconds = Math.max(worstOvertakingSeconds, latest - at);
    latest = Math.max(latest, at);
  }
  const first = Math.min(...times);
  return {
    firstInSeconds: first - pollSeconds,
    shareOfRate: live / (latest - first) / rate,
    worstOvertakingSeconds,
  };
}

export interface LeavingCrowd {
  seed: number;
  /** About this share of the crowd leaves before its turn. */
  abandonment: number;
  /** `at once` is within 20 s of joining. `gradually` is at a constant rate throughout the wait. */
  leaving: "at once" | "gradually";
  /** `burst` is within 10 s. `steady` is over 10 minutes. */
  arriving: "burst" | "steady";
  rate: number;
}

/** The crowd is large enough that those who stay keep the room busy for this long. */
const BUSY_SECONDS = 900;

function leavingPlans(
  { abandonment, leaving, arriving, rate }: LeavingCrowd,
  random: Random,
): Plan[] {
  const size = Math.round((rate * BUSY_SECONDS) / (1 - abandonment));
  const arrivalSeconds = arriving === "burst" ? 10 : 600;
  // The typical wait is a part of the busy time, and smaller when arrivals are spread out.
  const typicalWait = BUSY_SECONDS * (arriving === "burst" ? 0.6 : 0.25);
  const meanPatience = typicalWait / -Math.log(1 - abandonment);
  return many(size, (index) => {
    const arrivesAt = (index / size) * arrivalSeconds;
    if (abandonment === 0) return { arrivesAt };
    if (leaving === "gradually")
      return { arrivesAt, leavesAt: arrivesAt - meanPatience * Math.log(1 - random()) };
    return { arrivesAt, leavesAt: random() < abandonment ? arrivesAt + random() * 20 : Infinity };
  });
}

/** The share of a visitor's wait during which the range on their screen held their real wait. */
function shareOfWaitInRange({ ranges, admittedAt = Infinity }: Visitor): number {
  let right = 0;
  for (const [index, { shownAt, earliest, latest }] of ranges.entries()) {
    if (earliest <= admittedAt && admittedAt <= latest)
      right += (ranges[index + 1]?.shownAt ?? admittedAt) - shownAt;
  }
  return right / (admittedAt - (ranges[0]?.shownAt ?? 0));
}

function medianWidthOf(ranges: Visitor["ranges"]): number {
  return median(
    ranges.map(
      ({ shownAt, earliest, latest }) => (latest - shownAt) / Math.max(1, earliest - shownAt),
    ),
  );
}

/** How well the shown ranges held, for the visitors who waited and got in. */
export function estimatesInLeavingCrowd(crowd: LeavingCrowd): {
  abandoned: number;
  /** The share of visitors whose real wait was within the first range that they saw. */
  firstRangeHeld: number;
  /** The same share, at a moment of the wait that is picked at random. */
  anyRangeHeld: number;
  /** The median of the high end over the low end, among ranges that start at a minute or more. */
  medianWidth: number;
  /** The same median among the first ranges alone, however soon they start. */
  firstWidth: number;
} {
  const { seed, rate } = crowd;
  const { visitors } = simulateCrowd({
    seed,
    room: atRate(rate),
    plans: (random) => leavingPlans(crowd, random),
  });
  const waited = visitors.filter(
    ({ admittedAt, ranges }) => admittedAt !== undefined && ranges.length > 0,
  );
  const longRanges = waited.flatMap(({ ranges }) =>
    ranges.filter(({ shownAt, earliest }) => earliest - shownAt >= 60),
  );
  return {
    abandoned: 1 - admissionTimes(visitors).length / visitors.length,
    firstRangeHeld: mean(
      waited.map((it) => shareOfWaitInRange({ ...it, ranges: it.ranges.slice(0, 1) })),
    ),
    anyRangeHeld: mean(waited.map(shareOfWaitInRange)),
    medianWidth: medianWidthOf(longRanges),
    firstWidth: medianWidthOf(waited.flatMap(({ ranges }) => ranges.slice(0, 1))),
  };
}

export interface Hoarder {
  seed: number;
  /** It takes 1,000 tickets before anyone else, or joins all the time, or walks in all the time. */
  tactic: "joins first" | "keeps joining" | "drops cookies";
  honest: number;
  /** The share of the honest crowd that leaves right after joining. */
  abandonment: number;
}

/** One address against an honest crowd, under the default config. */
export function hoarderAgainstCrowd({ seed, tactic, honest, abandonment }: Hoarder): {
  /** Both are counted from the first honest arrival until the last honest visitor is in. */
  hoarderAdmissions: number;
  allAdmissions: number;
} {
  const address = "192.0.2.1";
  // A client that drops cookies gets in only while the room is open, so its crowd barely fills it.
  const honestPerSecond = (tactic === "drops cookies" ? 9 : 30) / (1 - abandonment);
  const seconds = honest / honestPerSecond;
  const hoarderPlans = {
    "joins first": () => many(1000, () => ({ arrivesAt: 0, address })),
    "keeps joining": () => many(10 * seconds, (index) => ({ arrivesAt: index / 10, address })),
    "drops cookies": () =>
      many(100 * seconds, (index) => ({ arrivesAt: index / 100, address, dropsCookies: true })),
  };
  const { visitors } = simulateCrowd({
    seed,
    room: {},
    plans: (random) => [
      ...hoarderPlans[tactic](),
      ...many(honest, (index) => {
        const arrivesAt = 1 + random() * seconds;
        return {
          arrivesAt,
          address: ownAddress(index),
          leavesAt: random() < abandonment ? arrivesAt : Infinity,
        };
      }),
    ],
  });
  const others = visitors.filter((visitor) => visitor.address !== address);
  const from = others.reduce((least, { arrivesAt }) => Math.min(least, arrivesAt), Infinity);
  const until = Math.max(...admissionTimes(others));
  const during = visitors.filter(
    ({ admittedAt = Infinity }) => from <= admittedAt && admittedAt <= until,
  );
  return {
    hoarderAdmissions: during.filter((visitor) => visitor.address === address).length,
    allAdmissions: during.length,
  };
}

export interface Carrier {
  seed: number;
  size: number;
  addresses: number;
  /** The n-th busiest address has a part of the carrier's visitors in proportion to 1 / n^skew. */
  skew: number;
}

/** An honest crowd that arrives in a minute, with 30% behind a carrier's shared addresses. */
export function carrierInCrowd({ seed, size, addresses, skew }: Carrier): {
  /** Their mean wait, against that of the same visitors in a run where each has an address. */
  extraWait: number;
  inOverflow: number;
  notAdmitted: number;
} {
  let total = 0;
  const cumulative = Array.from(
    { length: addresses },
    (_, index) => (total += (index + 1) ** -skew),
  );
  const isOnCarrier = (index: number): boolean => index % 10 < 3;
  const run = (sharesAddresses: boolean): Visitor[] => {
    const plans = (random: Random): Plan[] =>
      many(size, (index) => {
        const draw = random() * total;
        const isShared = sharesAddresses && isOnCarrier(index);
        const address = isShared
          ? `100.64.0.${cumulative.findIndex((it) => it > draw)}`
          : ownAddress(index);
        return { arrivesAt: random() * 60, address };
      });
    const { visitors } = simulateCrowd({ seed, room: atRate(size / 300), plans });
    return visitors.filter((_, index) => isOnCarrier(index));
  };
  const meanWait = (visitors: Visitor[]): number =>
    mean(
      visitors.flatMap(({ arrivesAt, admittedAt }) =>
        admittedAt === undefined ? [] : admittedAt - arrivesAt,
      ),
    );
  const shared = run(true);
  return {
    extraWait: meanWait(shared) / meanWait(run(false)) - 1,
    inOverflow: shared.filter(({ ticket }) => ticket?.lane !== undefined).length,
    notAdmitted: shared.length - admissionTimes(shared).length,
  };
}
