import { defineConfig } from "vitest/config";

const integration = "**/*.integration.test.ts";
const drills = "**/*.drill.test.ts";
const gameDay = "test/gameday.drill.test.ts";
const notOurs = ["**/node_modules/**", "dist/**"];

// The timeouts only end a hung test. They are long so that a busy machine fails none.
const patience = { testTimeout: 120_000, hookTimeout: 180_000 };
const poll = { timeout: 60_000, interval: 100 };
const shared = { ...patience, expect: { poll } };

export default defineConfig({
  test: {
    maxWorkers: 2,
    env: {
      WRANGLER_SEND_METRICS: "false",
      AWS_EC2_METADATA_DISABLED: "true",
      // Tests start hundreds of Node processes, which would each compile the same source again.
      NODE_COMPILE_CACHE: `${import.meta.dirname}/node_modules/.cache/node`,
    },
    projects: [
      {
        test: {
          ...shared,
          name: "unit",
          include: ["**/*.test.ts"],
          exclude: [...notOurs, "test/**", integration, drills],
        },
      },
      {
        test: {
          ...shared,
          name: "system",
          include: ["test/**/*.test.ts"],
          exclude: [integration, drills],
        },
      },
      { test: { ...shared, name: "integration", include: [integration], exclude: notOurs } },
      { test: { ...shared, name: "drills", include: [drills], exclude: [...notOurs, gameDay] } },
      // A game day starts about twenty processes, so it runs after the other drills and not beside them.
      { test: { ...shared, name: "game-day", include: [gameDay], sequence: { groupOrder: 1 } } },
    ],
  },
});
