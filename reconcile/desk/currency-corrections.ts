// Corrects a mistyped currency code in the desk. Release 0.1.0 accepted any three capitals as a
// code and read its amounts with two decimals, so under YEN a file's 1,200 was stored as 120000. A
// correction therefore changes the amounts as well as the code.
import { existsSync } from "node:fs";
import { type RawBuilder, sql } from "kysely";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { decimalsOf } from "../../contracts/currencies.ts";
import { invariant, SurgegateError } from "../../contracts/errors.ts";
import { type DeskDatabase, openDeskDatabase } from "./database.ts";
import { reconcilePaths, takeRunLock } from "../data-folder.ts";
import type { LoggedDecision } from "./logged-decisions.ts";

export interface CurrencyCorrection {
  wrong: string;
  right: string;
  /** The power of ten by which a payment's amounts are multiplied. */
  shift: number;
  /** A JSON list of the sources that count in minor units. Their amounts need no correction. */
  minorUnitSources: string;
}

export function currencyCorrections(db: DeskDatabase): Promise<CurrencyCorrection[]> {
  return db
    .selectFrom("currency_corrections")
    .select(["wrong_code as wrong", "right_code as right", "shift"])
    .select("minor_unit_sources as minorUnitSources")
    .execute();
}

type Source = ReconcileConfig["sources"][string];

const isInMinorUnits = (source: Source): boolean =>
  "amountsIn" in source && source.amountsIn === "minor";

/**
 * The power of ten that corrects a payment's amounts. They come from the platform's records, so
 * they are already right if the platform's sources count in minor units.
 */
export function decimalShift(
  config: ReconcileConfig | undefined,
  wrong: string,
  right: string,
): number {
  const platform = Object.values(config?.sources ?? {}).filter(({ side }) => side === "platform");
  const shift = decimalsOf(right) - decimalsOf(wrong);
  if (shift === 0 || !platform.some(isInMinorUnits)) return shift;
  if (platform.every(isInMinorUnits)) return 0;
  throw new SurgegateError(
    "bad_config",
    `the platform's sources differ in amountsIn, so the unit of the amounts stored under ${wrong} is ` +
      `unclear. Run this with a copy of the config that has only the platform's sources in ${right}.`,
  );
}

/** Multiplies an SQL expression by ten to the power of `shift`, and rounds towards zero. */
function shifted(amount: string, shift: number): RawBuilder<number> {
  return sql.raw(`(${amount}) ${shift < 0 ? "/" : "*"} ${10 ** Math.abs(shift)}`);
}

/** The trail is append-only, but its amounts are in their case's currency and must change with it. */
async function correctTrail(db: DeskDatabase, { wrong, shift }: CurrencyCorrection): Promise<void> {
  const { rows } = await sql<{ sql: string }>`
    SELECT sql FROM sqlite_schema WHERE name = 'trail_is_not_changed'`.execute(db);
  const [trigger] = rows;
  invariant(trigger !== undefined, "the trail has its trigger");
  await sql`DROP TRIGGER trail_is_not_changed`.execute(db);
  await db
    .updateTable("trail")
    .set({ amount: shifted("amount", shift) })
    .where("case_id", "in", db.selectFrom("cases").select("id").where("currency", "=", wrong))
    .execute();
  await sql.raw(trigger.sql).execute(db);
}

async function correctCases(
  db: DeskDatabase,
  { wrong, right, shift }: CurrencyCorrection,
): Promise<void> {
  const fix = (amount: string): RawBuilder<number> => shifted(amount, shift);
  const fixText = (column: string): RawBuilder<string> =>
    sql`CAST(${fix(`CAST(${column} AS INTEGER)`)} AS TEXT)`;

  const correctedRecord = sql`json_set(value, '$.currency', ${right},
    '$.amount', ${fix("value ->> 'amount'")}, '$.fee', ${fix("value ->> 'fee'")})`;
  const evidence = sql<string>`(
    SELECT json_group_array(json(iif(value ->> 'currency' = ${wrong}, ${correctedRecord}, value)))
    FROM json_each(evidence))`;
  await db
    .updateTable("cases")
    .set({ evidence })
    .where(sql<boolean>`instr(evidence, ${wrong})`)
    .execute();

  await db
    .updateTable("cases")
    .set({
      currency: right,
      // A granted reward's amount came from the ledger, which stored it in the right unit.
      amount: sql`iif(kind = 'reward' AND class <> 'lost_grant', amount, ${fix("amount")})`,
      decided_amount: fix("decided_amount"),
      paid: fix("paid"),
      // A run finds a decision again by these two columns. A refund's part is its size, and a
      // deposit's fingerprint (`mark`) is the difference from the expected amount.
      part: sql`CASE kind WHEN 'payment' THEN ${fixText("part")} WHEN 'reward' THEN part
        ELSE replace(part, ${wrong}, ${right}) END`,
      mark: sql`iif(kind = 'deposit', ${fixText("mark")}, mark)`,
    })
    .where("currency", "=", wrong)
    .execute();
}

