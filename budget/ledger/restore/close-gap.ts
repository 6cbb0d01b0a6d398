// Closes one campaign's gap (what happened between a backup and its restore) once Redis or an
// operator's statement accounts for it. Money that was granted to unknown users is stranded, so
// that reconciliation can pay it to them and nobody else gets it.
import type { FrozenState, LedgerScripts } from "../../store/index.ts";
import { type Campaign, DEFAULT_HOLD_MS } from "../../../contracts/config/campaigns.ts";
import { showMoney } from "../../../contracts/money.ts";
import { booksId } from "../books/books-id.ts";
import { type CampaignAccounts, remainingOf } from "../books/campaign-accounts.ts";
import { bookForfeits } from "../books/forfeits.ts";
import type { SqlStore } from "../books/transaction.ts";
import type { CampaignRow } from "../database/tables.ts";
import {
  agreeOnEveryUser,
  hasEveryAnswerInGap,
  isCurrent,
  raiseCounters,
  rebookAnswers,
} from "./from-redis.ts";
import { type BooksRestore, type CampaignGap, changeOpenRestore, gapOf } from "./restores.ts";

export interface HeldCampaign {
  name: string;
  /** Absent if the campaign has left the config. */
  rules: Campaign | undefined;
  scripts: LedgerScripts;
}

function whatIsNeeded({ redis }: CampaignGap, row: CampaignRow): string {
  if (redis === undefined)
    return "Redis knows nothing of it, so give the events or what was granted";
  if (!redis.isCurrent) return "Redis may have lost writes, so give the events or what was granted";
  const unknown = redis.used - row.granted - row.stranded;
  const what = unknown > 0 ? `behind ${showMoney(unknown, row.currency)}` : "to some requests";
  return (
    `Redis has the totals, but has dropped the answers ${what}, so give the events if you have them, ` +
    "and afterwards send the voids and refunds since the backup again"
  );
}

/** An upper bound on what the lost books had granted or stranded, from all the evidence. */
function mostUsed(restore: BooksRestore, row: CampaignRow, rules: Campaign | undefined): number {
  const { usedAtBackup, redis } = gapOf(restore, row.name);
  const stated = new Map(Object.entries(restore.statement?.granted ?? {})).get(row.name);
  const known = Math.max(row.granted + row.stranded, usedAtBackup + (stated ?? 0));
  if (redis?.isCurrent) return Math.max(known, redis.used);
  // Neither the backup nor the events show what Redis had granted and no ledger had booked yet.
  const afterEvents = restore.eventsThrough === undefined ? 0 : (rules?.maxUnbooked ?? 0);
  return Math.max(known + Math.max(row.ceiling - row.spent, afterEvents), redis?.used ?? 0);
}

/** Strands or releases money until granted plus stranded equals `used`. Returns the change. */
function setUsed(accounts: CampaignAccounts, used: number, restore: BooksRestore): number {
  const { row } = accounts;
  const { by = "ledger", reason = "accounted for by Redis" } = restore.statement ?? {};
  const missing = used - row.granted - row.stranded;
  if (missing < 0) {
    const released = Math.min(-missing, row.stranded);
    accounts.move("released", "stranded", "remaining", released, { detail: { reason, by } });
    return -released;
  }
  const stranded = Math.min(missing, Math.max(0, remainingOf(row)));
  const detail = { cause: "restore", reason, by };
  accounts.move("stranded", "remaining", "stranded", stranded, { detail });
  return stranded;
}

/**
 * Sidecars reject an epoch lower than one that they have seen, and the lost books may have started
 * several. Using the current time in seconds as the number makes the new epoch higher than all of
 * them.
 */
function beginEpochAfterGap(accounts: CampaignAccounts, state: FrozenState | undefined): void {
  const { row, journal } = accounts;
  row.ceiling = row.spent;
  accounts.abandonEpoch("restore");
  row.epoch = Math.max(row.epoch, (state?.epoch ?? 0) + 1, Math.floor(journal.nowMs / 1000));
}

/** Stops Redis from making decisions for the campaign, and returns its figures if it has any. */
export async function freeze(
  { db }: SqlStore,
  { declaredAtMs, isRedisKept = false }: BooksRestore,
  scripts: LedgerScripts,
): Promise<FrozenState | undefined> {
  return scripts.freeze(await booksId(db), declaredAtMs, isRedisKept);
}

