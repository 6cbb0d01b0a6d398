// Every service's OpenAPI file must give a generated client usable names, and be true of `null`.
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { hostAdmitter } from "../../admitter/testing/fake-services.ts";
import { startReconcile } from "../../reconcile/index.ts";
import { DAY, reconcileFixture, sale } from "../../reconcile/testing/fixture.ts";
import { hostService } from "../../service/host.ts";
import { createLogger } from "../../service/log.ts";
import { call, final, startBudget } from "../support/budget.ts";
import { scratchFolder, secrets } from "../support/fixtures.ts";
import { expectFitForGenerators } from "../support/openapi.ts";

let budget;
beforeAll(async () => {
  budget = await startBudget();
});
afterAll(() => budget.stop());

const fileOf = async (url) => (await call(`${url}/openapi.json`)).body;

it("describes the sidecar, which takes null for every optional field", async () => {
  expectFitForGenerators(await fileOf(budget.sidecar.url));

  const campaign = await budget.campaign({ caps: [{ per: "cardHash", max: 1, optional: true }] });
  const purchase = { transactionSn: "t", userId: "u", amount: 1000 };
  const absent = ["rewardAmount", "purchasedAt", "merchantId", "tier", "method", "identifiers"];
  const withNulls = { ...purchase, ...Object.fromEntries(absent.map((name) => [name, null])) };
  const granted = { outcome: "granted", rewardAmount: 200 };
  expect(await campaign.quote({ ...withNulls, transactionSn: null })).toEqual(granted);
  // A null and a missing field are the same request, so each is a replay of the other.
  for (const form of [withNulls, purchase, { ...purchase, identifiers: { cardHash: null } }]) {
    expect(await campaign.reward(form)).toEqual(granted);
  }
  expect(await campaign.status()).toMatchObject({ granted: 200 });
  for (const refund of [{ refundId: "r", amount: null }, { refundId: "r" }]) {
    expect(await campaign.refund("t", refund)).toEqual({ outcome: "refunded", rewardAmount: 200 });
  }
});

it.each([
  [{ userId: null }, "userId"],
  [{ amount: null }, "amount"],
  [{ amount: -1 }, "amount"],
  [{ tierr: null }, "tierr"],
  [{ identifiers: { cardHash: null } }, "identifiers.cardHash"],
])("still refuses a purchase with %j", async (more, field) => {
  const campaign = await budget.campaign({ caps: [{ per: "cardHash", max: 1 }] });
  const purchase = { transactionSn: "t", userId: "u", amount: 1000, ...more };
  expect(await campaign.reward(purchase)).toMatchObject({ status: 400, field });
});

it("describes the ledger, which takes null for a release's amount", async () => {
  expectFitForGenerators(await fileOf(budget.ledgerUrl));
  const { name } = await budget.campaign();
  const release = { releaseId: "r", amount: null, reason: "checked" };
  const answer = await final(() =>
    call(`${budget.ledgerUrl}/v1/campaigns/${name}/releases`, release),
  );
  expect(answer).toEqual({ status: 200, body: { released: 0, stranded: 0 } });
});

it("describes the admitter", async () => {
  using folder = scratchFolder();
  await using admitter = await hostAdmitter({}, folder.path);
  expectFitForGenerators(await admitter.get("/openapi.json"));
});

it("describes the audit desk, which takes null inside a filter too", async () => {
  const fixture = reconcileFixture({ at: "never" });
  fixture.platform([sale("a", 100)]);
  fixture.journal([sale("a", 90)], DAY);
  await fixture.run();
  const { loaded, dataDir } = fixture;
  const log = createLogger("test", "silent");
  const options = { name: "reconcile", loaded, dataDir, environment: secrets, log };
  const desk = await hostService(startReconcile, options);
  onTestFinished(() => desk.stop());
  const { url } = desk;

  expectFitForGenerators(await fileOf(url));
  const cases = { status: null, class: null, maxAmount: null };
  const request = { decision: "pay", amount: null, override: null, cases };
  expect((await call(`${url}/v1/resolutions/preview`, request)).body).toMatchObject({ count: 1 });
});
