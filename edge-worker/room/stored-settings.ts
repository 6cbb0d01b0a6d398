import { type LiveSettings, liveValuesOf } from "../../contracts/live-settings.ts";
import { assignLiveSettings, type RoomRules } from "../settings.ts";
import type { Sql } from "./storage.ts";

/**
 * Keeps the live settings that the admitter last sent, and puts them in force. They outlive the
 * admitter. Only a deploy that changes a live setting while the admitter is silent replaces them,
 * because that is then the operator's only way to make a change.
 */
export class StoredSettings {
  readonly #sql: Sql;
  readonly #rules: RoomRules;
  readonly #deployed: LiveSettings;
  #inForce: LiveSettings;
  /** The version that was deployed when the admitter last called. */
  #replacedVersion: string;

  /** `rules` holds the deployed settings at first, and is changed in place. */
  constructor(sql: Sql, rules: RoomRules) {
    this.#sql = sql;
    this.#rules = rules;
    const { settingsVersion: version, textsVersion } = rules;
    this.#deployed = { version, textsVersion, ...liveValuesOf(rules) };
    this.#inForce = this.#deployed;
    sql(`CREATE TABLE IF NOT EXISTS liveSettings
      (id INTEGER PRIMARY KEY, replacedVersion TEXT NOT NULL, settings TEXT NOT NULL)`);
    const [row] = sql<{ replacedVersion: string; settings: string }>("SELECT * FROM liveSettings");
    this.#replacedVersion = row?.replacedVersion ?? this.#deployed.version;
    if (row !== undefined) this.#putInForce(JSON.parse(row.settings) as LiveSettings);
  }

  /** The settings in force, for a caller that holds another version. Old callers name none. */
  unlessHeld(heldVersion: string | undefined): LiveSettings | undefined {
    const isWanted = heldVersion !== undefined && heldVersion !== this.#inForce.version;
    return isWanted ? this.#inForce : undefined;
  }

  replace(settings: LiveSettings): void {
    this.#replacedVersion = this.#deployed.version;
    const upsert = "INSERT OR REPLACE INTO liveSettings VALUES (1, ?, ?)";
    this.#sql(upsert, this.#replacedVersion, JSON.stringify(settings));
    this.#putInForce(settings);
  }

  /** The admitter has called, so its settings win over whatever has been deployed. */
  confirm(): void {
    if (this.#replacedVersion !== this.#deployed.version) this.replace(this.#inForce);
  }

  /** The admitter is silent, so a deploy that changed a live setting since its last call wins. */
  yieldToNewDeploy(): void {
    if (this.#replacedVersion !== this.#deployed.version) this.replace(this.#deployed);
  }

  #putInForce(settings: LiveSettings): void {
    this.#inForce = settings;
    assignLiveSettings(this.#rules, settings);
  }
}
