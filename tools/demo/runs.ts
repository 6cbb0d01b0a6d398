// The same crowd, played twice.
import { join } from "node:path";
import { readEvents, readPayments, readSettledPayments } from "../shared/api.ts";
import { generateLoad } from "../rehearsal/load-generator.ts";
import { describeProgress } from "../rehearsal/report.ts";
import type { Summary } from "../rehearsal/load-stats.ts";
import { freePort, urlOf } from "../programs/ports.ts";
import type { Payment } from "../demo-shop/payments.ts";
import { stackSecrets } from "../stack/data-folder.ts";
import { startServe } from "../stack/serve.ts";
import { type StackOptions, startStack } from "../stack/stack.ts";
import { readUntil } from "../shared/wait.ts";
import type { Giveaway } from "./giveaway.ts";

export const PROTECTED_FOLDER = "protected";
const DRAIN_SECONDS = 90;
const PROGRESS_EVERY_SECONDS = 3;

export interface Stage extends Pick<StackOptions, "config"> {
  giveaway: Giveaway;
  folder: string;
  say: (line: string) => void;
  signal: AbortSignal;
}

export interface Run {
  crowd: Summary;
  payments: Payment[];
  /** The sum of the rewards that checkouts were told of. */
  granted: number;
  /** The sum of the rewards in the ledger's events. Absent without a ledger. */
  booked?: number;
}

function play(url: string, { giveaway, say, signal }: Stage): Promise<Summary> {
  return generateLoad({
    ...giveaway.crowd,
    url,
    drainSeconds: DRAIN_SECONDS,
    signal,
    onSecond: (progress) => {
      if (progress.second % PROGRESS_EVERY_SECONDS === 0) say(describeProgress(progress));
    },
  }).finally(() => signal.throwIfAborted());
}

function sumOf(amounts: (number | undefined)[]): number {
  return amounts.reduce((sum: number, amount = 0) => sum + amount, 0);
}

export async function runUnprotected(stage: Stage): Promise<Run> {
  const { config, giveaway, signal } = stage;
  const dataDir = join(stage.folder, "unprotected");
  const { values: secrets, token } = stackSecrets(dataDir, {});
  const port = await freePort();
  const args = ["--config", config, "--data", dataDir, "--capacity", String(giveaway.capacity)];
  const shop = await startServe({
    name: "shop",
    port,
    args: [...args, "--unprotected"],
    secrets,
    signal,
  });
  try {
    const crowd = await play(urlOf(port), stage);
    const payments = await readPayments({ url: urlOf(port), token });
    return { crowd, payments, granted: sumOf(payments.map((it) => it.rewardAmount)) };
  } finally {
    await shop.stop();
  }
}

export async function runProtected(stage: Stage): Promise<Run> {
  const { config, giveaway, signal } = stage;
  const dataDir = join(stage.folder, PROTECTED_FOLDER);
  const shopCapacity = giveaway.capacity;
  const stack = await startStack({
    config,
    dataDir,
    shopCapacity,
    signal,
    onCrash: stage.say,
  });
  try {
    const {
      urls,
      secrets: { token },
    } = stack;
    const crowd = await play(urls.edge, stage);

    const payments = await readSettledPayments({ url: urls.backend, token }, signal);
    const granted = sumOf(payments.map((it) => it.rewardAmount));
    async function readBooked(): Promise<number> {
      const events = await readEvents({ url: urls.ledger, token });
      const grants = events.filter((event) => event.type === "RewardGrantedEvent");
      return sumOf(grants.map((event) => event.reward_amount));
    }
    // The ledger books a moment behind Redis.
    const booked = await readUntil(readBooked, (sum) => sum >= granted, { signal });
    return { crowd, payments, granted, booked };
  } finally {
    await stack.stop();
  }
}
