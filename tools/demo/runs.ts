// Sends the same load to the shop twice: once directly, and once through the whole stack.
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

export interface RunOptions extends Pick<StackOptions, "config"> {
  giveaway: Giveaway;
  folder: string;
  log: (line: string) => void;
  signal: AbortSignal;
}

export interface Run {
  load: Summary;
  payments: Payment[];
  /** The sum of the rewards that checkouts were told of. */
  granted: number;
  /** The sum of the rewards in the ledger's events. Absent without a ledger. */
  booked?: number;
}

function sendLoad(url: string, { giveaway, log, signal }: RunOptions): Promise<Summary> {
  return generateLoad({
    ...giveaway.load,
    url,
    drainSeconds: DRAIN_SECONDS,
    signal,
    onSecond: (progress) => {
      if (progress.second % PROGRESS_EVERY_SECONDS === 0) log(describeProgress(progress));
    },
  }).finally(() => signal.throwIfAborted());
}

function sumOf(amounts: (number | undefined)[]): number {
  return amounts.reduce((sum: number, amount = 0) => sum + amount, 0);
}

export async function runUnprotected(runOptions: RunOptions): Promise<Run> {
  const { config, giveaway, signal } = runOptions;
  const dataDir = join(runOptions.folder, "unprotected");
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
    const load = await sendLoad(urlOf(port), runOptions);
    const payments = await readPayments({ url: urlOf(port), token });
    return { load, payments, granted: sumOf(payments.map((it) => it.rewardAmount)) };
  } finally {
    await shop.stop();
  }
}

export async function runProtected(runOptions: RunOptions): Promise<Run> {
  const { config, giveaway, signal } = runOptions;
  const dataDir = join(runOptions.folder, PROTECTED_FOLDER);
  const shopCapacity = giveaway.capacity;
  const stack = await startStack({
    config,
    dataDir,
    shopCapacity,
    signal,
    onCrash: runOptions.log,
  });
  try {
    const { urls } = stack;
    const { token } = stack.secrets;
    const load = await sendLoad(urls.edge, runOptions);

    const payments = await readSettledPayments({ url: urls.backend, token }, signal);
    const granted = sumOf(payments.map((it) => it.rewardAmount));
    async function readBooked(): Promise<number> {
      const events = await readEvents({ url: urls.ledger, token });
      const grants = events.filter((event) => event.type === "RewardGrantedEvent");
      return sumOf(grants.map((event) => event.reward_amount));
    }
    // The ledger books a grant shortly after Redis has made it, so wait for it to catch up.
    const booked = await readUntil(readBooked, (sum) => sum >= granted, { signal });
    return { load, payments, granted, booked };
  } finally {
    await stack.stop();
  }
}
