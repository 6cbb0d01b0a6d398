import { DatabaseSync } from "node:sqlite";
import { roomSchema } from "../../contracts/config/rooms.ts";
import { liveValuesOf } from "../../contracts/live-settings.ts";
import { versionOf } from "../../service/config/load.ts";

/** The room's SQL on Node's SQLite, held to the limits that Cloudflare documents and workerd skips. */
export function memorySql() {
  const database = new DatabaseSync(":memory:");
  const statements = new Map();
  const sql = (text, ...parameters) => {
    if (parameters.length > 100) throw new Error("more than 100 bound parameters");
    if (text.length > 100_000) throw new Error("a statement of over 100 KB");
    if (parameters.some((it) => it?.length > 2e6)) throw new Error("a row of over 2 MB");
    if (!statements.has(text)) statements.set(text, database.prepare(text));
    return statements.get(text).all(...parameters);
  };
  const bytes = () => sql("PRAGMA page_count")[0].page_count * sql("PRAGMA page_size")[0].page_size;
  return { sql, bytes };
}

export function rulesOf(room) {
  const config = roomSchema.parse(room);
  const settingsVersion = versionOf(liveValuesOf(config));
  return { ...config, mode: "enforce", configVersion: "test", settingsVersion };
}

/** What the admitter sends for this room's config. */
export function liveSettingsOf(room) {
  const rules = rulesOf(room);
  return JSON.parse(JSON.stringify({ version: rules.settingsVersion, ...liveValuesOf(rules) }));
}