interface RedisFindings {
  state: FrozenState;
  /** Whether the books now have the same total as Redis for every user. */
  usersAgree: boolean;
  usersWithRefundedDraws: string[];
}

async function recoverFromRedis(
  store: SqlStore,
  seen: BooksRestore,
  { name, rules, scripts }: HeldCampaign,
): Promise<RedisFindings | undefined> {
  const state = await freeze(store, seen, scripts);
  if (state === undefined) return undefined;
  // The campaign may have begun in the gap, or had its budget raised.
  await changeOpenRestore(store, async (restore, transaction) => {
    if (gapOf(restore, name).closed !== undefined) return;
    const accounts =
      (await transaction.campaign(name)) ?? (await transaction.openCampaign(name, state.currency));
    accounts.setBudget(Math.max(accounts.row.budget, state.budget));
  });

  const creditAfterMs = rules?.creditAfterMs ?? DEFAULT_HOLD_MS;
  const usersWithRefundedDraws = await rebookAnswers(store, scripts, name, creditAfterMs);
  const usersAgree = await agreeOnEveryUser(store, scripts, name);
  if (seen.statement !== undefined) await raiseCounters(store, scripts, name);
  return { state, usersAgree, usersWithRefundedDraws };
}

function closeGap(
  accounts: CampaignAccounts,
  restore: BooksRestore,
  rules: Campaign | undefined,
  state: FrozenState | undefined,
): void {
  const { row } = accounts;
  const { statement } = restore;
  const gap = gapOf(restore, row.name);
  const currentState = gap.redis?.isCurrent ? state : undefined;

  // The budget may have been higher in the gap, so money is stranded under the larger of the two
  // budgets. The configured one is applied afterwards.
  accounts.setBudget(Math.max(row.budget, rules?.budget ?? 0));
  const isByRedis = statement === undefined && currentState !== undefined;
  const used = isByRedis ? row.granted + currentState.stranded : mostUsed(restore, row, rules);
  const stranded = setUsed(accounts, used, restore);
  if (rules !== undefined) accounts.setBudget(rules.budget);

  const isPaused = state?.paused === 1 || statement?.paused.includes(row.name);
  const paused = isPaused ? 1 : (currentState?.paused ?? row.paused);
  accounts.setStatus(paused, currentState?.closedAt ?? row.closed_at);
  beginEpochAfterGap(accounts, state);
  gap.needs = undefined;
  gap.closed = { by: isByRedis ? "redis" : "statement", stranded };
}

/** Any number of ledgers may try at once, and an attempt that is cut short can be repeated. */
export async function tryToCloseGap(
  store: SqlStore,
  seen: BooksRestore,
  campaign: HeldCampaign,
): Promise<void> {
  const { name, rules } = campaign;
  const found = await recoverFromRedis(store, seen, campaign);
  await changeOpenRestore(store, async (restore, transaction) => {
    const gap = gapOf(restore, name);
    if (restore.number !== seen.number || gap.closed !== undefined) return;
    const accounts =
      (await transaction.campaign(name)) ??
      (rules && (await transaction.openCampaign(name, rules.currency)));
    if (accounts === undefined) return;

    let isExact = false;
    if (found !== undefined) {
      const { state, usersAgree } = found;
      const isUpToDate = isCurrent(state, accounts.row, restore);
      const unseen = isUpToDate ? 0 : state.unspentCeiling;
      gap.redis = { used: state.granted + state.stranded + unseen, isCurrent: isUpToDate };
      const totalsAgree = usersAgree && state.granted === accounts.row.granted;
      isExact = isUpToDate && totalsAgree && hasEveryAnswerInGap(state, accounts.row);
      await bookForfeits(accounts, found.usersWithRefundedDraws);
    }
    // `seen.statement` is used because a statement that arrived during this attempt must wait for
    // the next one, which raises the cap counters first.
    if (isExact || seen.statement !== undefined) closeGap(accounts, restore, rules, found?.state);
    else gap.needs = whatIsNeeded(gap, accounts.row);
  });
}
