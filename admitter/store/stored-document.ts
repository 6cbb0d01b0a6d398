import type { DatabaseSync } from "node:sqlite";

/** A small JSON value that is read at the start, and replaced whole whenever it changes. */
export class StoredDocument<Value> {
  readonly value: Value;
  readonly #database: DatabaseSync;
  readonly #name: string;
  #savedText: string;

  constructor(database: DatabaseSync, name: string, initial: Value) {
    const row = database.prepare("SELECT value FROM documents WHERE name = ?").get(name);
    this.#database = database;
    this.#name = name;
    this.#savedText = row === undefined ? JSON.stringify(initial) : String(row.value);
    this.value = JSON.parse(this.#savedText) as Value;
  }

  /** Writes `value`, unless it is unchanged. */
  save(): void {
    const text = JSON.stringify(this.value);
    if (text === this.#savedText) return;
    this.#database.prepare("REPLACE INTO documents VALUES (?, ?)").run(this.#name, text);
    this.#savedText = text;
  }
}
