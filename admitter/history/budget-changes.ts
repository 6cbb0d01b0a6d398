// Logs each change of a campaign's budget as an action, once the books have taken it.
import type { DatabaseSync } from "node:sqlite";
import type { AdmitterStatus } from "../../contracts/messages/admitter.ts";
import { showMoney } from "../../contracts/money.ts";
import type { ActionLog } from "../store/action-log.ts";
import { StoredDocument } from "../store/history-database.ts";

/** A budget changes only through the config, and a file does not say who edited it. */
const BY = "A config edit";

export class BudgetChanges {
  readonly #actions: ActionLog;
  /** Stored, so that a change made while the admitter was down is logged too. */
  readonly #budgets: StoredDocument<Record<string, number>>;

  constructor(database: DatabaseSync, actions: ActionLog) {
    this.#actions = actions;
    this.#budgets = new StoredDocument(database, "budgets", {});
  }

  async check({ campaigns, configVersion }: AdmitterStatus): Promise<void> {
    for (const { name, latest } of campaigns) {
      if (latest === null) continue;
      const { budget, currency } = latest;
      const before = this.#budgets.value[name] ?? budget;
      this.#budgets.value[name] = budget;
      if (before === budget) continue;
      const change = `${showMoney(before, currency)} to ${showMoney(budget, currency)}`;
      const detail = `${change}, in config version ${configVersion}`;
      await this.#actions.record({
        by: BY,
        action: "changeBudget",
        campaign: name,
        detail,
        problem: null,
      });
    }
    this.#budgets.save();
  }
}
