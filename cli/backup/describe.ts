// What the backup, restore and gap commands print for people.
import { join } from "node:path";
import { alignColumns } from "../../service/terminal-table.ts";
import { showMoney } from "../../contracts/money.ts";
import type { RestoreDeclaration, RestoreCause } from "../../contracts/restores.ts";
import type { BooksRestore } from "../../budget/ledger/index.ts";
import type { PayoutGap } from "../../reconcile/index.ts";
import type { BackupResult } from "./backup.ts";
import type { Gaps } from "./gap.ts";
import { ENTRIES } from "./manifest.ts";
import { type NeededSecret, storesLeftOut } from "./requirements.ts";
import type { RestoreResult } from "./restore.ts";

const booksNotBackedUp = (server: string): string =>
  `The books are in ${server}, and are NOT in this file. Back them up with ${server}'s own tools.`;
const booksNotRestored = (server: string): string =>
  `The books are in ${server}, and were not touched. If you restore them too, run "surgegate gap declare --only books" before any ledger starts.`;

const NOT_BACKED_UP = {
  mysql: booksNotBackedUp("MySQL"),
  postgres: booksNotBackedUp("PostgreSQL"),
  s3: "The lake is in S3, and is NOT in this file. Its objects never change, so keep the bucket, or a copy of it.",
};

const NOT_RESTORED = {
  mysql: booksNotRestored("MySQL"),
  postgres: booksNotRestored("PostgreSQL"),
  s3: "The lake is in S3, and was not touched. It must hold every object that it had at the time of the backup.",
};

const CAUSES: Record<RestoreCause, string> = {
  restore_command: "restored",
  declared: "declared as restored",
  copied_file: "found to be a copy",
  redis_ahead: "found to be older than Redis",
};

export function describeBackup(
  backup: BackupResult,
  keptSecretsFolder: string | undefined,
): string {
  const { file, bytes, holds, leftOut, missingFiles, secrets } = backup;
  return [
    `Wrote ${file} (${Math.ceil(bytes / 1024).toLocaleString("en")} KB): ${holds.join(", ")}.`,
    ...leftOut.map((store) => NOT_BACKED_UP[store]),
    ...missingFiles.map((path) => `The config names ${path}, which does not exist.`),
    `It holds no secrets. Keep these apart from it: ${secrets.map(({ name }) => name).join(", ")}.`,
    ...(keptSecretsFolder
      ? [`"surgegate up" keeps its own in ${keptSecretsFolder}, so copy that to a safe place.`]
      : []),
  ].join("\n");
}

export function describeRestore(
  result: RestoreResult,
  secrets: (NeededSecret & { isSet: boolean })[],
): string {
  const { createdAt, folder, configWritten } = result;
  const lines = [`Restored the backup of ${createdAt}.`];
  if (result.hasReplaced) lines.push(`What it replaced is in ${join(folder, "replaced")}.`);
  if (configWritten.length > 0) lines.push(`Put back: ${configWritten.join(", ")}.`);
  lines.push(
    `The backup's config is in ${join(folder, ENTRIES.config)}. No config file was overwritten.`,
  );
  if (result.hasUncollected) {
    const where = join(folder, ENTRIES.uncollected);
    lines.push(
      `Payout files that were uncollected at the backup are in ${where}. Send one only if the bank never had it.`,
    );
  }
  lines.push(...storesLeftOut(result.loaded.config).map((store) => NOT_RESTORED[store]));
  lines.push("", "A backup holds no secrets. The services need these:");
  const rows = secrets.map(({ name, isSet, ifLost }) => [
    name,
    isSet ? "is set here" : `is not set here: ${ifLost}`,
  ]);
  return [...lines, ...alignColumns(rows, "  ")].join("\n");
}

function heading(store: string, { cause, by, backupAt }: RestoreDeclaration, at: string): string {
  return `${store}: ${CAUSES[cause]} at ${at} by ${by}${backupAt ? `, from the backup of ${backupAt}` : ""}.`;
}

function describeBooks(restore: BooksRestore, currencies: Record<string, string>): string[] {
  const { statement, lastEntry, lastEntryAtMs, closedAtMs } = restore;
  const lines = [heading("Books", restore, new Date(restore.declaredAtMs).toISOString())];
  const booked = lastEntry > 0 ? `, of ${new Date(lastEntryAtMs).toISOString()}` : "";
  lines.push(
    `  Their last event was ${lastEntry}${booked}. Readers of /v1/events go back to after=${lastEntry}.`,
  );
  if (statement) lines.push(`  Statement by ${statement.by}: ${statement.reason}`);
  for (const [name, { closed, needs }] of Object.entries(restore.campaigns)) {
    const stranded = showMoney(Math.max(0, closed?.stranded ?? 0), currencies[name] ?? "");
    if (closed)
      lines.push(
        `  ${name}: accounted for by ${closed.by === "redis" ? "Redis" : "the statement"}, with ${stranded} stranded.`,
      );
    else if (statement)
      lines.push(`  ${name}: held until a running ledger has acted on the statement.`);
    else lines.push(`  ${name}: held. ${needs ?? "Start the ledger, which first asks Redis"}.`);
  }
  lines.push(
    closedAtMs === undefined
      ? "  Nothing is granted from a held campaign, and nothing is credited."
      : "  The gap is closed.",
  );
  return lines;
}

function describePayouts({ restores, needs }: PayoutGap): string[] {
  return restores.flatMap((restore, index) => {
    const { closed, lastRun, lastDay } = restore;
    if (closed === undefined && index < restores.length - 1) return [];
    const lines = [heading("Desk", restore, restore.declaredAt)];
    lines.push(
      lastDay ? `  Its last run was ${lastRun}, for ${lastDay}.` : "  It had made no run.",
    );
    if (closed === undefined) return [...lines, `  Nothing is paid out: ${needs}.`];
    if (closed.statement) {
      lines.push(`  Statement by ${closed.statement.by}: ${closed.statement.reason}`);
    }
    if (closed.paidThrough)
      lines.push(`  Sales up to ${closed.paidThrough} are withheld, and become cases.`);
    else lines.push(`  Taken as sent: ${closed.files.join(", ") || "no later payout file"}.`);
    return [...lines, "  The gap is closed."];
  });
}

export function describeGaps({ books, payouts, isOpen }: Gaps): string {
  const ofBooks = books?.restores.filter(
    (it, index, all) => it.closedAtMs !== undefined || index === all.length - 1,
  );
  const lines = [
    ...(ofBooks?.flatMap((restore) => describeBooks(restore, books?.currencies ?? {})) ?? []),
    ...(payouts === undefined ? [] : describePayouts(payouts)),
  ];
  if (lines.length === 0) return "No restore has been recorded.";
  const next =
    'To account for a gap yourself, see "surgegate gap close --help" and docs/guides/backup.md.';
  return [...lines, ...(isOpen ? ["", next] : [])].join("\n");
}
