// Sidecars and ledgers as processes of their own, and what their books say.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { freePort } from "../../../tools/programs/ports.ts";
import { GroupNode } from "../../../tools/stack/group-node.ts";
import { startServe } from "../../../tools/stack/serve.ts";
import { call } from "../../support/budget.ts";
import { surgegate } from "../../support/cli.ts";
import { secrets } from "../../support/fixtures.ts";
import { CEILING, GRANTS, REWARD, until } from "./load.ts";
import { passwordOf } from "./network.ts";

export const RULES = {
  currency: "JPY",
  budget: GRANTS * REWARD,
  cashback: "20%",
  creditAfter: "0s",
  maxUnbooked: CEILING * REWARD,
};

/** Returns a service that is not yet started. `party` is the name by which the relays know it. */
export async function service(kind, party, dataDir, config) {
  const port = await freePort();
  const file = join(dataDir, `${party}.yaml`);
  await writeFile(file, JSON.stringify({ version: 1, ...config }));
  const args = ["--config", file, "--data", dataDir];
  const environment = {
    ...secrets,
    SURGEGATE_REDIS_PASSWORD: passwordOf(party),
    SURGEGATE_SENTINEL_PASSWORD: passwordOf(party),
  };
  const onLine = (line) => process.env.DRILL_LOGS && console.log(party, line);
  const node = new GroupNode({ name: party, port, dataDir }, () =>
    startServe({ name: kind, port, args, secrets: environment, onLine }),
  );
  return Object.assign(node, { url: `http://127.0.0.1:${port}`, args });
}

export async function eventsOf(ledger) {
  const all = [];
  for (let after = 0; ;) {
    const { events, next } = (await call(`${ledger.url}/v1/events?after=${after}`)).body;
    if (events.length === 0) return all;
    all.push(...events);
    after = next;
  }
}

/** Waits until a campaign has closed, and compares the books with what callers were told, in grants. */
export async function summarizeBooks(checkouts, sidecar, ledger) {
  const { campaign, granted, grantedIds } = checkouts;
  const events = await until(async () => {
    const own = (await eventsOf(ledger)).filter((event) => event.campaign_id === campaign);
    return own.some((event) => event.type === "CampaignClosedEvent") && own;
  });
  const status = await until(async () => {
    const { body } = await call(`${sidecar.url}/v1/campaigns/${campaign}`);
    return body.status === "closed" && body;
  });
  const credits = events.filter((event) => event.type === "RewardCreditedEvent");
  const strandings = events.filter((event) => event.type === "BudgetStrandedEvent");
  const credited = new Set(credits.map((event) => event.transaction_sn));
  return {
    overrun: Math.max(0, granted - GRANTS),
    /** Promised, and not in the books until reconciliation pays it. */
    lost: grantedIds.filter((id) => !credited.has(id)).length,
    creditedTwice: credits.length - credited.size,
    credited: credited.size,
    stranded: status.stranded / REWARD,
    strandedAtOnce: Math.max(0, ...strandings.map((event) => event.amount / REWARD)),
    remaining: status.remaining / REWARD,
  };
}

export function verify(ledger) {
  return surgegate(["ledger", "verify", ...ledger.args], { env: secrets, all: true });
}
