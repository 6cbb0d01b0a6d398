// Compares Redis with SQL, while both may be changing.
import { setTimeout as sleep } from "node:timers/promises";
import type { LedgerScripts } from "../../store/index.ts";
import { readCampaign } from "../books/campaign-accounts.ts";
import { latestRecords } from "../books/booked-rewards.ts";
import { booksId } from "../books/books-id.ts";
import type { CampaignRow, Database } from "../database/tables.ts";
import { counterPages } from "../sync/reload.ts";
import { type Findings, mismatch, moneyMismatch } from "./findings.ts";

const ATTEMPTS = 20;
const PAUSE_MS = 100;
const ANSWERS_COMPARED = 2000;
const MAX_SHOWN = 5;

function compareState(
  row: CampaignRow,
  state: Record<string, string>,
  shownBudget: string | null,
): string[] {
  const fromRedis = (field: string): number => Number(state[field]);
  const same = (what: string, inRedis: number, inSql: number): string[] =>
    mismatch(what, [inRedis, "Redis"], [inSql, "the database"]);
  const sameMoney = (what: string, inRedis: number, inSql: number): string[] =>
    moneyMismatch(what, row.currency, [inRedis, "Redis"], [inSql, "the database"]);
  // Redis's `net` includes decisions that are not booked yet, so it can be compared only when there
  // are none.
  const isFullyBooked = fromRedis("seq") <= row.seq;
  const bookedNet = isFullyBooked ? fromRedis("net") : row.net;
  const remaining =
    fromRedis("budget") - fromRedis("stranded") - fromRedis("base") - fromRedis("net");
  return [
    ...same("the epoch", fromRedis("epoch"), row.epoch),
    ...sameMoney("budget", fromRedis("budget"), row.budget),
    ...sameMoney("stranded", fromRedis("stranded"), row.stranded),
    ...sameMoney("granted", fromRedis("base") + bookedNet, row.granted),
    ...(isFullyBooked ? same("the last entry", fromRedis("seq"), row.seq) : []),
    ...(isFullyBooked ? same("paused", fromRedis("paused"), row.paused) : []),
    ...(isFullyBooked ? same("the budget at closing", fromRedis("closedAt"), row.closed_at) : []),
    ...(fromRedis("ceiling") > row.ceiling
      ? sameMoney("the ceiling", fromRedis("ceiling"), row.ceiling)
      : []),
    ...moneyMismatch(
      "remaining",
      row.currency,
      [Number(shownBudget), "the budget key"],
      [remaining, "Redis's state"],
    ),
  ];
}

async function compareDetails(
  db: Database,
  scripts: LedgerScripts,
  campaign: string,
  hasForgotten: boolean,
): Promise<string[]> {
  const problems: string[] = [];
  for await (const page of counterPages(db, campaign)) {
    const { counters } = await scripts.inspect(
      [],
      page.map(({ name }) => name),
    );
    for (const [i, { name, value }] of page.entries()) {
      problems.push(
        ...mismatch(`the counter ${name}`, [Number(counters[i]), "Redis"], [value, "the database"]),
      );
    }
    if (problems.length >= MAX_SHOWN) break;
  }

  const recent = await latestRecords(db, campaign, ANSWERS_COMPARED);
  const { records } = await scripts.inspect(recent.map((row) => row.transaction_sn));
  const differing = recent
    .filter((row, i) => (records[i] === null ? !hasForgotten : row.record !== records[i]))
    .slice(0, MAX_SHOWN);
  const ids = differing.map((row) => JSON.stringify(row.transaction_sn));
  return [
    ...problems.slice(0, MAX_SHOWN),
    ...ids.map((id) => `Redis's record of ${id} is not the database's`),
  ];
}

async function compareOnce(
  db: Database,
  scripts: LedgerScripts,
  campaign: string,
): Promise<Findings> {
  const row = await readCampaign(db, campaign);
  const { state, isIntact, shownBudget } = await scripts.inspect();
  if (row === undefined || state.books !== (await booksId(db)) || !isIntact) {
    return { problems: ["the ledger has yet to load this Redis from this database"], notes: [] };
  }
  const problems = compareState(row, state, shownBudget);
  if (problems.length > 0) return { problems, notes: [] };

  const unbooked = Number(state.seq) - row.seq;
  const details =
    unbooked === 0 ? await compareDetails(db, scripts, campaign, state.hasForgotten === "1") : [];
  const after = (await scripts.inspect()).state;
  if (unbooked === 0 && after.mark === state.mark && after.hasForgotten === state.hasForgotten) {
    return { problems: details, notes: [] };
  }
  const note =
    "Redis is ahead by what it has just decided: totals were compared, but not caps and answers";
  return { problems: [], notes: [note] };
}

/** A change takes a moment to reach the other store, so only a lasting difference is a problem. */
export async function checkRedis(
  db: Database,
  scripts: LedgerScripts,
  campaign: string,
): Promise<Findings> {
  let best = await compareOnce(db, scripts, campaign);
  for (
    let attempt = 1;
    attempt < ATTEMPTS && best.problems.length + best.notes.length > 0;
    attempt++
  ) {
    await sleep(PAUSE_MS);
    const findings = await compareOnce(db, scripts, campaign);
    if (findings.problems.length === 0 || best.problems.length > 0) best = findings;
  }
  return best;
}
