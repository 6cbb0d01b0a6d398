// Creates and upgrades the desk's tables. A desk's format, kept in SQLite's `user_version`, is the
// number of migrations that it has had. Never change a released migration: add another.
import { randomUUID } from "node:crypto";
import { DatabaseSync } from "node:sqlite";

const FIRST_TABLES = `
  CREATE TABLE desk (id TEXT NOT NULL, last_error TEXT) STRICT;

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY, day TEXT NOT NULL, folder TEXT NOT NULL, summary TEXT NOT NULL,
    day_had_ended INTEGER NOT NULL, is_finished INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE files (
    no INTEGER PRIMARY KEY, run INTEGER NOT NULL, source TEXT NOT NULL, name TEXT NOT NULL,
    digest TEXT NOT NULL, first_day TEXT, last_day TEXT, coverage TEXT NOT NULL,
    statements TEXT NOT NULL, UNIQUE (source, digest)
  ) STRICT;

  CREATE TABLE stamps (source TEXT, name TEXT, stamp TEXT NOT NULL, PRIMARY KEY (source, name)) STRICT;

  CREATE TABLE cases (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, subject TEXT NOT NULL, part TEXT NOT NULL,
    class TEXT NOT NULL, mark TEXT NOT NULL, status TEXT NOT NULL, summary TEXT NOT NULL,
    day TEXT NOT NULL, merchant TEXT, amount INTEGER, currency TEXT NOT NULL,
    evidence TEXT NOT NULL, decisions TEXT NOT NULL,
    opened_at TEXT NOT NULL, opened_in INTEGER NOT NULL, seen_in INTEGER NOT NULL,
    decision TEXT, decided_amount INTEGER, is_pending INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX cases_by_subject ON cases (subject);
  CREATE INDEX cases_by_status ON cases (status, id);

  CREATE TABLE trail (
    seq INTEGER PRIMARY KEY, case_id INTEGER NOT NULL, at TEXT NOT NULL, actor TEXT NOT NULL,
    action TEXT NOT NULL, decision TEXT, amount INTEGER, reason TEXT NOT NULL
  ) STRICT;
  CREATE INDEX trail_by_case ON trail (case_id);
  CREATE TRIGGER trail_is_not_changed BEFORE UPDATE ON trail
    BEGIN SELECT RAISE(ABORT, 'the trail is append-only'); END;
  CREATE TRIGGER trail_is_not_cut BEFORE DELETE ON trail
    BEGIN SELECT RAISE(ABORT, 'the trail is append-only'); END;

  CREATE TABLE payouts (
    run INTEGER NOT NULL, merchant TEXT NOT NULL, currency TEXT NOT NULL, payments INTEGER NOT NULL,
    sales INTEGER NOT NULL, fee INTEGER NOT NULL, brought INTEGER NOT NULL, amount INTEGER NOT NULL,
    carried INTEGER NOT NULL, PRIMARY KEY (merchant, currency, run)
  ) STRICT;

  CREATE TABLE actions (
    id INTEGER PRIMARY KEY, run INTEGER NOT NULL, action TEXT NOT NULL, outcome TEXT
  ) STRICT;
  CREATE INDEX actions_by_run ON actions (run);`;

/**
 * Format 1 let a person pay a sale whose earlier case had been dismissed, without showing them that
 * case. A decision of that kind which no run has carried out yet is opened again.
 */
const PAYMENT_HISTORY = `
  ALTER TABLE cases ADD COLUMN paid INTEGER;

  CREATE TEMP TABLE reopened AS
  SELECT id, decision FROM cases AS later
  WHERE kind = 'payment' AND is_pending AND EXISTS (
    SELECT 1 FROM cases
    WHERE kind = 'payment' AND subject = later.subject AND part = later.part AND decision = 'dismiss');
  INSERT INTO trail (case_id, at, actor, action, decision, reason)
  SELECT id, strftime('%Y-%m-%dT%H:%M:%fZ'), 'upgrade', 'lapsed', decision,
    'an earlier case of this payment was dismissed, so the decision needs an override'
  FROM reopened;
  UPDATE cases SET status = 'open', decision = NULL, decided_amount = NULL, is_pending = 0
  WHERE id IN (SELECT id FROM reopened);
  DROP TABLE reopened;`;

/** The lake's files never change, so a run applies these corrections as it reads them. */
const CURRENCY_CORRECTIONS = `
  CREATE TABLE currency_corrections (
    wrong_code TEXT PRIMARY KEY, right_code TEXT NOT NULL, shift INTEGER NOT NULL,
    minor_unit_sources TEXT NOT NULL, at TEXT NOT NULL, actor TEXT NOT NULL
  ) STRICT;`;

/** These tables record each restore, and what the runs that it lost had paid. */
const RESTORES = `
  CREATE TABLE restores (number INTEGER PRIMARY KEY, record TEXT NOT NULL) STRICT;

  CREATE TABLE lost_payout_lines (
    id TEXT NOT NULL, currency TEXT NOT NULL, is_negative INTEGER NOT NULL, day TEXT NOT NULL,
    amount INTEGER NOT NULL, UNIQUE (id, currency, is_negative)
  ) STRICT;

  CREATE TABLE withheld_payouts (
    run INTEGER NOT NULL, merchant TEXT NOT NULL, currency TEXT NOT NULL, amount INTEGER NOT NULL,
    payments INTEGER NOT NULL, day TEXT NOT NULL
  ) STRICT;`;

/** Decisions on many cases at once, and a second person's approval. */
const RESOLUTIONS = `
  CREATE TABLE resolutions (
    id INTEGER PRIMARY KEY, request_id TEXT UNIQUE, status TEXT NOT NULL, decision TEXT NOT NULL,
    amount INTEGER, is_override INTEGER NOT NULL, reason TEXT NOT NULL, effect TEXT NOT NULL,
    digest TEXT NOT NULL, at TEXT NOT NULL, actor TEXT NOT NULL, person_id TEXT, person_email TEXT,
    reviewer TEXT, reviewed_at TEXT, review_reason TEXT,
    case_count INTEGER NOT NULL, case_ids TEXT NOT NULL
  ) STRICT;
  CREATE INDEX resolutions_by_status ON resolutions (status, id);
  ALTER TABLE cases ADD COLUMN awaits_resolution INTEGER;

  CREATE TABLE approval_limits (seq INTEGER PRIMARY KEY, at TEXT NOT NULL, sums TEXT NOT NULL) STRICT;

  CREATE INDEX payouts_by_run ON payouts (run, merchant, currency);`;

const MIGRATIONS = [FIRST_TABLES, PAYMENT_HISTORY, CURRENCY_CORRECTIONS, RESTORES, RESOLUTIONS];

export const DESK_FORMAT = MIGRATIONS.length;

/** Uses a connection of its own, because a migration has several statements and Kysely runs one. */
export function migrate(file: string): void {
  using sqlite = new DatabaseSync(file, { timeout: 10_000 });
  sqlite.exec("BEGIN IMMEDIATE");
  // The format is read under the write lock, because another process may have migrated first.
  const found = Number(sqlite.prepare("PRAGMA user_version").get()?.user_version);
  for (let format = found; format < DESK_FORMAT; format++) {
    sqlite.exec(`${MIGRATIONS[format]} PRAGMA user_version = ${format + 1}`);
  }
  if (found === 0) sqlite.prepare("INSERT INTO desk (id) VALUES (?)").run(randomUUID());
  sqlite.exec("COMMIT");
}
