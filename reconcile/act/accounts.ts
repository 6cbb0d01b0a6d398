// Reads the CSV file that lists each merchant's bank account.
import { bankName } from "../../contracts/bank-names.ts";
import type { DuckDb } from "../duckdb.ts";
import { columnOf } from "../read/mapped/mapping.ts";
import { parseId } from "../read/mapped/cell-sql.ts";
import { csvRefusal, openTable } from "../read/mapped/table.ts";
import { atLine, quoted, ReadError } from "../read/read-error.ts";

export interface Account {
  bank: string;
  branch: string;
  /** The account type, as the digit that a Zengin file uses for it. */
  type: string;
  number: string;
  holder: string;
}

/** By merchant: the account, or why its row cannot be used. */
export type Accounts = Map<string, Account | ReadError>;

const HEADERS = ["merchantId", "bank", "branch", "accountType", "account", "holder"] as const;
type Row = Record<(typeof HEADERS)[number], string> & { line: number };

export const ACCOUNT_TYPES = new Map([
  ...["1", "ordinary", "普通"].map((word) => [word, "1"] as const),
  ...["2", "current", "当座"].map((word) => [word, "2"] as const),
  ...["4", "savings", "貯蓄"].map((word) => [word, "4"] as const),
  ...["9", "other", "その他"].map((word) => [word, "9"] as const),
]);

function accountOf(row: Row): Account | ReadError {
  const code = (cell: string, length: number): string | undefined => {
    const digits = parseId(cell);
    // A spreadsheet drops leading zeros. These codes have fixed lengths, so the zeros can be put
    // back.
    return /^\d+$/.test(digits) && digits.length <= length
      ? digits.padStart(length, "0")
      : undefined;
  };
  const wrong = (header: (typeof HEADERS)[number], expected: string): ReadError =>
    new ReadError(`${header} is ${quoted(row[header])}; expected ${expected}`, row.line);

  const [bank, branch, number] = [code(row.bank, 4), code(row.branch, 3), code(row.account, 7)];
  const type = ACCOUNT_TYPES.get(parseId(row.accountType).toLowerCase());
  const holder = bankName(row.holder, 30);
  if (bank === undefined) return wrong("bank", "4 digits");
  if (branch === undefined) return wrong("branch", "3 digits");
  if (number === undefined) return wrong("account", "7 digits");
  if (type === undefined) return wrong("accountType", "ordinary, current, savings or other");
  if (holder === undefined) return wrong("holder", "kana, capitals, digits and ( ) - .");
  return { bank, branch, type, number, holder };
}

export async function readAccounts(
  duckdb: DuckDb,
  path: string,
  encoding: string,
): Promise<Accounts> {
  const table = await openTable(duckdb, path, { encoding, required: HEADERS.map((it) => [it]) });
  const cells = HEADERS.map(
    (header) => `coalesce(c${columnOf(table, [header])}, '') AS "${header}"`,
  );
  const rows = await duckdb
    .all<Row>(`SELECT line, ${cells.join(", ")} FROM (${table.query})`)
    .catch((error: unknown) => {
      throw csvRefusal(error, table) ?? error;
    });

  const accounts: Accounts = new Map();
  for (const row of rows) {
    const merchant = atLine(row.line, () => parseId(row.merchantId));
    const account = atLine(row.line, () => accountOf(row));
    const known = accounts.get(merchant);
    const conflicts = known !== undefined && JSON.stringify(known) !== JSON.stringify(account);
    accounts.set(
      merchant,
      conflicts ? new ReadError("the merchant has two accounts", row.line) : account,
    );
  }
  return accounts;
}
