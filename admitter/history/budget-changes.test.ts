import { expect, it } from "vitest";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { openHistoryDatabase } from "../store/history-database.ts";
import { statusAt } from "../testing/statuses.ts";
import { BudgetChanges } from "./budget-changes.ts";

it("logs a top-up once, with the author and the version of the config that made it", async () => {
  using folder = scratchFolder();
  using database = openHistoryDatabase(folder.path, console);
  const logged = [];
  const actions = { record: async ({ by, detail }) => logged.push(`${by}: ${detail}`) };
  const steps = [
    { inBooks: 100, inConfig: 100, configVersion: "v1", editedBy: "ann" },
    { inBooks: 200, inConfig: 100, configVersion: "v1", editedBy: "ann" },
    { inBooks: 200, inConfig: 200, configVersion: "v2", editedBy: "kei" },
    { inBooks: 200, inConfig: 300, configVersion: "v3" },
    { inBooks: 300, inConfig: 300, configVersion: "v3" },
    { inBooks: 300, inConfig: 300, configVersion: "v3" },
  ];
  for (const { inBooks, inConfig, configVersion, editedBy } of steps) {
    const status = statusAt(0, { configVersion, campaign: { budget: inBooks } });
    const config = { editedBy, campaigns: { giveaway: { budget: inConfig } } };
    await new BudgetChanges(database, actions).check(status, config);
  }
  expect(logged).toEqual([
    "config:kei: USD 1.00 to USD 2.00, in config version v2",
    "A config edit: USD 2.00 to USD 3.00, in config version v3",
  ]);
});
