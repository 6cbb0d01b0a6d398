import { expect, it } from "vitest";
import { campaignSchema } from "../../contracts/config/campaigns.ts";
import { campaignState } from "../../contracts/wording/campaigns.ts";
import { withRules } from "./campaign-status.ts";

const nowMs = Date.parse("2027-03-01T00:00:00Z");
const exhaustsAt = "2027-03-01T01:00:00.000Z";
const campaign = campaignSchema.parse({ currency: "JPY", budget: 10_000, cashback: "20%" });
const figures = { status: "open", remaining: 3600, burnPerSecond: 1, exhaustsAt };

it.each([
  ["nothing in the way", {}, "open", exhaustsAt],
  [
    "an end after the money runs out",
    { rules: { endsAtMs: nowMs + 7_200_000 } },
    "open",
    exhaustsAt,
  ],
  ["an end before the money runs out", { rules: { endsAtMs: nowMs + 60_000 } }, "open", null],
  ["a daily budget that covers the rest", { remainingToday: 3600 }, "open", exhaustsAt],
  ["a daily budget that will stop it first", { remainingToday: 100 }, "open", null],
  ["a spent daily budget", { remainingToday: 0 }, "daily_budget", null],
  ["a start to come", { rules: { startsAtMs: nowMs + 1 } }, "not_started", null],
  ["an end that has come", { rules: { endsAtMs: nowMs } }, "ended", null],
  ["shadow mode", { isShadow: true }, "shadow", null],
])("gives the state and the forecast with %s", (_, circumstances, state, forecast) => {
  const rules = { ...campaign, ...circumstances.rules };
  const status = withRules(figures, { isShadow: false, nowMs, ...circumstances, rules });
  expect([campaignState(status), status.exhaustsAt]).toEqual([state, forecast]);
});
