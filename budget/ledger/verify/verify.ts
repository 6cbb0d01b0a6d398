import { createLinkIds, LedgerScripts, RedisConnection } from "../../store/index.ts";
import type { Config } from "../../../contracts/config/config.ts";
import { createLogger } from "../../../service/log.ts";
import type { Secrets } from "../../../service/secrets.ts";
import { allCampaigns, remainingOf, statusOf } from "../books/campaign-accounts.ts";
import { snapshot } from "../database/snapshot.ts";
import type { Database } from "../database/tables.ts";
import { checkCampaign, checkJournal } from "./books.ts";
import { type Findings, moneyMismatch } from "./findings.ts";
import { checkRedis } from "./redis.ts";

export interface CampaignReport extends Findings {
  status: string;
  currency: string;
  budget: number;
  granted: number;
  stranded: number;
  remaining: number;
}

export interface Verification extends Findings {
  ok: boolean;
  campaigns: Record<string, CampaignReport>;
}

export interface VerifyOptions {
  config: Pick<Config, "redis" | "campaigns">;
  secrets: Secrets;
  /**
   * Makes an unreachable Redis a note and not a problem. The local stack's Redis is often stopped.
   */
  redisMayBeDown?: boolean;
}

type Report = Omit<Verification, "ok">;

function checkBooks(db: Database): Promise<Report> {
  return snapshot(db, async (trx) => {
    const report: Report = { problems: await checkJournal(trx), notes: [], campaigns: {} };
    for (const row of await allCampaigns(trx)) {
      const { currency, budget, granted, stranded } = row;
      const figures = { currency, budget, granted, stranded, remaining: remainingOf(row) };
      report.campaigns[row.name] = {
        status: statusOf(row),
        ...figures,
        ...(await checkCampaign(trx, row)),
      };
    }
    return report;
  });
}

async function addRedisFindings(
  db: Database,
  report: Report,
  options: VerifyOptions,
): Promise<void> {
  const { config, secrets, redisMayBeDown } = options;
  if (config.redis === undefined) {
    report.notes.push("Redis was not compared: the config names none");
    return;
  }
  const redis = new RedisConnection({
    config: config.redis,
    secrets,
    log: createLogger("verify", "silent"),
  });
  try {
    await redis.firstAttempt();
    if (!redis.isReady) {
      report[redisMayBeDown ? "notes" : "problems"].push(
        `Redis was not compared: ${redis.failure}`,
      );
      return;
    }
    for (const [name, campaign] of Object.entries(report.campaigns)) {
      if (!Object.hasOwn(config.campaigns, name)) continue;
      const { problems, notes } = await checkRedis(
        db,
        new LedgerScripts(redis, name, createLinkIds()),
        name,
      );
      campaign.problems.push(...problems);
      campaign.notes.push(...notes);
    }
  } finally {
    redis.close();
  }
}

/** Checks that the books balance, that each budget adds up, and that Redis agrees. It writes nothing. */
export async function verify(db: Database, options: VerifyOptions): Promise<Verification> {
  const report = await checkBooks(db);
  for (const [name, { budget }] of Object.entries(options.config.campaigns)) {
    const campaign = report.campaigns[name];
    if (campaign === undefined) report.notes.push(`no ledger has opened ${name} yet`);
    campaign?.notes.push(
      ...moneyMismatch(
        "budget",
        campaign.currency,
        [budget, "this config"],
        [campaign.budget, "the books"],
      ),
    );
  }
  await addRedisFindings(db, report, options);
  const all = [report, ...Object.values(report.campaigns)];
  return { ok: all.every(({ problems }) => problems.length === 0), ...report };
}
