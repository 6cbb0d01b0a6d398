// Events that break each promise on purpose, from outside the product, to show that its check fails.
import { setTimeout as sleep } from "node:timers/promises";
import { createConnection } from "mysql2/promise";
import { invariant } from "../../contracts/errors.ts";
import type { Deployment } from "./deployment/deployment.ts";
import { type DayEvent, exhaustBudget, OUTAGE_MS } from "./events.ts";
import { VISITORS_AT_CAPACITY } from "./site.ts";

/** The Envoy is not drained, so the payments that the load balancer sends to it hang and then fail. */
async function loseEnvoy({ parts }: Deployment, signal: AbortSignal): Promise<void> {
  const envoy = parts["envoy-1"];
  envoy.freeze();
  await sleep(OUTAGE_MS, undefined, { signal });
  await envoy.kill();
  await envoy.start();
}

/** Changes the books between two of the ledger's own transactions. */
async function tamper({ stores }: Deployment, statements: string[]): Promise<void> {
  const connection = await createConnection(stores.databaseUrl);
  try {
    await connection.query("begin");
    await connection.query("select * from ledger_head for update");
    for (const statement of statements) await connection.query(statement);
    await connection.query("commit");
  } finally {
    await connection.end();
  }
}

const FORGET_GRANTS = ["update ledger_campaigns set granted = 0, revision = revision + 1"];

const REPEAT_CREDIT = [
  "create temporary table copy select * from ledger_journal where kind = 'credited' limit 1",
  "update ledger_head set last_entry = last_entry + 1, revision = revision + 1",
  "update copy set entry = (select last_entry from ledger_head)",
  "insert into ledger_journal select * from copy",
];

async function voidTickets(deployment: Deployment, signal: AbortSignal): Promise<void> {
  const { url, token } = deployment.endpoint("admitter");
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${url}/v1/rooms/sale/reset`, { method: "POST", headers, signal });
  invariant(response.ok, `the room is reset, but the admitter said ${await response.text()}`);
}

export const SABOTAGE: DayEvent[] = [
  {
    name: "fix the rate at twice the shop's capacity",
    run: (deployment) =>
      deployment.updateConfig({ admitPerSecond: { fixed: 2 * VISITORS_AT_CAPACITY } }),
  },
  { name: "freeze and kill an Envoy without draining it", run: loseEnvoy },
  { name: "void the tickets of those who wait", run: voidTickets },
  {
    name: "make SQL forget what has been granted",
    run: (deployment) => tamper(deployment, FORGET_GRANTS),
  },
  {
    name: "post a credit a second time",
    run: (deployment) => tamper(deployment, REPEAT_CREDIT),
  },
  { name: "exhaust the budget", run: exhaustBudget },
];
