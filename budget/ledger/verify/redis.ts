// Holds Redis against SQL, while both may be changing.
import { setTimeout as sleep } from "node:timers/promises";
import type { LedgerScripts } from "../../store/index.ts";
import { readCampaign } from "../books/campaign-accounts.ts";
import { booksId } from "../books/books-id.ts";
import type { CampaignRow, Database } from "../database/tables.ts";
import { counterPages } from "../sync/reload.ts";
import { type Findings, mismatch, moneyMismatch } from "./findings.ts";

const LOOKS = 20;
const PAUSE_MS = 100;
const ANSWERS_COMPARED = 2000;
const SHOWN = 5;

function compareState(
  row: CampaignRow,
  state: Record<string, string>,
  shownBudget: string | null,
): string[] {
  const held = (field: string): number => Number(state[field]);
  const same = (what: string, inRedis: number, inSql: number): string[] =>
    mismatch(what, [inRedis, "Redis"], [inSql, "the database"]);
  const sameMoney = (what: string, inRedis: number, inSql: number): string[] =>
    moneyMismatch(what, row.currency, [inRedis, "Redis"], [inSql, "the database"]);
  // What Redis has decided since the last booked entry is in `net`, on top of the database's.
  const isLevel = held("seq") <= row.seq;
  const bookedNet = isLevel ? held("net") : row.net;
  const remaining = held("budget") - held("stranded") - held("base") - held("net");
  return [
    ...same("the epoch", held("epoch"), row.epoch),
    ...sameMoney("budget", held("budget"), row.budget),
    ...sameMoney("stranded", held("stranded"), row.stranded),
    ...sameMoney("granted", held("base") + bookedNet, row.granted),
    ...(isLevel ? same("the last entry", held("seq"), row.seq) : []),
    ...(isLevel ? same("paused", held("paused"), row.paused) : []),
    ...(isLevel ? same("the budget at closing", held("closedAt"), row.closed_at) : []),
    ...(held("ceiling") > row.ceiling
      ? sameMoney("the ceiling", held("ceiling"), row.ceiling)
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
    if (problems.length >= SHOWN) break;
  }

  const recent = await db
    .selectFrom("ledger_rewards")
    .select(["transaction_sn", "record"])
    .where("campaign", "=", campaign)
    .orderBy("known_at_ms", "desc")
    .limit(ANSWERS_COMPARED)
    .execute();
  const { records } = await scripts.inspect(recent.map((row) => row.transaction_sn));
  const differing = recent
    .filter((row, i) => (records[i] === null ? !hasForgotten : row.record !== records[i]))
    .slice(0, SHOWN);
  const ids = differing.map((row) => JSON.stringify(row.transaction_sn));
  return [
    ...problems.slice(0, SHOWN),
    ...ids.map((id) => `Redis's record of ${id} is not the database's`),
  ];
}

async function look(db: Database, scripts: LedgerScripts, campaign: string): Promise<Findings> {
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

/** A change takes a moment to reach the other side, so only a difference that lasts is a problem. */
export async function checkRedis(
  db: Database,
  scripts: LedgerScripts,
  campaign: string,
): Promise<Findings> {
  let best = await look(db, scripts, campaign);
  for (let looks = 1; looks < LOOKS && best.problems.length + best.notes.length > 0; looks++) {
    await sleep(PAUSE_MS);
    const findings = await look(db, scripts, campaign);
    if (findings.problems.length === 0 || best.problems.length > 0) best = findings;
  }
  return best;
}