async function correctPayouts(
  db: DeskDatabase,
  { wrong, right, shift }: CurrencyCorrection,
): Promise<void> {
  const amounts = ["sales", "fee", "brought", "amount", "carried"] as const;
  const corrected = db
    .selectFrom("payouts")
    .select(["run", "merchant", sql.val(right).as("currency"), "payments"])
    .select(amounts.map((name) => shifted(name, shift).as(name)))
    .where("currency", "=", wrong);
  // A run may have paid one merchant under both codes. The two rows are then added together.
  const sums = ["payments", ...amounts].map(
    (name) => [name, sql.raw<number>(`${name} + excluded.${name}`)] as const,
  );
  await db
    .insertInto("payouts")
    .columns(["run", "merchant", "currency", "payments", ...amounts])
    .expression(corrected)
    .onConflict((conflict) => conflict.doUpdateSet(Object.fromEntries(sums)))
    .execute();
  await db.deleteFrom("payouts").where("currency", "=", wrong).execute();

  const amount = shifted("action ->> 'amount'", shift);
  await db
    .updateTable("actions")
    .set({ action: sql`json_set(action, '$.currency', ${right}, '$.amount', ${amount})` })
    .where(sql`action ->> 'currency'`, "=", wrong)
    .execute();

  for (const table of ["lost_payout_lines", "withheld_payouts"] as const) {
    await db
      .updateTable(table)
      .set({ currency: right, amount: shifted("amount", shift) })
      .where("currency", "=", wrong)
      .execute();
  }
}

/** Applies the corrections to a decision that a run logged under the wrong code. */
export function correctedDecision(
  corrections: CurrencyCorrection[],
  logged: LoggedDecision,
): LoggedDecision {
  const correction = corrections.find(({ wrong }) => wrong === logged.currency);
  if (correction === undefined) return logged;
  const { right: currency, shift } = correction;
  const fix = (amount: number): number =>
    shift < 0 ? Math.trunc(amount / 10 ** -shift) : amount * 10 ** shift;
  const { kind, part, mark, amount, decided_amount: decided } = logged;
  return {
    ...logged,
    currency,
    amount: kind === "reward" && logged.class !== "lost_grant" ? amount : amount && fix(amount),
    decided_amount: decided && fix(decided),
    part: kind === "payment" ? String(fix(Number(part))) : part,
    mark: kind === "deposit" ? String(fix(Number(mark))) : mark,
  };
}

export interface DeskCorrection {
  dataDir: string;
  config: ReconcileConfig | undefined;
  wrong: string;
  right: string;
  actor: string;
}

/**
 * Corrects the desk in one transaction, and changes nothing if it is called again. Returns false if
 * the data folder has no desk.
 */
export async function correctDeskCurrency(request: DeskCorrection): Promise<boolean> {
  const { dataDir, config, wrong, right, actor } = request;
  const paths = reconcilePaths(dataDir);
  if (!existsSync(paths.desk)) return false;
  using _lock = takeRunLock(paths);
  await using db = await openDeskDatabase(paths.desk);
  const earlier = (await currencyCorrections(db)).find((it) => it.wrong === wrong);
  if (earlier?.right === right) return true;
  if (earlier !== undefined) {
    throw new SurgegateError("bad_currency", `${wrong} was already corrected to ${earlier.right}`);
  }

  const sources = Object.entries(config?.sources ?? {});
  const names = sources.filter(([, source]) => isInMinorUnits(source)).map(([name]) => name);
  const shift = decimalShift(config, wrong, right);
  const correction = { wrong, right, shift, minorUnitSources: JSON.stringify(names) };
  await db.transaction().execute(async (trx) => {
    await correctTrail(trx, correction);
    await correctCases(trx, correction);
    await correctPayouts(trx, correction);
    await trx
      .insertInto("currency_corrections")
      .values({
        wrong_code: wrong,
        right_code: right,
        shift,
        minor_unit_sources: correction.minorUnitSources,
        at: new Date().toISOString(),
        actor,
      })
      .execute();
  });
  return true;
}
