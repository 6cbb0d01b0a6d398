import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { freePort } from "../tools/programs/ports.ts";
import { listen } from "../service/http/listen.ts";
import { startBudget } from "../test/support/budget.ts";
import { tokens } from "../test/support/fixtures.ts";
import { createRewardsClient } from "./index.ts";

const purchase = { transactionSn: "till/7 #1", userId: "u", amount: 1000 };
const clientOf = (url, more = {}) => createRewardsClient({ url, token: tokens.checkout, ...more });
// These tests are about answers, so a busy machine must not turn one into a deadline.
const patient = { deadlineMs: 60_000 };

async function serverThat(answer) {
  const server = await listen(answer, { host: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close());
  return server.url;
}

async function replayed(ask) {
  let answer = await ask();
  while (answer.outcome === "pending") answer = await ask();
  return answer;
}

afterEach(() => vi.useRealTimers());

it("answers pending by its deadline when the sidecar hangs", async () => {
  const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const url = await serverThat(() => {
    arrived.resolve(true);
    return released.promise;
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  let answer;
  void clientOf(url)
    .reward("c", purchase)
    .then((given) => (answer = given));
  await arrived.promise;
  await vi.advanceTimersByTimeAsync(250);
  expect(answer).toMatchObject({ outcome: "pending", problem: { code: "deadline" } });
  vi.useRealTimers();
  released.resolve(new Response());
});

it("answers pending when nothing listens, or something else does", async () => {
  const strangers = [
    () => new Response("<h1>Bad gateway</h1>", { status: 502 }),
    () => new Response("Bad request", { status: 400 }),
    () => Response.json({ outcome: "granted", rewardAmount: "200" }),
    () => Response.json(null),
  ];
  const urls = [
    `http://127.0.0.1:${await freePort()}`,
    ...(await Promise.all(strangers.map(serverThat))),
  ];
  for (const url of urls) {
    expect(await clientOf(url, patient).reward("c", purchase)).toMatchObject({
      outcome: "pending",
      rewardAmount: 0,
    });
  }
});

describe("with a sidecar", () => {
  let budget;
  let client;
  beforeAll(async () => {
    budget = await startBudget();
    client = clientOf(`${budget.sidecar.url}/`, patient);
  });
  afterAll(() => budget.stop());

  it("quotes, rewards and refunds", async () => {
    const { name } = await budget.campaign();
    const dated = { ...purchase, purchasedAt: new Date() };
    const granted = { outcome: "granted", rewardAmount: 200 };
    expect(await replayed(() => client.quote(name, { userId: "u", amount: 1000 }))).toEqual(
      granted,
    );
    expect(await replayed(() => client.reward(name, dated))).toEqual(granted);
    const refund = { transactionSn: purchase.transactionSn, refundId: "r", amount: 500 };
    expect(await replayed(() => client.refund(name, refund))).toEqual({
      outcome: "refunded",
      rewardAmount: 100,
    });
  });

  it("says pending to a refund and a void until the ledger has stored them", async () => {
    const campaign = await budget.campaign();
    await campaign.reward(purchase);
    await budget.ledger.stop();
    const refund = () =>
      client.refund(campaign.name, { transactionSn: purchase.transactionSn, refundId: "r" });
    const voided = () => client.void(campaign.name, "never-asked");
    const pending = { outcome: "pending", rewardAmount: 0, problem: { code: "unavailable" } };
    expect(await Promise.all([refund(), voided()])).toMatchObject([pending, pending]);

    await budget.startLedger();
    expect(await replayed(refund)).toEqual({ outcome: "refunded", rewardAmount: 200 });
    expect(await replayed(voided)).toEqual({ outcome: "voided", rewardAmount: 0 });
  });

  it("rejects what asking again cannot mend, and throws nothing", async () => {
    const { name } = await budget.campaign();
    const answers = await Promise.all([
      client.reward(name, { ...purchase, amount: -1 }),
      client.reward(name, { ...purchase, amount: 1n }),
      client.reward(name, undefined),
      client.refund(name, undefined),
      client.void(name, ".."),
      client.void(name, "\ud800"),
    ]);
    expect(answers.map((answer) => answer.outcome)).toEqual(Array(6).fill("rejected"));
    expect(answers[0].problem).toMatchObject({ code: "invalid_input", field: "amount" });
    const early = await client.reward("not-rolled-out", purchase);
    expect(early).toMatchObject({ outcome: "pending", problem: { code: "unknown_campaign" } });
  });

  it("does not take a refund of NaN for a refund of everything", async () => {
    const campaign = await budget.campaign();
    await client.reward(campaign.name, purchase);
    const refund = { transactionSn: purchase.transactionSn, refundId: "r", amount: NaN };
    expect(await client.refund(campaign.name, refund)).toMatchObject({
      outcome: "rejected",
      problem: { field: "amount" },
    });
  });

  it("spends nothing on a discount that the till voided, whether the request was late or its answer lost", async () => {
    const campaign = await budget.campaign();
    const late = { ...purchase, transactionSn: "late", userId: "till" };
    const lost = { ...late, transactionSn: "lost" };
    const swallowing = await serverThat(async (request) => {
      await campaign.reward(await request.json());
      return new Response(null, { status: 504 });
    });
    expect(await clientOf(swallowing, patient).reward(campaign.name, lost)).toMatchObject({
      outcome: "pending",
    });

    const voided = (id) => replayed(() => client.void(campaign.name, id));
    expect(await voided("lost")).toEqual({ outcome: "refunded", rewardAmount: 200 });
    expect(await voided("lost")).toEqual({ outcome: "refunded", rewardAmount: 200 });
    expect(await voided("late")).toEqual({ outcome: "voided", rewardAmount: 0 });
    expect(await campaign.reward(late)).toEqual({ outcome: "voided", rewardAmount: 0 });
    await budget.booked(campaign.name);
    expect(await campaign.status()).toMatchObject({ granted: 0 });
    expect(await budget.wallet("till")).toEqual({ JPY: { accrued: 0, credited: 0 } });
  });
});
