// Applies the migrations of the books, and says which of them a database has.
import { sql } from "kysely";
import { Migrator } from "kysely/migration";
import { messageOf, SurgegateError } from "../../../contracts/errors.ts";
import { migrationSteps } from "./migrations.ts";
import type { Database, Dialect } from "./tables.ts";

/** A PostgreSQL database can hold several sets of books, each in a schema of its own. */
async function ownSchema(db: Database, dialect: Dialect): Promise<string | undefined> {
  if (dialect !== "postgres") return undefined;
  const { rows } = await sql<{ name: string | null }>`select current_schema() as name`.execute(db);
  return rows[0]?.name ?? undefined;
}

async function migrator(db: Database, dialect: Dialect): Promise<Migrator> {
  const migrations = Object.entries(migrationSteps(dialect)).map(([name, step]) => {
    return [name, { up: step }] as const;
  });
  return new Migrator({
    db,
    provider: { getMigrations: () => Promise.resolve(Object.fromEntries(migrations)) },
    migrationTableSchema: await ownSchema(db, dialect),
    migrationTableName: "ledger_migrations",
    migrationLockTableName: "ledger_migrations_lock",
  });
}

/** Brings the database to this release's format. It refuses one from a later release. */
export async function migrate(db: Database, dialect: Dialect): Promise<void> {
  const { error: cause } = await migrator(db, dialect)
    .then((it) => it.migrateToLatest())
    .catch((error: unknown) => ({ error }));
  if (cause === undefined) return;
  const isNewer = messageOf(cause).includes("previously executed migration");
  const why = isNewer ? "a later release of Surgegate has migrated it" : messageOf(cause);
  throw new SurgegateError("database_unusable", `cannot open the ledger's database: ${why}`, {
    cause,
  });
}

export const MIGRATIONS = Object.keys(migrationSteps("sqlite"));

export async function appliedMigrations(db: Database, dialect: Dialect): Promise<string[]> {
  const schema = await ownSchema(db, dialect);
  const all = await db.introspection.getTables();
  const tables = all.filter((table) => schema === undefined || table.schema === schema);
  if (!tables.some(({ name }) => name === "ledger_migrations")) return [];
  const { rows } = await sql<{ name: string }>`select name from ledger_migrations`.execute(db);
  return rows.map(({ name }) => name);
}
