// The grant and quote scripts on a real Redis, in shadow mode so that no ledger is needed.
import { Redis } from "ioredis";
import { afterAll, beforeAll, expect, it } from "vitest";
import { campaignSchema } from "../../contracts/config/campaigns.ts";
import { createLogger } from "../../service/log.ts";
import { Secrets } from "../../service/secrets.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { startRedis } from "../../tools/stack/redis.ts";
import { drawsOf, owedBy, userTotal } from "../rules/counters.ts";
import { buildGrantRequest } from "../rules/grant-request.ts";
import { decodeRecord, encodeRecord } from "../rules/record.ts";
import { RedisConnection } from "./connection.ts";
import { createLinkIds } from "./link-ids.ts";
import { SidecarScripts } from "./sidecar-scripts.ts";

const cleanUp = new AsyncDisposableStack();
let connection, redis;
beforeAll(async () => {
  const server = await startRedis({ dataDir: cleanUp.use(scratchFolder()).path });
  cleanUp.defer(() => server.stop());
  const log = createLogger("test", "silent");
  connection = new RedisConnection({ config: { url: server.url }, secrets: new Secrets({}), log });
  cleanUp.defer(() => connection.close());
  redis = cleanUp.adopt(new Redis(server.url), (client) => client.disconnect());
  await connection.firstAttempt(60_000);
});
afterAll(() => cleanUp.disposeAsync());

let campaigns = 0;
async function openCampaign(settings = {}, counters = {}) {
  const campaign = `campaign-${++campaigns}`;
  const rules = campaignSchema.parse({
    currency: "JPY",
    budget: 1e6,
    cashback: "20%",
    ...settings,
  });
  const options = { redis: connection, campaign, shadow: true, newLinkId: createLinkIds() };
  const scripts = new SidecarScripts(options);
  await scripts.openShadow(rules, 1);
  for (const [name, value] of Object.entries(counters)) {
    await redis.hset(`shadow:campaign:counters:{${campaign}}`, name, value);
  }
  const request = (transactionSn, changes = {}) => {
    const purchase = { transactionSn, userId: "u", amount: 1000, merchantId: 'a,"b"]' };
    const context = { campaign, rules, drawKey: () => "key", nowMs: 1 };
    return { ...buildGrantRequest(purchase, context), ...changes };
  };
  return { scripts, request };
}

const [TOTAL, OWED, DRAWS] = [userTotal("u"), owedBy("u"), drawsOf("u")];
const lottery = { oneIn: 2, max: 800, drawsPerUser: 3 };

// Each row is a purchase of 1,000: what it gets if its draw loses, and the prize if it can win.
it.each([
  [{}, {}, "granted", 200, null],
  [{ maxPerUser: 500 }, { [TOTAL]: 450 }, "granted", 50, null],
  [{ maxPerUser: 500 }, { [TOTAL]: 500 }, "capped", 0, undefined],
  [{ maxPerUser: 150 }, { [TOTAL]: -100 }, "granted", 150, null],
  [{ budget: 199 }, {}, "exhausted", 0, undefined],
  [{ minPurchase: 1001 }, {}, "below_minimum", 0, undefined],
  [{ lottery }, {}, "granted", 200, 800],
  [{ lottery: { ...lottery, max: 100 } }, {}, "granted", 200, 200],
  [{ lottery, maxPerUser: 500 }, { [TOTAL]: 200 }, "granted", 200, 300],
  [{ lottery }, { [OWED]: 599 }, "granted", 200, 201],
  [{ lottery }, { [OWED]: 600 }, "granted", 200, null],
  [{ lottery }, { [DRAWS]: 3 }, "granted", 200, null],
])("quotes what it grants with %j and %j", async (settings, counters, verdict, reward, prize) => {
  for (const winsDraw of [false, true]) {
    const { scripts, request } = await openCampaign(settings, counters);
    const grant = request("t", { winsDraw });
    const quote = await scripts.quote("u", grant.evaluation, "JPY");
    expect([quote[0], quote[1], quote[2]]).toEqual([verdict, reward, prize]);

    await scripts.grant([grant]);
    const { record: text } = await scripts.read("t");
    const record = decodeRecord("t", text);
    expect(record).toMatchObject({ verdict, rewardAmount: (winsDraw && prize) || reward });
    expect(record.purchase).toMatchObject(grant.purchase);
    // The script and the ledger must write a record in exactly the same way.
    expect(encodeRecord(record)).toBe(text);
  }
});

it.each([
  [
    ["JPY", "USD", "JPY"],
    [200, "wrong_currency", 200],
  ],
  [
    ["USD", "JPY"],
    ["wrong_currency", 200],
  ],
])("checks each currency of the batch %j", async (currencies, expected) => {
  const { scripts, request } = await openCampaign();
  const batch = currencies.map((currency, index) => request(`t${index}`, { currency }));
  expect((await scripts.grant(batch)).result).toEqual(expected);
});

it("applies its own caps to each purchase of a batch, when their number differs", async () => {
  const { scripts, request } = await openCampaign({ maxPerUser: 650 });
  const [extraCap, first] = [["|deviceId|d", 50], request("a")];
  const evaluation = { ...first.evaluation, limits: [...first.evaluation.limits, extraCap] };
  const batch = [
    first,
    request("b", { evaluation }),
    request("a"),
    ...["c", "d", "e"].map((id) => request(id)),
  ];
  const { result } = await scripts.grant(batch);
  const replayed = expect.stringContaining('["granted",200,');
  expect(result).toEqual([200, 50, replayed, 200, 200, expect.stringContaining('["capped",0,')]);
});
