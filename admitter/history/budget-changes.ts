// Logs each change of a campaign's budget as an action, once the books have taken it.
import type { DatabaseSync } from "node:sqlite";
import type { Config } from "../../contracts/config/config.ts";
import type { AdmitterStatus } from "../../contracts/messages/admitter.ts";
import { showMoney } from "../../contracts/money.ts";
import type { ActionLog } from "../store/action-log.ts";
import { StoredDocument } from "../store/stored-document.ts";

/** The prefix shows that the name is the file's own claim, as `command:` does for a command's user. */
const authorOf = ({ editedBy }: Config): string =>
  editedBy === undefined ? "A config edit" : `config:${editedBy}`;

export class BudgetChanges {
  readonly #actions: ActionLog;
  /** Stored, so that a change made while the admitter was down is logged too. */
  readonly #budgets: StoredDocument<Record<string, number>>;

  constructor(database: DatabaseSync, actions: ActionLog) {
    this.#actions = actions;
    this.#budgets = new StoredDocument(database, "budgets", {});
  }

  async check({ campaigns, configVersion }: AdmitterStatus, config: Config): Promise<void> {
    for (const { name, latest } of campaigns) {
      // The ledger may read an edit before the admitter does, whose config then names neither its
      // author nor its version.
      if (latest === null || latest.budget !== config.campaigns[name]?.budget) continue;
      const { budget, currency } = latest;
      const before = this.#budgets.value[name] ?? budget;
      this.#budgets.value[name] = budget;
      if (before === budget) continue;
      const change = `${showMoney(before, currency)} to ${showMoney(budget, currency)}`;
      const detail = `${change}, in config version ${configVersion}`;
      await this.#actions.record({
        by: authorOf(config),
        action: "changeBudget",
        campaign: name,
        detail,
        problem: null,
      });
    }
    this.#budgets.save();
  }
}
