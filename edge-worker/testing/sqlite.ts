import { DatabaseSync, type StatementSync } from "node:sqlite";
import { roomSchema } from "../../contracts/config/rooms.ts";
import { type LiveSettings, liveSettingsOf } from "../../contracts/live-settings.ts";
import { versionOf } from "../../service/config/load.ts";
import type { Sql } from "../room/storage.ts";
import type { RoomRules } from "../settings.ts";

/** The room's SQL on Node's SQLite, held to the limits that Cloudflare documents and workerd skips. */
export function memorySql(): { sql: Sql; bytes: () => number } {
  const database = new DatabaseSync(":memory:");
  const statements = new Map<string, StatementSync>();
  const sql = <Row>(text: string, ...parameters: (number | string | null)[]): Row[] => {
    if (parameters.length > 100) throw new Error("more than 100 bound parameters");
    if (text.length > 100_000) throw new Error("a statement of over 100 KB");
    if (parameters.some((it) => typeof it === "string" && it.length > 2e6))
      throw new Error("a row of over 2 MB");
    const statement = statements.get(text) ?? database.prepare(text);
    statements.set(text, statement);
    return statement.all(...parameters) as Row[];
  };
  const size = "SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size";
  const bytes = (): number => sql<{ bytes: number }>(size)[0]?.bytes ?? 0;
  return { sql, bytes };
}

export function rulesOf(room: object): RoomRules {
  const config = roomSchema.parse(room);
  const { version: settingsVersion, textsVersion } = liveSettingsOf(config, versionOf);
  return { ...config, mode: "enforce", configVersion: "test", settingsVersion, textsVersion };
}

/** What the admitter sends for this room's config. */
export function sentSettingsOf(room: object): LiveSettings {
  return JSON.parse(
    JSON.stringify(liveSettingsOf(roomSchema.parse(room), versionOf)),
  ) as LiveSettings;
}
