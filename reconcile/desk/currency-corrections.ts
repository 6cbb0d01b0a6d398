// Release 0.1.0 took any three capitals for a currency, and read its amounts with two decimals. So under
// YEN, a file's 1,200 was stored as 120000. A correction changes both the code and those amounts.
import { existsSync } from "node:fs";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { decimalsOf } from "../../contracts/currencies.ts";
import { invariant, SurgegateError } from "../../contracts/errors.ts";
import { DeskDatabase } from "./database.ts";
import { reconcilePaths, takeRunLock } from "../data-folder.ts";
import type { LoggedDecision } from "./logged-decisions.ts";

export interface CurrencyCorrection {
  wrong: string;
  right: string;
  /** The power of ten by which a payment's amounts are multiplied. */
  shift: number;
  /** The names of the sources that count in minor units, whose records were read right, as JSON. */
  minorUnitSources: string;
}

export function currencyCorrections(db: DeskDatabase): CurrencyCorrection[] {
  return db.all(`SELECT wrong_code AS wrong, right_code AS "right", shift,
    minor_unit_sources AS minorUnitSources FROM currency_corrections`);
}

type Source = ReconcileConfig["sources"][string];

const isInMinorUnits = (source: Source): boolean =>
  "amountsIn" in source && source.amountsIn === "minor";

/** A payment's amount is the platform's, so it was read right if the platform counts in minor units. */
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

/** SQLite's expression for an amount in the right unit, rounded towards zero. */
function shifted(amount: string, shift: number): string {
  return `(${amount}) ${shift < 0 ? "/" : "*"} ${10 ** Math.abs(shift)}`;
}

function correctCases(db: DeskDatabase, { wrong, right, shift }: CurrencyCorrection): void {
  const fix = (amount: string): string => shifted(amount, shift);
  const fixText = (column: string): string => `CAST(${fix(`CAST(${column} AS INTEGER)`)} AS TEXT)`;

  // The trail is append-only, but its amounts are in their case's currency, and must keep their value.
  const guard = db.get<{ sql: string }>(
    "SELECT sql FROM sqlite_schema WHERE name = 'trail_is_not_changed'",
  );
  invariant(guard !== undefined, "the trail has its trigger");
  db.run("DROP TRIGGER trail_is_not_changed");
  db.run(
    `UPDATE trail SET amount = ${fix("amount")} WHERE case_id IN (SELECT id FROM cases WHERE currency = ?)`,
    wrong,
  );
  db.run(guard.sql);

  db.run(
    `UPDATE cases SET evidence = (
       SELECT json_group_array(json(iif(value ->> 'currency' = ?1,
         json_set(value, '$.currency', ?2,
           '$.amount', ${fix("value ->> 'amount'")}, '$.fee', ${fix("value ->> 'fee'")}),
         value)))
       FROM json_each(evidence))
     WHERE instr(evidence, ?1)`,
    wrong,
    right,
  );
  // A decision is found again by its case's part and mark. For a refund the part is its size, and for a
  // deposit the mark is the difference. A granted reward's amount came from the ledger, and was right.
  db.run(
    `UPDATE cases SET currency = ?2,
       amount = iif(kind = 'reward' AND class <> 'lost_grant', amount, ${fix("amount")}),
       decided_amount = ${fix("decided_amount")}, paid = ${fix("paid")},
       part = CASE kind WHEN 'payment' THEN ${fixText("part")} WHEN 'reward' THEN part
         ELSE replace(part, ?1, ?2) END,
       mark = iif(kind = 'deposit', ${fixText("mark")}, mark)
     WHERE currency = ?1`,
    wrong,
    right,
  );
}

function correctPayouts(db: DeskDatabase, { wrong, right, shift }: CurrencyCorrection): void {
  const amounts = ["sales", "fee", "brought", "amount", "carried"];
  // A merchant may have been paid under both codes in one run.
  const sums = ["payments", ...amounts].map((name) => `${name} = ${name} + excluded.${name}`);
  db.run(
    `INSERT INTO payouts (run, merchant, currency, payments, ${amounts.join(", ")})
     SELECT run, merchant, ?2, payments, ${amounts.map((name) => shifted(name, shift)).join(", ")}
     FROM payouts WHERE currency = ?1
     ON CONFLICT DO UPDATE SET ${sums.join(", ")}`,
    wrong,
    right,
  );
  db.run("DELETE FROM payouts WHERE currency = ?", wrong);
  db.run(
    `UPDATE actions
     SET action = json_set(action, '$.currency', ?2, '$.amount', ${shifted("action ->> 'amount'", shift)})
     WHERE action ->> 'currency' = ?1`,
    wrong,
    right,
  );
}

function correctLostRuns(db: DeskDatabase, { wrong, right, shift }: CurrencyCorrection): void {
  for (const table of ["lost_payout_lines", "withheld_payouts"]) {
    const sql = `UPDATE ${table} SET currency = ?, amount = ${shifted("amount", shift)} WHERE currency = ?`;
    db.run(sql, right, wrong);
  }
}

/** A decision that a run logged before its currency was corrected, as the desk would now have it. */
export function correctedDecision(db: DeskDatabase, logged: LoggedDecision): LoggedDecision {
  const correction = currencyCorrections(db).find(({ wrong }) => wrong === logged.currency);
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

/** Corrects the desk in one transaction. False if the data folder has none. A repeat changes nothing. */
export async function correctDeskCurrency(request: DeskCorrection): Promise<boolean> {
  const { dataDir, config, wrong, right, actor } = request;
  const paths = reconcilePaths(dataDir);
  if (!existsSync(paths.desk)) return false;
  using cleanUp = new DisposableStack();
  cleanUp.use(takeRunLock(paths));
  const db = cleanUp.use(new DeskDatabase(paths.desk));

  const earlier = currencyCorrections(db).find((it) => it.wrong === wrong);
  if (earlier?.right === right) return true;
  if (earlier !== undefined) {
    throw new SurgegateError("bad_currency", `${wrong} was already corrected to ${earlier.right}`);
  }

  const sources = Object.entries(config?.sources ?? {});
  const names = sources.filter(([, source]) => isInMinorUnits(source)).map(([name]) => name);
  const shift = decimalShift(config, wrong, right);
  const correction = { wrong, right, shift, minorUnitSources: JSON.stringify(names) };
  await db.transaction(() => {
    correctCases(db, correction);
    correctPayouts(db, correction);
    correctLostRuns(db, correction);
    db.insert("currency_corrections", {
      wrong_code: wrong,
      right_code: right,
      shift,
      minor_unit_sources: correction.minorUnitSources,
      at: new Date().toISOString(),
      actor,
    });
  });
  return true;
}
