// The services on a Redis whose ACL limits their user, and what `doctor` says of it.
import { globSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { checkRedisRights } from "../../cli/inspect/redis-rights.ts";
import { tryRead } from "../../cli/inspect/read-state.ts";
import { ACL_RULES, redisRights } from "../../budget/ledger/index.ts";
import { campaignAt, startBudget } from "../support/budget.ts";

const PASSWORD = "correct-horse";
const [DOCUMENTED] = /^ACL SETUSER .*$/m.exec(readFileSync("docs/guides/stores.md", "utf8"));
const buy = (transactionSn, amount) => ({ transactionSn, userId: "u", amount });
const granted = (rewardAmount) => ({ outcome: "granted", rewardAmount });

/** Services that sign in as the user of the docs' line, to which `moreRules` are added. */
async function startAs(moreRules = []) {
  const budget = await startBudget({}, {}, { SURGEGATE_REDIS_PASSWORD: PASSWORD });
  await budget.sidecar.stop();
  await budget.ledger.stop();
  await budget.redis.call(...DOCUMENTED.replace("PASSWORD", PASSWORD).split(" "), ...moreRules);
  // The tests' own client stays signed in as the default user, with every right.
  await budget.redis.acl("SETUSER", "default", "off");
  budget.reconfigure({ redis: { url: `${budget.config().redis.url}/1`, username: "surgegate" } });
  await budget.redis.select(1);
  await budget.startLedger();
  budget.sidecar = await budget.addSidecar();
  return budget;
}

async function faultsOf(budget) {
  const stores = { config: budget.config(), secrets: budget.secrets };
  return checkRedisRights(await tryRead(redisRights(stores)));
}

/** Takes a campaign through everything that publishes: a wait at the ceiling, a refund, a pause and a closure. */
async function runToClosure(budget, campaign) {
  expect(await campaign.reward(buy("large", 3000))).toEqual(granted(600));
  expect(await campaign.refund("large", { refundId: "r", amount: 500 })).toMatchObject({
    rewardAmount: 100,
  });
  expect(await campaign.pause()).toMatchObject({ status: "paused" });
  expect(await campaign.resume()).toMatchObject({ status: "open" });
  expect(await campaign.reward(buy("last", 3000))).toMatchObject({ outcome: "exhausted" });
  await budget.booked(campaign.name);
  const figures = { status: "closed", granted: 500, stranded: 0 };
  expect(await budget.books.totals(campaign.name)).toMatchObject(figures);
  expect(await budget.verify()).toMatchObject({ ok: true });
}

it("gives in the docs the rules that doctor advises, and they name every command of the scripts", () => {
  expect(DOCUMENTED).toBe(`ACL SETUSER surgegate on >PASSWORD ${ACL_RULES}`);
  const lua = globSync("lua/**/*.lua").map((file) => readFileSync(file, "utf8"));
  const calls = [...lua.join("").matchAll(/redis\.p?call\(\s*"(\w+)"/g)];
  expect(calls.length).toBeGreaterThan(30);
  for (const [, command] of calls)
    expect(ACL_RULES.split(" ")).toContain(`+${command.toLowerCase()}`);
});

it("runs a whole campaign under the docs' ACL line, and is refused nothing", async () => {
  await using budget = await startAs();
  const campaign = await budget.campaign({ budget: 1000, maxUnbooked: 100, retryWindow: "1s" });
  const heard = [];
  await budget.redis.acl("SETUSER", "listener", "on", "nopass", "&*", "+@all");
  const listener = budget.redis.duplicate({ username: "listener", password: "any" });
  listener.on("message", (_channel, message) => heard.push(message));
  await listener.subscribe("campaign:lifecycle:events");
  await runToClosure(budget, campaign);
  await listener.quit();
  expect(heard).toEqual(["CAMPAIGN_EXHAUSTED"]);

  const state = `campaign:state:{${campaign.name}}`;
  await expect.poll(() => budget.redis.hget(state, "hasForgotten")).toBe("1");
  expect(await campaign.reward(buy("large", 3000))).toEqual(granted(600));
  budget.changeCampaign(campaign.name, { mode: "shadow" });
  const shadowed = campaignAt(budget.sidecar.url, campaign.name);
  await expect.poll(() => shadowed.reward(buy("trial", 5))).toMatchObject({ shadow: granted(1) });

  expect(await faultsOf(budget)).toEqual([]);
  expect(await budget.redis.acl("LOG")).toEqual([]);
});

it.each(["resetchannels", "-@pubsub"])(
  "decides everything with %s, which doctor reports",
  async (rule) => {
    await using budget = await startAs([rule]);
    await runToClosure(budget, await budget.campaign({ budget: 1000, maxUnbooked: 100 }));
    const [fault, ...others] = await faultsOf(budget);
    expect(others).toEqual([]);
    expect(fault.problem).toContain(
      "refuses SUBSCRIBE campaign:ledger:wake, PUBLISH campaign:ledger:wake",
    );
    expect(fault.fix).toContain(ACL_RULES);
  },
);

it("goes on when the channels are taken away from running services", async () => {
  await using budget = await startAs();
  const campaign = await budget.campaign({ budget: 1000, maxUnbooked: 100 });
  await budget.redis.acl("SETUSER", "surgegate", "resetchannels");
  await runToClosure(budget, campaign);
  expect(await budget.redis.pubsub("CHANNELS")).toEqual([]);
});

it("has doctor name each command and key that the user lacks", async () => {
  await using budget = await startAs();
  const { name } = await budget.campaign({ mode: "shadow" });
  await budget.sidecar.stop();
  await budget.ledger.stop();
  const problemsWith = async (rules) => {
    await budget.redis.acl("SETUSER", "surgegate", ...`${ACL_RULES} ${rules}`.split(" "));
    return (await faultsOf(budget)).map(({ problem }) => problem);
  };

  expect(await problemsWith("-wait -xtrim")).toEqual([
    "Redis's ACL refuses WAIT, XTRIM, so rewards stay pending",
  ]);
  expect(await problemsWith("-@scripting")).toEqual([expect.stringContaining("EVAL or EVALSHA")]);
  expect(await problemsWith("resetkeys ~campaign:*")).toEqual([
    expect.stringContaining(`refuses the key shadow:campaign:state:{${name}}`),
  ]);
});
